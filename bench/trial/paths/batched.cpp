// The `device` path under every launch mode but `single`: a sample is a batch of calls.

#include <random>

#include "trial/paths/path.hpp"
#include "trial/paths/rotation.hpp"

namespace warpgauge::bench {
namespace {

class BatchedPath final : public Path {
 public:
  explicit BatchedPath(const PathSetup& setup) : Path(setup), rotation_(this->setup()) {
    add_lane();
  }

  void prepare_samples(Launch at_best) override {
    const double seconds = typical_seconds([this] { return single_call(false); });
    if (setup().launch != Launch::automatic) return prepare_batches(setup().launch, seconds);
    if (at_best == Launch::single || needs_no_batch(seconds, variant().host)) return;
    if (spoils_next_call()) return;
    if (at_best != Launch::graph || !prepare_graph(seconds)) {
      prepare_batches(Launch::stream, seconds);
    }
  }

  void drop_flattered_batch() override {
    if (setup().launch != Launch::automatic || !variant().batch) return;
    if (!setup().session.settings().cold_cache || !cache_effect().flatters_batch()) return;
    variant().batch.reset();
    variant().earlier_call = nullptr;
    variant().launch = Launch::single;
  }

  Sample sample(bool cold) override {
    if (!variant().batch) return time_one_call(cold);
    rotation_.fill(variant().batch->calls.size());
    Sample sample = time_batch(*variant().batch, cold);
    if (!variant().lone_call) return sample;
    // Each call has worked on its predecessor's output, so one more, alone, gives the answer.
    caller().restore();
    time_batch(*variant().lone_call, false);
    sample.repeats_in_place = true;
    return sample;
  }

  std::shared_ptr<std::byte> owner_of(std::size_t buffer, const RawView& view) const override {
    const bool is_copy = view.data != caller().views()[buffer].data;
    return is_copy ? rotation_.owner_of(buffer) : Path::owner_of(buffer, view);
  }

 private:
  Sample single_call(bool cold) {
    caller().restore();
    return time_one_call(cold);
  }

  /// Whether a call would work on its predecessor's output. It need not overwrite all that it may.
  bool spoils_next_call() {
    if (rotation_.restores_inputs()) return false;
    single_call(false);
    return !caller().hold_starting_values();
  }

  /// Returns false for a call that a graph cannot stand for.
  bool prepare_graph(double seconds) try {
    if (variant().host.waits || options().default_stream || !options().can_be_captured)
      return false;
    // The host may read such a buffer, and a graph would keep the values that it found.
    for (std::size_t i = 0; i < setup().problem.buffers.size(); ++i) {
      if (caller()[i].memory() != Memory::device) return false;
    }
    bool leaves_its_stream = false;
    on_capturable_stream([&](cudaStream_t stream) {
      leaves_its_stream = uses_default_stream(plain_call(stream), seconds + variant().host.seconds);
    });
    if (leaves_its_stream) return false;
    prepare_batches(Launch::graph, seconds);
    if (!variant().batch->calls.counts_on_host()) return variant().batch->calls.is_self_contained();
    // The host has counted these calls, so the GPU must make them, once.
    caller().restore();
    sample(false);
    return false;
  } catch (const Uncapturable&) {
    return false;
  }

  /// Copies do not help with memory that is no argument, such as a module's weights, or with a
  /// small part of a large one.
  CacheEffect cache_effect() {
    const BatchSize pair{.lead_in = 1};
    PreparedBatch primed = prepare_batch(Launch::stream, pair, rotating(pair));
    const auto after_another_call = [&] {
      caller().restore();
      rotation_.fill(pair);
      return time_batch(primed, true);
    };
    const auto in_batch = [this] {
      caller().restore();
      return sample(true);
    };
    return {.cold = typical_seconds([this] { return single_call(true); }),
            .primed = typical_seconds(after_another_call),
            .in_batch = typical_seconds(in_batch)};
  }

  /// The calls of a batch.
  Batch::QueueCall rotating(BatchSize size, std::optional<int> kept_call = {}) {
    return [=, this, held = std::deque<std::shared_ptr<Returned>>()](int number) mutable {
      if (number > 0 && variant().returned) held.push_back(variant().returned);
      if (std::ssize(held) > rotation_.calls_to_hold()) held.pop_front();
      call_on(rotation_.views(size, number));
      if (number == kept_call) variant().earlier_call = variant().returned;
      if (number == size.calls() - 1) held.clear();
    };
  }

  /// One of the timed calls before the last, for `check_earlier_call`.
  std::optional<int> call_to_keep(BatchSize size) const {
    if (setup().launch != Launch::automatic) return std::nullopt;
    std::random_device source;
    return size.lead_in + std::uniform_int_distribution(0, size.timed - 2)(source);
  }

  void prepare_batches(Launch launch, double seconds) {
    variant().batch.reset();
    // This makes a call, which must not come between a capture and its first replay.
    const bool needs_lone_call = spoils_next_call();
    const BatchSize size = rotation_.plan(calls_to_time(launch, seconds, variant().host));
    if (setup().framework != nullptr) introduce_copies(size);
    variant().batch = prepare_batch(launch, size, rotating(size, call_to_keep(size)));
    variant().launch = launch;
    if (needs_lone_call) variant().lone_call = prepare_batch(launch, {}, rotating({}));
  }

  /// A function's first call on other arrays does work that no batch may hold: they are made, and
  /// it may compile or build descriptors for them.
  void introduce_copies(BatchSize size) {
    const int copies = rotation_.copies_for(size);
    if (copies == 0) return;
    caller().restore();
    rotation_.fill(size);
    for (int number = 0; number < copies; ++number) call_on(rotation_.views(size, number));
    drain_device();
  }

  Rotation rotation_;
};

}  // namespace

std::unique_ptr<Path> make_batched_path(const PathSetup& setup) {
  return std::make_unique<BatchedPath>(setup);
}

}  // namespace warpgauge::bench
