#include "warpgauge/core/parallel.hpp"

#include <algorithm>
#include <climits>
#include <exception>
#include <vector>

#include <omp.h>
#include <pthread.h>
#include <sched.h>

#include "warpgauge/core/view.hpp"
#include "warpgauge/internal/cgroup.hpp"

namespace warpgauge {

namespace {

/// A forked child lacks the threads that OpenMP remembers, and would wait for them for ever.
bool is_forked = false;
[[maybe_unused]] const int fork_handler_error =
    pthread_atfork(nullptr, nullptr, [] { is_forked = true; });

}  // namespace

int usable_cores() {
  static const int cores = [] {
    const int count = std::min(omp_get_max_threads(), core::cgroup_cores().value_or(INT_MAX));
    omp_set_num_threads(count);  // Thrust's OpenMP back end must keep to the quota too
    return count;
  }();
  return cores;
}

void unpin_thread() {
  if (omp_get_num_places() == 0) return;
  cpu_set_t allowed;
  CPU_ZERO(&allowed);
  for (int place = 0; place < omp_get_num_places(); ++place) {
    std::vector<int> cores(static_cast<std::size_t>(omp_get_place_num_procs(place)));
    omp_get_place_proc_ids(place, cores.data());
    for (const int core : cores) CPU_SET(core, &allowed);
  }
  sched_setaffinity(0, sizeof allowed, &allowed);
}

void parallel_ranges(std::int64_t n, const std::function<void(std::int64_t, std::int64_t)>& body,
                     std::int64_t grain) {
  if (n <= 0) return;
  constexpr std::int64_t ranges_per_core = 4;  // evens out cores that are busy with other work
  const std::int64_t ranges = std::min(n / grain, ranges_per_core * usable_cores());
  if (ranges <= 1 || is_forked) return body(0, n);

  const std::int64_t length = ceil_div(n, ranges);
  std::exception_ptr failure;
#pragma omp parallel for schedule(dynamic) num_threads(usable_cores())
  for (std::int64_t first = 0; first < n; first += length) {
    try {
      body(first, std::min(n, first + length));
    } catch (...) {
#pragma omp critical
      failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace warpgauge
