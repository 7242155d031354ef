#pragma once

#include <optional>

#include "arrays/comparison.hpp"
#include "gpu/batch.hpp"
#include "gpu/session.hpp"

namespace warpgauge::bench {

/// Calls one variant and times it, with the host's share of a call kept out of a GPU's time.
class ArrayCalls {
 public:
  /// Without a stream, the variant is host code, and the wall clock times it.
  ArrayCalls(Session& session, const ArrayVariant& variant, std::optional<cudaStream_t> stream);

  /// One call, which nothing times or waits for.
  void call();
  /// One timed call. On a GPU, `prelude` comes before it.
  Sample call_once(const Prelude& prelude = {}, bool cold = false);

  /// Learns how long the host takes to queue a call, or captures the batch.
  void prepare_samples(Launch launch, bool cold);
  Sample sample();
  /// Whether the GPU had to wait for the host in most samples of a single call. If so, it does in
  /// a batch on a stream too.
  bool is_host_bound() const { return 2 * late_samples_ > samples_; }

  /// What the latest call returned. A graph writes there again whenever it is replayed.
  const Arrays& outputs();

 private:
  void release_outputs();

  Session* session_;
  const ArrayVariant* variant_;
  std::optional<cudaStream_t> stream_;
  Returned returned_;
  std::optional<Arrays> outputs_;
  std::optional<Batch> batch_;
  bool cold_ = false;
  double head_start_seconds_ = 0;
  int samples_ = 0;
  int late_samples_ = 0;
};

}  // namespace warpgauge::bench
