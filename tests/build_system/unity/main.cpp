#include <cstdio>

int whole_half(int value);
double real_half(int value);
int other_number();

namespace {

constexpr int number = 7;

}  // namespace

int main() { std::printf("%d %g %d %d\n", whole_half(5), real_half(5), number, other_number()); }
