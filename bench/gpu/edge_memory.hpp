#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace warpgauge::bench {

/// The end of a buffer that touches unmapped addresses, so that even a read beyond it faults.
enum class Edge { none, start, end };

/// Device memory with that edge. A GPU without virtual memory management is Unsupported.
std::shared_ptr<std::byte> allocate_at_edge(int device, std::int64_t bytes, Edge edge);

}  // namespace warpgauge::bench
