namespace {

double half(double value) { return value / 2; }

}  // namespace

// In one file with whole.cpp, this would compile, and would call that file's function.
double real_half(int value) { return half(value); }
