// The `device` path under the `graph` stress: one plain call, and then replays of a captured one.

#include <array>

#include "paths/path.hpp"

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

  Sample run(bool cold, std::optional<unsigned char> late_poison) override {
    cudaStream_t stream = lane(0).queue();
    const auto queue_call = [this] { call(0, caller().views(), {0, setup().problem.items}); };
    GpuTimer& timer = setup().session.timer();
    VariantInUse& used = variant();
    // The first call sizes the arena and loads the code, and a capture allows neither.
    if (!used.has_run) {
      used.has_run = true;
      return timer.time(stream, cold, queue_call);
    }
    if (!used.graph) used.graph.emplace(stream, queue_call);
    overwrite_stack();
    if (late_poison) queue_late_poison(*late_poison);
    return timer.time(stream, cold, [&] { used.graph->launch(stream); });
  }
};

}  // namespace

std::unique_ptr<Path> make_replayed_path(const PathSetup& setup) {
  return std::make_unique<ReplayedPath>(setup);
}

}  // namespace warpgauge::bench
