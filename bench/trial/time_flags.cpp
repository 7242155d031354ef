#include "trial/time_flags.hpp"

#include <algorithm>

#include "warpgauge/core/statistics.hpp"

namespace warpgauge::bench {
namespace {

constexpr double past_ceiling_factor = 1.25;
constexpr double flattery = 0.05;  // the share of a time that cached writes may hide without a flag

}  // namespace

void flag_misleading_time(core::Row& row, Launch launch, const core::Machine& machine,
                          const GpuTraits& gpu) {
  const double seconds = core::median(row.samples_seconds);
  const bool is_single = launch == Launch::single;
  if (is_single && machine.empty_kernel_seconds > seconds / 2) {
    row.flags.emplace_back("mostly-events");
  }
  if (row.id.cache != "cold" || row.ceilings.copy == 0) return;
  // A single call may end with its last writes still in L2, so that much of them can come free.
  const double cached = std::min(row.bytes_written, static_cast<double>(gpu.l2_bytes));
  const double memory_could_move = row.ceilings.copy * seconds;
  if (is_single && cached > flattery * memory_could_move) row.flags.emplace_back("writes-in-cache");
  // A time that the memory cannot deliver even so points to work that was not done.
  if (row.bytes_read + row.bytes_written - cached > past_ceiling_factor * memory_could_move) {
    row.flags.emplace_back("past-ceiling");
  }
}

}  // namespace warpgauge::bench
