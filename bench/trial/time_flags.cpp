#include "trial/time_flags.hpp"

#include <algorithm>

#include "warpgauge/core/statistics.hpp"
#include "warpgauge/kernels/current_device.hpp"

namespace warpgauge::bench {
namespace {

constexpr double past_ceiling_factor = 1.25;
constexpr double flattery = 0.05;  // the share of a time that cached writes may hide without a flag

/// From the memory's clock and width, for a run that has measured no ceiling.
double nominal_memory_rate() {
  constexpr double transfers_per_kilohertz = 2e3;
  return transfers_per_kilohertz * device_attribute(cudaDevAttrMemoryClockRate) *
         device_attribute(cudaDevAttrGlobalMemoryBusWidth) / 8;
}

/// A call may end with its last writes still in L2, so that much of them can come free.
double cached_writes(const core::Row& row, const Session& session) {
  return std::min(row.bytes_written, static_cast<double>(session.gpu().l2_bytes));
}

}  // namespace

bool is_past_ceiling(const core::Row& row, const Session& session) {
  const double rate = row.ceilings.copy > 0 ? row.ceilings.copy : nominal_memory_rate();
  const double cached = row.id.cache == "cold" ? cached_writes(row, session)
                                               : static_cast<double>(session.gpu().l2_bytes);
  const double memory_could_move = rate * core::median(row.samples_seconds);
  return rate > 0 &&
         row.bytes_read + row.bytes_written - cached > past_ceiling_factor * memory_could_move;
}

void flag_misleading_time(core::Row& row, Launch launch, const Session& session) {
  const double seconds = core::median(row.samples_seconds);
  const bool is_single = launch == Launch::single;
  if (is_single && session.inventory().machine.empty_kernel_seconds > seconds / 2) {
    row.flags.emplace_back("mostly-events");
  }
  if (launch == Launch::automatic && row.launch == "single" && seconds < core::long_call_seconds) {
    row.flags.emplace_back("includes-events");
  }
  if (row.id.cache != "cold" || row.ceilings.copy == 0) return;
  if (is_single && cached_writes(row, session) > flattery * row.ceilings.copy * seconds) {
    row.flags.emplace_back("writes-in-cache");
  }
  if (is_past_ceiling(row, session)) row.flags.emplace_back("past-ceiling");
}

}  // namespace warpgauge::bench
