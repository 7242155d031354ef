// The `device` path under `--launch stream` and `--launch graph`: a sample is a batch of calls.
//
// The last call of a batch works on the caller's buffers, which are the ones that get validated.
// With a cold cache, the calls before it rotate over copies of them. Each call then reads from
// memory, and pays for evicting what its predecessors wrote.

#include <algorithm>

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
      : Path(setup),
        in_place_(std::ranges::any_of(setup.problem.buffers, &BufferSpec::is_restored)),
        cold_(setup.session.settings().cold_cache),
        copies_(setup.session.memory(), setup.problem, caller(), copies_wanted()) {
    add_lane();
  }

  Sample sample(bool cold) override {
    if (!variant().batch) prepare_batches();
    const BatchSize size = variant().batch->calls.size();
    const int copies_used = std::min(copies_.count(), size.lead_in + size.timed - 1);
    for (const Role role : {Role::in_out, Role::scratch}) copies_.fill(role, copies_used);
    Sample sample = time_batch(*variant().batch, cold);
    if (!variant().lone_call) return sample;
    // Each call has worked on its predecessor's output, so one more, alone, gives the answer.
    caller().restore();
    time_batch(*variant().lone_call, false);
    sample.repeats_in_place = true;
    return sample;
  }

 private:
  /// How many copies hold this many times the L2 cache's bytes.
  std::int64_t copies_in(std::int64_t caches) const {
    return caches * setup().session.gpu().l2_bytes / copy_bytes(setup().problem);
  }

  int copies_wanted() const {
    if (!cold_) return 0;
    const std::int64_t room =
        std::min(most_bytes_for_in_place_copies, setup().session.inventory().free_device_bytes / 4);
    // A call in place spoils its input, so no copy can serve twice in a batch.
    const std::int64_t wanted = in_place_
                                    ? std::max<std::int64_t>(2, room / copy_bytes(setup().problem))
                                    : copies_in(caches_between_uses);
    return static_cast<int>(std::min<std::int64_t>(wanted, 2 * most_calls(setup().launch)));
  }

  BatchSize choose_size() {
    const int timed = calls_to_time(setup().launch, [this] {
      const Sample sample = time_one_call(false);
      caller().restore();
      return sample;
    });
    if (!cold_) return {.lead_in = 2, .timed = timed};
    // Twice the cache's size fills it with the calls' own writes.
    const auto lead_in = static_cast<int>(std::min<std::int64_t>(copies_in(2) + 1, timed));
    if (!in_place_) return {lead_in, timed};
    const int fitting_lead_in = std::min(lead_in, copies_.count() / 2);
    return {fitting_lead_in, std::min(timed, copies_.count() + 1 - fitting_lead_in)};
  }

  /// A variant need not overwrite all that it may.
  bool leaves_buffers_alone() {
    time_one_call(false);
    const bool is_unchanged = caller().hold_starting_values();
    caller().restore();
    return is_unchanged;
  }

  void prepare_batches() {
    const BatchSize size = choose_size();
    copies_.fill(Role::input, copies_.count());
    const auto queue_call = [this, last = size.lead_in + size.timed - 1](int number) {
      const bool on_copy = number != last && copies_.count() > 0;
      call_on(on_copy ? copies_.views(number % copies_.count()) : caller().views());
    };
    variant().batch = prepare_batch(setup().launch, size, queue_call);
    if (!in_place_ || cold_ || leaves_buffers_alone()) return;
    variant().lone_call =
        prepare_batch(setup().launch, {}, [this](int /*number*/) { call_on(caller().views()); });
  }

  bool in_place_;
  bool cold_;
  BufferCopies copies_;
};

}  // namespace

std::unique_ptr<Path> make_batched_path(const PathSetup& setup) {
  return std::make_unique<BatchedPath>(setup);
}

}  // namespace warpgauge::bench
