#include "eight.hpp"

namespace {

constexpr int number = eight;

}  // namespace

int other_number() { return number; }
