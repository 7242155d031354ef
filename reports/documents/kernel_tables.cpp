// What the GPU did for each case, and what follows from that.

#include <fmt/format.h>

#include "analysis/slowness.hpp"
#include "documents/documents.hpp"
#include "text.hpp"
#include "warpgauge/core/units.hpp"

namespace warpgauge::reports {
namespace {

constexpr std::size_t longest_name = 40;

/// "256", or "32x8".
std::string extents_text(const std::array<std::int64_t, 3>& extents) {
  std::string text = extents[0] > 0 ? std::to_string(extents[0]) : "";
  if (extents[1] > 1 || extents[2] > 1) text += fmt::format("x{}", extents[1]);
  if (extents[2] > 1) text += fmt::format("x{}", extents[2]);
  return text;
}

std::string bytes_text(std::int64_t bytes) {
  return if_known(static_cast<double>(bytes), core::format_bytes);
}

}  // namespace

TextTable diagnosis_table(const WorkloadResults& workload) {
  TextTable table{"Why a variant is slow"};
  for (const auto& [problem, contest, entry] : leading_cases(workload, Sizes::largest)) {
    const std::string sentence = diagnosis_of(contest, entry);
    if (sentence.empty()) continue;
    table.add({words("variant", entry.label()), words("diagnosis", sentence)},
              join({problem.label, contest.label}, " on "));
  }
  return table;
}

TextTable kernels_table(const WorkloadResults& workload) {
  TextTable table{.title = "Kernels and copies of one call, at the largest size", .folded = true};
  for (const auto& [problem, contest, entry] : leading_cases(workload, Sizes::largest)) {
    for (const core::KernelRecord& kernel : entry.row().kernels) {
      table.add({words("variant", entry.label()),
                 words("kernel", shorten(kernel.name, longest_name)),
                 {"launches", std::to_string(kernel.launches)},
                 {"time", core::format_seconds(kernel.seconds)},
                 {"bytes", bytes_text(kernel.bytes)},
                 {"grid", extents_text(kernel.grid)},
                 {"block", extents_text(kernel.block)},
                 {"registers", kernel.is_copy() ? "" : std::to_string(kernel.registers)},
                 {"shared", bytes_text(kernel.shared_bytes)},
                 {"local", bytes_text(kernel.local_bytes)},
                 {"occupancy", if_known(kernel.occupancy, core::format_share)},
                 {"waves", if_known(kernel.waves, core::format_number)}},
                join({problem.label, contest.label}, " on "));
    }
  }
  return table;
}

TextTable counters_table(const WorkloadResults& workload, Sizes sizes) {
  TextTable table{"Kernel counters, from Nsight Compute"};
  for (const auto& [problem, contest, entry] : leading_cases(workload, sizes)) {
    for (const core::KernelCounters& kernel : entry.row().counters) {
      table.add(
          {words("variant", entry.label()),
           words("kernel", shorten(kernel.kernel, longest_name)),
           {"time", core::format_seconds(kernel.seconds)},
           {"DRAM GB/s",
            kernel.has_dram ? core::format_number(kernel.dram_bytes_per_second / 1e9) : "-"},
           {"occupancy", core::format_share(kernel.occupancy)},
           {"registers", std::to_string(kernel.registers)},
           {"bank conflicts", std::to_string(kernel.bank_conflicts)},
           {"sectors/load", if_known(kernel.loads.sectors_per_request(), core::format_number)},
           {"sectors/store", if_known(kernel.stores.sectors_per_request(), core::format_number)},
           words("main stall",
                 join({kernel.stall, if_known(kernel.stall_share, core::format_share)}, " "))},
          join({problem.label, contest.label}, " on "));
    }
  }
  return table;
}

}  // namespace warpgauge::reports
