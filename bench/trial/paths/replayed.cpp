// The `device` path under the `graph` stress: a sample replays one captured call.

#include <array>

#include "trial/paths/path.hpp"

namespace warpgauge::bench {
namespace {

/// A graph may hold the address of a local variable of the call that was captured. The old value
/// must not be there by luck.
[[gnu::noinline]] void overwrite_stack() {
  std::array<volatile unsigned char, 64 << 10> stack;
  for (volatile unsigned char& byte : stack) {
    byte = 0xff;
  }
}

class ReplayedPath final : public Path {
 public:
  explicit ReplayedPath(const PathSetup& setup) : Path(setup) { add_lane(); }

  Sample sample(bool cold) override {
    if (!variant().batch) {
      variant().batch =
          prepare_batch(Launch::graph, {}, [this](int /*number*/) { call_on(caller().views()); });
    }
    overwrite_stack();
    return time_batch(*variant().batch, cold);
  }
};

}  // namespace

std::unique_ptr<Path> make_replayed_path(const PathSetup& setup) {
  return std::make_unique<ReplayedPath>(setup);
}

}  // namespace warpgauge::bench
