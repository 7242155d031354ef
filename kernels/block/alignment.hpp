#pragma once

#include <cstdint>

namespace warpgauge::block {

/// Whether loads and stores of a `Wide` may start at `first`. A view promises only its element's
/// alignment.
template <class Wide>
bool is_aligned_for(const void* first) {
  return reinterpret_cast<std::uintptr_t>(first) % alignof(Wide) == 0;
}

}  // namespace warpgauge::block
