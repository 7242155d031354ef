#include "trial/paths/rotation.hpp"

#include <algorithm>

namespace warpgauge::bench {
namespace {

// A cache does not evict in strict order, so a copy must rest for several times its size.
constexpr std::int64_t caches_between_uses = 8;
constexpr std::int64_t most_bytes_for_in_place_copies = std::int64_t{2} << 30;

}  // namespace

Rotation::Rotation(const PathSetup& setup)
    : setup_(setup), cold_(setup.session.settings().cold_cache) {}

BatchSize Rotation::plan(int timed) {
  if (!cold_) return {.lead_in = 2, .timed = timed};
  if (!copies_) {
    copies_.emplace(setup_.session.memory(), setup_.problem, setup_.caller, copies_wanted());
  }
  // Twice the cache's size fills it with the calls' own writes.
  const auto lead_in = static_cast<int>(std::min<std::int64_t>(calls_to_fill(2) + 1, timed));
  if (!is_in_place()) return {lead_in, timed};
  const int copies = copies_->count();
  const int fitting_lead_in = std::min(lead_in, copies / 2);
  return {fitting_lead_in, std::min(timed, copies + 1 - fitting_lead_in)};
}

int Rotation::copies_for(BatchSize size) const {
  return copies_ ? std::min(copies_->count(), size.calls() - 1) : 0;
}

void Rotation::fill(BatchSize size) const {
  if (copies_) copies_->fill(copies_for(size));
}

RawViews Rotation::views(BatchSize size, int call) const {
  const int copies = copies_for(size);
  const bool takes_copy = copies > 0 && call != size.calls() - 1;
  return takes_copy ? copies_->views(call % copies) : setup_.caller.views();
}

std::shared_ptr<std::byte> Rotation::owner_of(std::size_t buffer) const {
  return copies_->owner_of(buffer);
}

bool Rotation::restores_inputs() const {
  for (std::size_t i = 0; i < setup_.problem.buffers.size(); ++i) {
    const bool has_copies = cold_ && setup_.caller[i].memory() == Memory::device;
    if (setup_.problem.buffers[i].is_restored() && !has_copies) return false;
  }
  return true;
}

std::int64_t Rotation::calls_to_hold() const {
  const std::int64_t bytes = cold_ ? caches_between_uses * setup_.session.gpu().l2_bytes : 0;
  return bytes / std::max<std::int64_t>(setup_.returned_bytes, 1);
}

bool Rotation::is_in_place() const {
  return std::ranges::any_of(setup_.problem.buffers, &BufferSpec::is_restored);
}

/// How many calls move this many times the L2 cache's bytes.
std::int64_t Rotation::calls_to_fill(std::int64_t caches) const {
  const std::int64_t bytes = copy_bytes(setup_.problem, setup_.caller) + setup_.returned_bytes;
  return caches * setup_.session.gpu().l2_bytes / bytes;
}

int Rotation::copies_wanted() const {
  const std::int64_t room =
      std::min(most_bytes_for_in_place_copies, setup_.session.inventory().free_device_bytes / 4);
  // A call in place spoils its input, so no copy can serve twice in a batch.
  const std::int64_t wanted =
      is_in_place() ? std::max<std::int64_t>(2, room / copy_bytes(setup_.problem, setup_.caller))
                    : calls_to_fill(caches_between_uses);
  return static_cast<int>(std::min<std::int64_t>(wanted, 2 * most_calls(setup_.launch)));
}

}  // namespace warpgauge::bench
