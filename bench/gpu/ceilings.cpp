#include "gpu/ceilings.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include "gpu/host_facts.hpp"
#include "gpu/memory_system.hpp"
#include "gpu/probes.hpp"
#include "gpu/stopwatch.hpp"
#include "warpgauge/core/figures.hpp"
#include "warpgauge/core/parallel.hpp"
#include "warpgauge/core/statistics.hpp"

namespace warpgauge::bench {
namespace {

/// The median of `count` tries, after one to warm up.
double median_seconds(int count, const std::function<double()>& take) {
  take();
  std::vector<double> seconds(count);
  std::ranges::generate(seconds, take);
  return core::median(seconds);
}

/// Fetches every cache line. Each core follows several streams, since one leaves it waiting.
void read_on_host(const std::byte* data, std::int64_t bytes) {
  constexpr std::int64_t line_bytes = 64;
  constexpr std::int64_t streams = 4;
  const std::int64_t lines = bytes / line_bytes / streams;
  parallel_ranges(lines, [&](std::int64_t first, std::int64_t last) {
    const volatile std::byte* const start = data;
    for (std::int64_t line = first; line < last; ++line) {
      for (std::int64_t stream = 0; stream < streams; ++stream) {
        [[maybe_unused]] const std::byte fetched = start[(stream * lines + line) * line_bytes];
      }
    }
  });
}

}  // namespace

std::int64_t affordable(std::int64_t wanted) {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "asking for the free memory");
  return std::min(wanted, static_cast<std::int64_t>(free / 8 / 4096 * 4096));
}

double measure_device_copy(GpuTimer& timer) {
  const std::int64_t bytes = affordable(std::int64_t{1} << 30);
  const auto from = allocate_device(bytes);
  const auto to = allocate_device(bytes);
  MemorySystem::fill(Memory::device, from.get(), bytes, not_zero);
  const Stream stream;
  const auto copy = [&] { queue_copy({to.get(), from.get(), bytes}, stream.get()); };
  return 2.0 * static_cast<double>(bytes) /
         median_seconds(21, [&] { return timer.time(stream.get(), true, copy).seconds; });
}

void measure_host_memory(core::Ceilings& ceilings) {
  const std::int64_t bytes = std::clamp<std::int64_t>(free_host_bytes() / 4, 1 << 20, 256 << 20);
  const auto block = allocate_pageable(2 * bytes);
  MemorySystem::fill(Memory::pageable, block.get(), 2 * bytes, not_zero);
  // A host has other work, which can slow any try, so the best one counts.
  const auto best_rate = [&](const std::function<void()>& move_all) {
    double least = HUGE_VAL;
    for (int attempt = 0; attempt < 4; ++attempt) {
      const Stopwatch watch;
      move_all();
      least = std::min(least, watch.seconds());
    }
    return 2.0 * static_cast<double>(bytes) / least;
  };
  ceilings.cpu_copy = best_rate([&] { copy_on_host({block.get() + bytes, block.get(), bytes}); });
  ceilings.cpu_read = best_rate([&] { read_on_host(block.get(), 2 * bytes); });
}

double measure_flops(GpuTimer& timer, const GpuTraits& gpu) {
  const Stream stream;
  double operations = 0;
  const auto work = [&] { operations = queue_arithmetic(gpu, stream.get()); };
  const double seconds =
      median_seconds(5, [&] { return timer.time(stream.get(), false, work).seconds; });
  return operations / seconds;
}

double measure_empty_kernel(GpuTimer& timer) {
  const Stream stream;
  const auto work = [&] { queue_empty_kernel(stream.get()); };
  return median_seconds(51, [&] { return timer.time(stream.get(), true, work).seconds; });
}

void set_limit(core::Row& row, const core::PathKind& path) {
  const auto consider = [&](double amount, double rate, std::string_view name) {
    if (rate <= 0 || amount / rate <= row.limit_seconds) return;
    row.limit_seconds = amount / rate;
    row.bound_by = name;
  };
  const core::Ceilings& ceilings = row.ceilings;
  const double both = row.bytes_read + row.bytes_written;
  if (!path.on_gpu) {
    consider(both, std::max(ceilings.cpu_copy, ceilings.cpu_read), "host memory");
    return;
  }
  consider(both, ceilings.copy, "memory");
  for (const core::ArithmeticCeiling& each : core::arithmetic_ceilings) {
    if (each.name == row.arithmetic) consider(row.flops, ceilings.*each.flops, each.name);
  }
  if (!path.crosses_link()) return;
  consider(row.bytes_read, ceilings.h2d, "link");
  consider(row.bytes_written, ceilings.d2h, "link");
  consider(both, ceilings.duplex, "link");
  // Pageable memory passes through pinned memory, and that copy reads and writes every byte.
  if (path.memory == Memory::pageable) consider(2 * both, ceilings.cpu_copy, "host memory");
}

}  // namespace warpgauge::bench
