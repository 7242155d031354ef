#include "analysis/break_even.hpp"

#include <algorithm>
#include <cmath>

#include "warpgauge/core/units.hpp"

namespace warpgauge::reports {
namespace {

double resident_seconds(const InputResults& problem, const PooledCase& on_host_path) {
  const Contest* cold = problem.contest(core::device_path.name);
  const PooledCase* device =
      cold && cold->fastest() ? cold->fastest() : problem.fastest_on(core::device_path);
  return device ? device->median : on_host_path.row().phases.value_or(core::Phases{}).kernel;
}

/// Uploading once, calling k times and downloading once wins when k calls save what the trip costs.
void count_calls(BreakEven& result, const InputResults& problem, const PooledCase& gpu,
                 const PooledCase& cpu) {
  const double resident = resident_seconds(problem, gpu);
  result.has_round_trip = core::path_named(gpu.id->path).crosses_link() && resident > 0;
  result.calls_to_repay.reset();
  if (!result.has_round_trip) return;
  if (gpu.median < cpu.median) {
    result.calls_to_repay = 1;
  } else if (resident < cpu.median) {
    const double calls = std::ceil((gpu.median - resident) / (cpu.median - resident));
    result.calls_to_repay = static_cast<std::int64_t>(std::clamp(calls, 1.0, 0x1p62));
  }
}

BreakEven find_break_even(const SizeSweep& sweep, const std::string& contest_label) {
  BreakEven result;
  for (const InputResults& problem : sweep.problems) {
    const Contest* contest = problem.contest(contest_label);
    const PooledCase* gpu = contest ? contest->fastest() : nullptr;
    const PooledCase* cpu = problem.fastest_on(core::cpu_path);
    if (!gpu || !cpu) continue;
    if (result.sizes++ == 0) result.smallest = problem.items;
    result.contest = contest;
    result.largest = problem.items;
    result.speed_up = cpu->median / gpu->median;
    if (gpu->median >= cpu->median) {
      result.from.reset();
    } else if (!result.from) {
      result.from = problem.items;
    }
    count_calls(result, problem, *gpu, *cpu);
  }
  return result;
}

}  // namespace

std::string BreakEven::at_one_size() const {
  return (from ? "at n=" : "not at n=") + core::format_count(largest);
}

std::string BreakEven::verdict() const {
  if (sizes == 1) return at_one_size() + ", the only size measured";
  if (!from) return "never in this range";
  return "from n=" + core::format_count(*from) +
         (*from == smallest ? ", the smallest measured" : "");
}

std::vector<BreakEven> break_evens(const SizeSweep& sweep) {
  std::vector<BreakEven> found;
  for (const std::string& label : sweep.contest_labels()) {
    const BreakEven result = find_break_even(sweep, label);
    if (result.contest && result.contest->kind().on_gpu) found.push_back(result);
  }
  return found;
}

}  // namespace warpgauge::reports
