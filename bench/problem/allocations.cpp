#include "problem/allocations.hpp"

#include <fmt/format.h>

#include "gpu/gpu_timer.hpp"

namespace warpgauge::bench {
namespace {

// A block that the variant has freed is kept until its bands have been looked at.
constexpr std::int64_t most_bytes_to_keep = 256 << 20;

// A loop that makes many small arrays could not afford wide bands for all of them.
constexpr std::int64_t blocks_with_wide_bands = 1000;
constexpr std::int64_t narrow_band_bytes = 256;

}  // namespace

void Allocations::start_call(unsigned char poison) {
  const std::scoped_lock lock(mutex_);
  poison_ = poison;
  made_ = 0;
}

std::shared_ptr<std::byte> Allocations::allocate(Memory memory, std::int64_t bytes,
                                                 std::int64_t element_bytes) {
  const std::scoped_lock lock(mutex_);
  if (bytes_since_release_ > most_bytes_to_keep) check_and_release();
  GuardedBuffer::Layout layout;
  if (++made_ > blocks_with_wide_bands) layout.band_bytes = narrow_band_bytes;
  bytes_since_release_ += bytes + 2 * layout.band_bytes;

  if (memory == Memory::device && !fills_) fills_.emplace();
  cudaStream_t stream = memory == Memory::device ? fills_->get() : nullptr;
  const GuardedBuffer buffer(*system_, memory, bytes, layout, stream);
  buffer.poison(poison_, stream);
  if (memory == Memory::device) fills_->synchronize();
  blocks_.push_back({buffer, element_bytes});
  return buffer.share();
}

void Allocations::check_and_release() {
  if (overrun_) return;
  if (fills_) drain_device();
  std::vector<Guarded> all;
  for (const auto& [buffer, element_bytes] : blocks_) {
    const char* unit = element_bytes > 1 ? "" : " (bytes)";
    all.push_back({&buffer, fmt::format("an array that it allocated{}", unit), element_bytes});
  }
  overrun_ = first_overrun(*system_, all);
  std::erase_if(blocks_, [](const Block& block) { return !block.buffer.is_shared(); });
  bytes_since_release_ = 0;
}

std::optional<std::string> Allocations::overrun() {
  const std::scoped_lock lock(mutex_);
  check_and_release();
  return overrun_;
}

}  // namespace warpgauge::bench
