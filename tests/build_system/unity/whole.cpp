namespace {

int half(int value) { return value / 2; }

}  // namespace

int whole_half(int value) { return half(value); }
