// A program with its own `main` and its own registry, whose cases run in workers.

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <exception>

#include "warpgauge/bench/registry.hpp"
#include "warpgauge/bench/workload.hpp"
#include "warpgauge/run.hpp"

namespace warpgauge {
namespace {

struct Ones {
  struct Params {
    std::int64_t n = 10;
  };
  template <class Space>
  struct Io {
    View<int, Space> y;
  };
  static void buffers(auto& io, const Params& params, auto&& declare) {
    declare("y", io.y, per_item(params.n));
  }
  static void reference(const Io<Host>& io, const Params& /*params*/) {
    std::ranges::fill(io.y, 1);
  }
};

void right(Ones::Io<Host> io, const Ones::Params& params, Context<Host>& /*context*/) {
  Ones::reference(io, params);
}

void aborts(Ones::Io<Host> /*io*/, const Ones::Params& /*params*/, Context<Host>& /*context*/) {
  std::abort();
}

void run_in_workers(int argc, char** argv) {
  Registry registry;
  add_workload<Ones>(registry, "ones").variant("right", right).variant("aborts", aborts);
  serve_if_worker(argc, argv, std::getenv("FORGET_THE_REGISTRY") != nullptr ? nullptr : &registry);

  const core::Results results =
      run({.workloads = {"ones"}, .variants = {"right", "aborts"}, .params = {{"n", {"10"}}}},
          {.isolation = {.enabled = true}, .fixed_samples = 3, .registry = &registry});
  for (const core::Row& row : results.rows) std::printf("%s passed\n", row.id.variant.c_str());
  for (const core::Failure& failure : results.failures) {
    std::printf("%s %s\n", failure.id.variant.c_str(), failure.status.c_str());
  }
}

}  // namespace
}  // namespace warpgauge

int main(int argc, char** argv) {
  try {
    warpgauge::run_in_workers(argc, argv);
  } catch (const std::exception& error) {
    std::puts(error.what());
    return 2;
  }
}
