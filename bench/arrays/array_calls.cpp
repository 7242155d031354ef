#include "arrays/array_calls.hpp"

#include <algorithm>

#include "warpgauge/bench/stopwatch.hpp"

namespace warpgauge::bench {

ArrayCalls::ArrayCalls(Session& session, const ArrayVariant& variant,
                       std::optional<cudaStream_t> stream)
    : session_(&session), variant_(&variant), stream_(stream) {}

void ArrayCalls::release_outputs() {
  outputs_.reset();
  returned_ = nullptr;
}

/// Since the last outputs go first, an allocator that caches gives every call the same memory. So a
/// call finds the poison that was left there, and a capture needs no new memory from the driver.
void ArrayCalls::call() {
  release_outputs();
  returned_ = variant_->call();
}

Sample ArrayCalls::call_once(const Prelude& prelude, bool cold) {
  if (stream_) return session_->timer().time(*stream_, cold, [this] { call(); }, prelude);
  release_outputs();  // Freeing them is no part of the time.
  const Stopwatch watch;
  call();
  return {.seconds = watch.seconds()};
}

void ArrayCalls::prepare_samples(Launch launch, bool cold) {
  if (!stream_) return;
  cold_ = cold;
  const auto queueing = [this] { return call_once().queueing_seconds; };
  const double least_queueing = std::min({queueing(), queueing(), queueing()});
  head_start_seconds_ = std::min(200e-6 + 3 * least_queueing, longest_head_start_seconds);
  if (launch == Launch::single) return;

  const BatchSize size{.lead_in = 2, .timed = calls_to_time(launch, [this] { return sample(); })};
  if (launch == Launch::graph) late_samples_ = 0;  // The host has no part in a replay.
  batch_.emplace(session_->timer(), *stream_, launch, size, [this](int /*number*/) { call(); });
}

Sample ArrayCalls::sample() {
  if (batch_) return batch_->time(false);
  const Sample sample = call_once({.head_start_seconds = head_start_seconds_}, cold_);
  ++samples_;
  if (sample.queueing_seconds > head_start_seconds_) ++late_samples_;
  return sample;
}

const Arrays& ArrayCalls::outputs() {
  if (!outputs_) outputs_ = returned_();
  const auto is_on_gpu = [](const Array& array) { return array.memory == Memory::device; };
  if (!stream_ && std::ranges::any_of(*outputs_, is_on_gpu)) {
    throw std::runtime_error(
        "it returned an array on the GPU, but its inputs are on the host, so the wall clock would "
        "miss work that is still queued. Put the inputs on the GPU, or bring the output back");
  }
  return *outputs_;
}

}  // namespace warpgauge::bench
