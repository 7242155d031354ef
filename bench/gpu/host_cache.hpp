#pragma once

#include <cstddef>
#include <span>

namespace warpgauge::bench {

/// Takes these bytes out of the caches of every core. Their values stay.
void evict_from_host_caches(std::span<const std::byte> bytes);

}  // namespace warpgauge::bench
