#include "warpgauge/benchmark.hpp"

#include <benchmark/benchmark.h>

#include "gpu/nvtx.hpp"
#include "isolation/google_benchmark.hpp"
#include "isolation/job_holder.hpp"
#include "problem/case_failure.hpp"
#include "run/preparation.hpp"
#include "trial/turns.hpp"
#include "warpgauge/core/figures.hpp"
#include "warpgauge/core/statistics.hpp"
#include "warpgauge/core/units.hpp"

namespace warpgauge {
namespace {

using namespace bench;

/// Every case sets the same counters, which the library's CSV reporter insists on.
void set_counters(benchmark::State& state, const core::Row& row) {
  const double median = core::median(row.samples_seconds);
  const auto bytes = static_cast<std::int64_t>(row.bytes_read + row.bytes_written);
  state.SetBytesProcessed(state.iterations() * bytes);
  state.SetItemsProcessed(state.iterations() * row.items);
  state.counters["median_seconds"] = median;
  state.counters["limit_share"] = core::figures_of(row, median).limit_share;
  // As a counter it would often be zero, and the library's JSON then holds a NaN among the
  // aggregates.
  std::string label = "error " + core::format_share(row.error_share) + " of the tolerance";
  for (const std::string& flag : row.flags) label += ", " + flag;
  state.SetLabel(label);
}

Trial started(Session& session, OpenJob& open, const Case& chosen) try {
  return {session, chosen, open.open(chosen)};
} catch (...) {
  const auto plainer = with_plainer_launch(chosen, current_failure(chosen.id).outcome());
  if (!plainer) throw;
  open.drop_buffers();
  return started(session, open, *plainer);
}

void run_benchmark(benchmark::State& state, JobHolder& jobs, const Job& job, const Case& chosen) {
  OpenJob& open = jobs.open(job);
  try {
    jobs.session().calibrated();
    Trial timed = started(jobs.session(), open, chosen);
    timed.warm_up();
    std::vector<Sample> samples;
    {
      const CaseRange range(chosen.id);
      const std::exception_ptr failure = run_iterations(state, timed, true, samples);
      if (failure) std::rethrow_exception(failure);
    }
    timed.keep(0, samples);
    set_counters(state, timed.finish().front());
  } catch (...) {
    open.drop_buffers();
    throw;
  }
}

}  // namespace

void register_benchmarks(const Selection& selection, const RunOptions& options) {
  RunOptions in_process = options;
  in_process.isolation.enabled = false;
  in_process.settings.lists_kernels = false;
  Preparation prepared(selection, in_process, Mode::time, options.preset);
  fit_to_machine(prepared.plan, prepared.supervisor->inventory());
  const auto jobs = std::make_shared<JobHolder>(registry_of(options), prepared.options.settings);

  for (const Job& job : prepared.plan) {
    for (const Case& chosen : job.cases) {
      const auto body = [jobs, job, chosen](benchmark::State& state) {
        try {
          run_benchmark(state, *jobs, job, chosen);
        } catch (const std::exception& error) {
          state.SkipWithError(error.what());
          // The library insists that all repetitions of a benchmark start their loops.
          if (state.iterations() == 0) state.KeepRunning();
        }
      };
      benchmark::RegisterBenchmark(chosen.id.name().c_str(), body)
          ->UseManualTime()
          ->Unit(benchmark::kMicrosecond);
    }
  }
}

}  // namespace warpgauge
