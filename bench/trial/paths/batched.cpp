// The `device` path under every launch mode but `single`: a sample is a batch of calls.
//
// The last call of a batch works on the caller's buffers, which are the ones that get validated.
// With a cold cache, the calls before it rotate over copies of them. Each call then reads from
// memory, and pays for evicting what its predecessors wrote.

#include <algorithm>
#include <random>

#include "trial/paths/buffer_copies.hpp"
#include "trial/paths/path.hpp"

namespace warpgauge::bench {
namespace {

// A cache does not evict in strict order, so a copy must rest for several times its size.
constexpr std::int64_t caches_between_uses = 8;
constexpr std::int64_t most_bytes_for_in_place_copies = std::int64_t{2} << 30;

class BatchedPath final : public Path {
 public:
  explicit BatchedPath(const PathSetup& setup)
      : Path(setup), cold_(setup.session.settings().cold_cache) {
    add_lane();
  }

  void prepare_samples(Launch at_best) override {
    const double seconds = typical_seconds([this] { return single_call(false); });
    if (setup().launch != Launch::automatic) return prepare_batches(setup().launch, seconds);
    if (at_best == Launch::single || needs_no_batch(seconds, variant().host)) return;
    if (!can_restore_between_calls() && !leaves_buffers_alone()) return;
    if (at_best != Launch::graph || !prepare_graph(seconds)) {
      prepare_batches(Launch::stream, seconds);
    }
  }

  void drop_flattered_batch() override {
    if (setup().launch != Launch::automatic || !cold_ || !variant().batch) return;
    if (!cache_effect().flatters_batch()) return;
    variant().batch.reset();
    variant().earlier_call = nullptr;
    variant().launch = Launch::single;
  }

  Sample sample(bool cold) override {
    if (!variant().batch) return time_one_call(cold);
    if (copies_) copies_->fill(copies_for(variant().batch->calls.size()));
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
    return is_copy ? copies_->owner_of(buffer) : Path::owner_of(buffer, view);
  }

 private:
  Sample single_call(bool cold) {
    caller().restore();
    return time_one_call(cold);
  }

  bool is_in_place() const {
    return std::ranges::any_of(setup().problem.buffers, &BufferSpec::is_restored);
  }

  bool is_on_host(std::size_t buffer) const { return caller()[buffer].memory() != Memory::device; }

  /// Whether each call of a batch finds its input as the first one did.
  bool can_restore_between_calls() const {
    for (std::size_t i = 0; i < setup().problem.buffers.size(); ++i) {
      if (setup().problem.buffers[i].is_restored() && (!cold_ || is_on_host(i))) return false;
    }
    return true;
  }

  /// A variant need not overwrite all that it may.
  bool leaves_buffers_alone() {
    single_call(false);
    return caller().hold_starting_values();
  }

  /// Returns false for a call that a graph cannot stand for.
  bool prepare_graph(double seconds) try {
    if (variant().host.waits || options().default_stream || !options().can_be_captured)
      return false;
    // The host may read such a buffer, and a graph would keep the values that it found.
    for (std::size_t i = 0; i < setup().problem.buffers.size(); ++i) {
      if (is_on_host(i)) return false;
    }
    bool leaves_its_stream = false;
    on_capturable_stream([&](cudaStream_t stream) {
      leaves_its_stream = uses_default_stream(plain_call(stream), seconds + variant().host.seconds);
    });
    if (leaves_its_stream) return false;
    prepare_batches(Launch::graph, seconds);
    return variant().batch->calls.is_self_contained();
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
      if (copies_) copies_->fill(copies_for(pair));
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

  /// How many calls move this many times the L2 cache's bytes.
  std::int64_t calls_to_fill(std::int64_t caches) const {
    const std::int64_t bytes = copy_bytes(setup().problem, caller()) + setup().returned_bytes;
    return caches * setup().session.gpu().l2_bytes / bytes;
  }

  int copies_wanted() const {
    const std::int64_t room =
        std::min(most_bytes_for_in_place_copies, setup().session.inventory().free_device_bytes / 4);
    // A call in place spoils its input, so no copy can serve twice in a batch.
    const std::int64_t wanted =
        is_in_place() ? std::max<std::int64_t>(2, room / copy_bytes(setup().problem, caller()))
                      : calls_to_fill(caches_between_uses);
    return static_cast<int>(std::min<std::int64_t>(wanted, 2 * most_calls(setup().launch)));
  }

  int copies_for(BatchSize size) const {
    return copies_ ? std::min(copies_->count(), size.lead_in + size.timed - 1) : 0;
  }

  BatchSize size_for(int timed) const {
    if (!cold_) return {.lead_in = 2, .timed = timed};
    // Twice the cache's size fills it with the calls' own writes.
    const auto lead_in = static_cast<int>(std::min<std::int64_t>(calls_to_fill(2) + 1, timed));
    if (!is_in_place()) return {lead_in, timed};
    const int fitting_lead_in = std::min(lead_in, copies_->count() / 2);
    return {fitting_lead_in, std::min(timed, copies_->count() + 1 - fitting_lead_in)};
  }

  /// The calls of a batch. An allocator would give each the memory of the last one's outputs, which
  /// is still in the cache. So several times its size in outputs is held.
  Batch::QueueCall rotating(BatchSize size, std::optional<int> kept_call = {}) {
    const int last = size.lead_in + size.timed - 1;
    const int copies = copies_for(size);
    const std::int64_t held_bytes =
        cold_ ? caches_between_uses * setup().session.gpu().l2_bytes : 0;
    const std::int64_t held_calls = held_bytes / std::max<std::int64_t>(setup().returned_bytes, 1);
    return [=, this, held = std::deque<std::shared_ptr<Returned>>()](int number) mutable {
      if (number > 0 && variant().returned) held.push_back(variant().returned);
      if (std::ssize(held) > held_calls) held.pop_front();
      call_on(number != last && copies > 0 ? copies_->views(number % copies) : caller().views());
      if (number == kept_call) variant().earlier_call = variant().returned;
      if (number == last) held.clear();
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
    if (cold_ && !copies_) {
      copies_.emplace(setup().session.memory(), setup().problem, caller(), copies_wanted());
    }
    const BatchSize size = size_for(calls_to_time(launch, seconds, variant().host));
    if (setup().framework != nullptr) introduce(copies_for(size));
    variant().batch = prepare_batch(launch, size, rotating(size, call_to_keep(size)));
    variant().launch = launch;
    if (can_restore_between_calls() || leaves_buffers_alone()) return;
    variant().lone_call = prepare_batch(launch, {}, rotating({}));
  }

  /// A function's first call on other arrays does work that no batch may hold: they are made, and
  /// it may compile or build descriptors for them.
  void introduce(int copies) {
    if (copies == 0) return;
    caller().restore();
    copies_->fill(copies);
    for (int copy = 0; copy < copies; ++copy) call_on(copies_->views(copy));
    drain_device();
  }

  bool cold_;
  std::optional<BufferCopies> copies_;  // made for the first variant that takes a cold batch
};

}  // namespace

std::unique_ptr<Path> make_batched_path(const PathSetup& setup) {
  return std::make_unique<BatchedPath>(setup);
}

}  // namespace warpgauge::bench
