// Each cause is a function that gives its sentence, or nothing. The list is at the end.

#include "analysis/slowness.hpp"

#include <algorithm>
#include <array>
#include <map>

#include <fmt/format.h>

#include "text.hpp"
#include "warpgauge/core/units.hpp"

namespace warpgauge::reports {
namespace {

using core::format_seconds;
using core::format_share;

bool is_slow(const Contest& contest, const PooledCase& entry) {
  const double share = entry.is_flattered() ? 0 : entry.figures.limit_share;
  if (share > 0.9) return false;
  // Even an empty kernel is this far from its limit.
  constexpr double launch_seconds = 3e-6;
  const auto is_far_from = [&](double seconds, double factor) {
    return seconds > 0 && entry.median > std::max(factor * seconds, seconds + launch_seconds);
  };
  return is_far_from(entry.row().limit_seconds, 1.5) ||
         is_far_from(contest.fastest()->median, 1.25);
}

/// The one that has most of the time, or null.
const core::KernelRecord* main_kernel(const PooledCase& entry) {
  const std::vector<core::KernelRecord>& all = entry.row().kernels;
  const auto longest = std::ranges::max_element(all, {}, &core::KernelRecord::seconds);
  if (longest == all.end() || longest->is_copy()) return nullptr;
  return longest->seconds > core::seconds_in(all) / 2 ? &*longest : nullptr;
}

/// ncu lists each launch, so this is the longest one of the kernel that has most of the time.
const core::KernelCounters* main_counters(const PooledCase& entry) {
  const std::vector<core::KernelCounters>& all = entry.row().counters;
  std::map<std::string_view, double> seconds;
  double total = 0;
  for (const core::KernelCounters& each : all) {
    seconds[each.kernel] += each.seconds;
    total += each.seconds;
  }
  const auto longest = std::ranges::max_element(all, {}, &core::KernelCounters::seconds);
  return longest != all.end() && seconds[longest->kernel] > total / 2 ? &*longest : nullptr;
}

/// "Its", or where a call has several kernels, "In scan, its".
std::string its(const PooledCase& entry, const std::string& kernel) {
  const auto copies = std::ranges::count_if(entry.row().kernels, &core::KernelRecord::is_copy);
  if (std::ssize(entry.row().kernels) - copies <= 1) return "Its";
  const std::string plain = kernel.substr(0, kernel.find('<'));
  return fmt::format("In {}, its", shorten(plain.substr(plain.rfind(':') + 1), 40));
}

/// How many events there are for each cycle of each SM, while the kernel runs.
double per_cycle(const PooledCase& entry, const core::KernelCounters& kernel, std::int64_t events) {
  const double cycles = kernel.seconds * entry.row().sm_clock_hertz * entry.multiprocessors;
  return cycles > 0 ? static_cast<double>(events) / cycles : 0;
}

std::int64_t launches_in(const PooledCase& entry) {
  std::int64_t launches = 0;
  for (const core::KernelRecord& record : entry.row().kernels) launches += record.launches;
  return launches;
}

std::string tiny_launches(const PooledCase& entry) {
  const std::int64_t launches = launches_in(entry);
  if (launches < 8) return {};
  const double each = core::seconds_in(entry.row().kernels) / static_cast<double>(launches);
  if (each > 6e-6) return {};
  return fmt::format("It makes {} launches that average only {}, and pays the latency of each.",
                     launches, format_seconds(each));
}

std::string wait_for_host(const PooledCase& entry) {
  const core::Row& row = entry.row();
  if (row.kernels.empty() || (!row.waits_for_gpu && !entry.has_flag("host-bound"))) return {};
  double waiting = entry.median;
  for (const core::KernelRecord& record : row.kernels) {
    const bool crosses_link = record.name == "memcpy h2d" || record.name == "memcpy d2h";
    if (!crosses_link) waiting -= record.seconds;
  }
  if (waiting < 0.2 * entry.median) return {};
  // A host that only queues launches is quicker than this, until a thousand fill the queue.
  const std::int64_t launches = launches_in(entry);
  const bool only_queues = waiting < 6e-6 * static_cast<double>(launches) || launches >= 1000;
  if (only_queues && !tiny_launches(entry).empty()) return {};
  return fmt::format("The GPU waits for the host for {} of its {}{}.", format_seconds(waiting),
                     format_seconds(entry.median),
                     row.waits_for_gpu ? ", because the call synchronises" : "");
}

std::string few_blocks(const PooledCase& entry) {
  const core::KernelRecord* kernel = main_kernel(entry);
  if (kernel == nullptr || kernel->blocks() > entry.multiprocessors / 4 * 3 ||
      kernel->blocks() == 0)
    return {};
  return fmt::format("{} {} {} {} of {} SMs idle.", its(entry, kernel->name),
                     count_of(kernel->blocks(), "block"),
                     kernel->blocks() == 1 ? "leaves" : "leave",
                     entry.multiprocessors - kernel->blocks(), entry.multiprocessors);
}

std::string bank_conflicts(const PooledCase& entry) {
  const core::KernelCounters* kernel = main_counters(entry);
  if (kernel == nullptr || kernel->bank_conflicts <= 0 || kernel->shared_wavefronts <= 0) return {};
  const std::int64_t needed = kernel->shared_wavefronts - kernel->bank_conflicts;
  if (needed <= 0 || per_cycle(entry, *kernel, kernel->bank_conflicts) < 0.2) return {};
  const double factor =
      static_cast<double>(kernel->shared_wavefronts) / static_cast<double>(needed);
  if (factor < 1.9) return {};
  return fmt::format("{} bank conflicts make shared memory take {:.0f} times as many passes.",
                     its(entry, kernel->kernel), factor);
}

std::string uncoalesced(const PooledCase& entry) {
  const core::KernelCounters* kernel = main_counters(entry);
  if (kernel == nullptr) return {};
  const bool are_loads = kernel->loads.sectors >= kernel->stores.sectors;
  const core::GlobalAccesses& accesses = are_loads ? kernel->loads : kernel->stores;
  // A warp whose threads all read one word uses little of its sector too, and rightly so.
  const bool is_scattered = accesses.sectors_per_request() >= 3;
  const bool is_wasteful = accesses.bytes_per_sector > 0 && accesses.bytes_per_sector < 17;
  if (!is_scattered || !is_wasteful || per_cycle(entry, *kernel, accesses.sectors) < 0.05)
    return {};
  return fmt::format("{} {} are not coalesced: they use {:.0f} of each 32 bytes {}.",
                     its(entry, kernel->kernel), are_loads ? "loads" : "stores",
                     accesses.bytes_per_sector, are_loads ? "fetched" : "written");
}

std::string spills(const PooledCase& entry) {
  // printf and the slow paths of functions such as sinf reserve some, and hardly ever use it.
  constexpr std::int64_t harmless_bytes = 64;
  const core::KernelRecord* kernel = main_kernel(entry);
  if (kernel == nullptr || kernel->local_bytes <= harmless_bytes) return {};
  return fmt::format(
      "{} threads each keep {} bytes in local memory, from spills or indexed arrays.",
      its(entry, kernel->name), kernel->local_bytes);
}

std::string low_occupancy(const PooledCase& entry) {
  const core::KernelRecord* kernel = main_kernel(entry);
  if (kernel == nullptr || kernel->occupancy <= 0) return {};
  // A matrix product trades occupancy for large tiles in registers, and gains by it.
  const bool is_tiled_in_registers =
      kernel->registers >= 128 && kernel->threads() >= 128 && kernel->shared_bytes >= 8 << 10;
  if (is_tiled_in_registers) return {};
  // Small blocks never go below a half, and a quarter is usual for arithmetic in many registers.
  const std::string& bound = kernel->occupancy_bound_by;
  double low = bound == "registers" ? 0.2 : 0.25;
  if (bound == "block size" && kernel->waves > 1) low = 0.5;
  if (kernel->occupancy <= low) {
    return fmt::format("{} occupancy is only {}, which its {} {}.", its(entry, kernel->name),
                       format_share(kernel->occupancy), bound,
                       bound == "registers" ? "limit" : "limits");
  }
  const double reached = kernel->occupancy * kernel->waves;
  if (reached > 0.125) return {};
  return fmt::format("{} {} blocks of {} threads reach an occupancy of only {}.",
                     its(entry, kernel->name), kernel->blocks(), kernel->threads(),
                     format_share(reached));
}

/// Those that were measured come before those that are only likely.
constexpr std::array causes{wait_for_host, tiny_launches, few_blocks,   bank_conflicts,
                            uncoalesced,   spills,        low_occupancy};

}  // namespace

std::string diagnosis_of(const Contest& contest, const PooledCase& entry) {
  if (!entry.timed() || entry.has_flag("profiled") || !is_slow(contest, entry)) return {};
  for (const auto cause : causes) {
    if (std::string sentence = cause(entry); !sentence.empty()) return sentence;
  }
  return {};
}

std::vector<std::string> diagnoses_of(const core::Results& results) {
  return diagnoses_of(results, analyse({&results, 1}, {}));
}

std::vector<std::string> diagnoses_of(const core::Results& results, std::span<const Run> runs) {
  std::vector<std::string> sentences(results.rows.size());
  for (const Run& run : runs) {
    for (const WorkloadResults& workload : run.workloads) {
      for (const auto& [problem, contest, entry] : cases_of(workload)) {
        for (const core::Row* row : entry.rows) {
          sentences[row - results.rows.data()] = diagnosis_of(contest, entry);
        }
      }
    }
  }
  return sentences;
}

}  // namespace warpgauge::reports
