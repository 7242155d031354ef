#include "gpu/guarded_buffer.hpp"

#include <algorithm>
#include <atomic>
#include <iterator>

#include <fmt/format.h>

namespace warpgauge::bench {
namespace {

// Neighbouring buffers differ, or a copy that overran both would carry one band into the other
// unseen. As floats and integers all of these are large and negative.
unsigned char next_pattern() {
  static std::atomic<unsigned> made = 0;
  return static_cast<unsigned char>(0xd0 + made++ % 41);
}

bool has_band_at(Edge side, const MemorySystem& system, Memory memory) {
  return !system.exact() && system.edge(memory) != side;
}

std::shared_ptr<std::byte> allocate_block(MemorySystem& system, Memory memory, std::int64_t bytes) {
  const Edge edge = system.edge(memory);
  if (edge == Edge::none) return system.allocate(memory, bytes);
  return allocate_at_edge(system.device(), bytes, edge);
}

std::optional<std::string> damage(MemorySystem& system, const Guarded& guarded, const Band& band) {
  if (band.bytes == 0) return std::nullopt;
  std::vector<std::byte> found(band.bytes);
  system.read(guarded.buffer->memory(), {found.data(), band.data, band.bytes});
  if (std::ranges::count(found, band.pattern) == band.bytes) return std::nullopt;

  const std::int64_t start = band.data - guarded.buffer->data();
  const auto element_at = [&](std::int64_t byte) {
    return byte < 0 ? -ceil_div(-byte, guarded.element_bytes) : byte / guarded.element_bytes;
  };
  const auto changed = [&](std::byte value) { return value != band.pattern; };
  const auto first = std::ranges::find_if(found, changed) - found.begin();
  const auto last = found.rend() - std::find_if(found.rbegin(), found.rend(), changed) - 1;
  return fmt::format("{}: written out of bounds, {}, at elements {}..{} of {}", guarded.name,
                     start < 0 ? "before its start" : "past its end", element_at(start + first),
                     element_at(start + last), element_at(guarded.buffer->bytes()));
}

}  // namespace

GuardedBuffer::GuardedBuffer(MemorySystem& system, Memory memory, std::int64_t bytes,
                             const Layout& layout, cudaStream_t stream)
    : system_(&system),
      memory_(memory),
      bytes_(bytes),
      before_(layout.shift + (has_band_at(Edge::start, system, memory) ? layout.band_bytes : 0)),
      after_(has_band_at(Edge::end, system, memory) ? layout.band_bytes : 0),
      pattern_(next_pattern()),
      block_(allocate_block(system, memory, before_ + bytes + after_)) {
  if (system.exact()) return;
  MemorySystem::queue_fill(memory, block_.get(), before_, pattern_, stream);
  MemorySystem::queue_fill(memory, data() + bytes, after_, pattern_, stream);
}

void GuardedBuffer::poison(unsigned char value, cudaStream_t stream) const {
  if (!system_->exact()) MemorySystem::queue_fill(memory_, data(), bytes_, value, stream);
}

std::array<Band, 2> GuardedBuffer::bands() const {
  return {{{data() + bytes_, after_, std::byte{pattern_}},
           {block_.get(), before_, std::byte{pattern_}}}};
}

std::optional<std::string> first_overrun(MemorySystem& system,
                                         const std::vector<Guarded>& buffers) {
  if (system.exact()) return std::nullopt;
  // One kernel clears all the device's bands at once; fetching each would take most of `verify`.
  std::vector<Band> on_device;
  for (const Guarded& each : buffers) {
    if (each.buffer->memory() != Memory::device) continue;
    std::ranges::copy(each.buffer->bands(), std::back_inserter(on_device));
  }
  const bool device_is_clear =
      on_device.empty() || (!system.instrumented() && system.intact(on_device));
  for (const Guarded& each : buffers) {
    if (device_is_clear && each.buffer->memory() == Memory::device) continue;
    for (const Band& band : each.buffer->bands()) {
      if (auto found = damage(system, each, band)) return found;
    }
  }
  return std::nullopt;
}

}  // namespace warpgauge::bench
