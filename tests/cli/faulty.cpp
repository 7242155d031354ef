// A workload whose variants go wrong in every way, with no GPU.

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>
#include <thread>
#include <utility>
#include <vector>

#include <unistd.h>

#include "warpgauge/bench/registry.hpp"
#include "warpgauge/bench/workload.hpp"

namespace warpgauge {
namespace {

struct Negate {
  struct Params {
    std::int64_t n = 100;
  };
  template <class Space>
  struct Io {
    View<const int, Space> x;
    View<int, Space> y;
  };
  static void buffers(auto& io, const Params& params, auto&& declare) {
    declare("x", io.x, per_item(params.n));
    declare("y", io.y, per_item(params.n));
  }
  static void generate(const Io<Host>& io, const Params& /*params*/, Random& random) {
    random.uniform(io.x, 10, 1e6);
    if (io.x.size() > 17) writable(io.x)[17] = 1;  // its answer looks like the first poison
  }
  static void reference(const Io<Host>& io, const Params& /*params*/) {
    std::ranges::transform(io.x, io.y.begin(), std::negate{});
  }
  static Verification verification() { return {.largest = 2000}; }
};

using Io = Negate::Io<Host>;
using HostContext = Context<Host>;

void solve(Io io) { Negate::reference(io, {}); }

template <void (*Body)(Io, HostContext&)>
void as_variant(Io io, const Negate::Params& /*params*/, HostContext& context) {
  Body(io, context);
}

/// Solves it, and then does something more.
template <void (*After)(Io, HostContext&)>
void after_solving(Io io, const Negate::Params& /*params*/, HostContext& context) {
  solve(io);
  After(io, context);
}

void nothing(Io /*io*/, HostContext& /*context*/) {}
void spoil_17(Io io, HostContext& /*context*/) {
  if (io.y.size() > 17) io.y[17] = 42;
}
void spoil_past_777(Io io, HostContext& /*context*/) {
  if (io.y.size() >= 777) io.y[0] = 0;
}
void spoil_misaligned(Io io, HostContext& /*context*/) {
  if (!io.y.empty() && reinterpret_cast<std::uintptr_t>(io.y.data()) % 16 != 0) io.y[0] = 0;
}
void spoil_tenth_call(Io io, HostContext& /*context*/) {
  static int calls = 0;
  if (++calls == 10) io.y[0] = 0;
}
void overrun_later(Io io, HostContext& /*context*/) {
  static int calls = 0;
  if (++calls > 1) io.y[io.y.size()] = 0;
}
void overrun(Io io, HostContext& /*context*/) { io.y[io.y.size() + 2] = 0; }
void underrun(Io io, HostContext& /*context*/) { io.y[-1] = 0; }
void overrun_scratch(Io /*io*/, HostContext& context) { context.scratch<char>(10)[10] = 0; }
void change_input(Io io, HostContext& /*context*/) {
  if (io.x.size() > 3) ++writable(io.x)[3];
}
void grow_scratch(Io /*io*/, HostContext& context) {
  static int calls = 0;
  context.scratch<char>(1000 * ++calls);
}
void crash(Io /*io*/, HostContext& /*context*/) { std::raise(SIGSEGV); }
void quit(Io /*io*/, HostContext& /*context*/) { std::_Exit(0); }
void fail(Io /*io*/, HostContext& /*context*/) { throw std::runtime_error("it gave up"); }
void decline(Io /*io*/, HostContext& /*context*/) { throw Unsupported("it needs an even day"); }

void decline_any_items(Io io, HostContext& context) { context.require(io.y.empty(), "no items"); }

/// Smaller sizes have another bug.
template <void (*OnSmall)(Io, HostContext&)>
void overrun_from_129(Io io, HostContext& context) {
  if (io.y.size() >= 129) return overrun(io, context);
  OnSmall(io, context);
}

/// Waits while the file that STALL_FILE names exists, and writes its process id there. It lets
/// n = 50 pass, so that a run can have finished cases by then.
void stall(Io io, HostContext& /*context*/) {
  if (io.x.size() == 50) return;
  const char* file = std::getenv("STALL_FILE");
  if (file == nullptr || !std::filesystem::exists(file)) return;
  std::ofstream(file) << getpid() << '\n';
  for (int waits = 0; waits < 6000 && std::filesystem::exists(file); ++waits) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

void skip_17(Io io, HostContext& /*context*/) {
  for (std::int64_t i = 0; i < io.x.size(); ++i) {
    if (i != 17) io.y[i] = -io.x[i];
  }
}
void trust_scratch(Io io, HostContext& context) {
  const int zero = context.scratch<int>(1)[0];
  for (std::int64_t i = 0; i < io.x.size(); ++i) io.y[i] = zero ^ -io.x[i];
}
void only_once(Io io, HostContext& /*context*/) {
  static bool done = false;
  if (!std::exchange(done, true)) solve(io);
}
void replay(Io io, HostContext& /*context*/) {
  static const std::vector<int> first_input(io.x.begin(), io.x.end());
  solve(std::ssize(first_input) == io.x.size() ? Io{first_input, io.y} : io);
}

const Workload<Negate> workload{"negate"};
const std::vector<Variant<Negate>> variants{
    {"right", after_solving<nothing>},
    {"spoils-17", after_solving<spoil_17>},
    {"spoils-past-777", after_solving<spoil_past_777>},
    {"spoils-misaligned", after_solving<spoil_misaligned>},
    {"spoils-tenth-call", after_solving<spoil_tenth_call>},
    {"overruns-later", after_solving<overrun_later>},
    {"overruns", after_solving<overrun>},
    {"underruns", after_solving<underrun>},
    {"overruns-scratch", after_solving<overrun_scratch>},
    {"changes-input", after_solving<change_input>},
    {"grows-scratch", after_solving<grow_scratch>},
    {"crashes", after_solving<crash>},
    {"quits", after_solving<quit>},
    {"throws", after_solving<fail>},
    {"declines", after_solving<decline>},
    {"takes-no-items", after_solving<decline_any_items>},
    {"overruns-or-throws", after_solving<overrun_from_129<fail>>},
    {"overruns-or-spoils", after_solving<overrun_from_129<spoil_17>>},
    {"stalls", after_solving<stall>},
    {"idles", as_variant<nothing>},
    {"skips-17", as_variant<skip_17>},
    {"trusts-scratch", as_variant<trust_scratch>},
    {"only-once", as_variant<only_once>},
    {"replays", as_variant<replay>},
    {"=<b>\"|'", after_solving<spoil_17>},
};

}  // namespace
}  // namespace warpgauge
