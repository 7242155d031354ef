#include "problem/directed_rounding.hpp"

#include <cfenv>

#include "warpgauge/core/parallel.hpp"

namespace warpgauge::bench {
namespace {

/// While it lives, this thread and OpenMP's round in that direction.
class RoundingDirection {
 public:
  explicit RoundingDirection(int direction) { set(direction); }
  ~RoundingDirection() { set(before_); }
  RoundingDirection(const RoundingDirection&) = delete;
  RoundingDirection& operator=(const RoundingDirection&) = delete;

 private:
  static void set(int direction) {
#pragma omp parallel num_threads(usable_cores())
    std::fesetround(direction);
  }

  int before_ = std::fegetround();
};

}  // namespace

DirectedOutputs round_both_ways(const ReferenceIn& reference, const RawViews& inputs) {
  const auto rounding = [&](int direction) {
    const RoundingDirection meanwhile(direction);
    return attempt(reference, Precision::as_given, inputs);
  };
  return {rounding(FE_UPWARD), rounding(FE_DOWNWARD)};
}

}  // namespace warpgauge::bench
