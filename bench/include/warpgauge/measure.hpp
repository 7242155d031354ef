#pragma once

#include <functional>
#include <string>
#include <vector>

#include "warpgauge/bench/job.hpp"

// Times any code the way that `run` times a variant, with no workload. Nothing checks what that
// code computes.

namespace warpgauge {

struct MeasureOptions {
  bool cold_cache = true;          // flush the GPU's L2 cache before each sample
  CUstream_st* stream = nullptr;   // where the work goes; by default, a new stream
  bench::SamplingLimits limits{};  // when to stop, if the median is not known to 0.5% before
  /// `stream` and `graph` time many calls, and so leave the events' own cost out. The cache is then
  /// flushed only before each batch, so calls that use the same buffers find them warm. Where
  /// that matters more than the events do, `automatic` takes single calls.
  bench::Launch launch = bench::Launch::automatic;
};

struct Measurement {
  double median_seconds = 0;
  double spread = 0;  // the interquartile range, as a share of the median
  std::vector<double> samples_seconds{};
  /// Always false: unlike a row of `run`, this time may belong to a wrong answer.
  bool validated = false;
  int calls_per_sample = 1;
  /// The host could not queue a batch as fast as the GPU ran it, so the time is partly the host's.
  bool host_bound = false;
  bench::Launch launch = bench::Launch::single;  // the mode that it took

  /// "12.3 us, spread 0.4%, 15 samples (unvalidated)".
  std::string text() const;
};

/// Times, with CUDA events, all the work that `queue_work` starts on the current device: on the
/// stream that it is given, or on any other. It is called many times. Throws a CudaError if there
/// is no GPU or the work fails, and Unsupported where the time would miss some of the work.
Measurement measure(const std::function<void(CUstream_st*)>& queue_work,
                    const MeasureOptions& options = {});

/// The same for a launcher that takes no stream. Host code is timed with the wall clock, until it
/// and any work that it started on the GPU are done. Code that uses no GPU needs none.
Measurement measure(const std::function<void()>& work, const MeasureOptions& options = {});

}  // namespace warpgauge
