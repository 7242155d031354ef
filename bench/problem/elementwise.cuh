#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <vector>

#include <cub/block/block_reduce.cuh>

#include "gpu/memory_system.hpp"
#include "warpgauge/core/parallel.hpp"

// Loops that run where their data lives: in a kernel for device memory, and otherwise on all cores.
// The body is the same code either way. Each loop is over when it returns.

namespace warpgauge::bench {
namespace elementwise {

constexpr int threads = 256;
constexpr int most_blocks = 1024;
constexpr std::int64_t part_length = 1 << 14;  // on the host

inline int blocks_for(std::int64_t count) {
  return static_cast<int>(std::min<std::int64_t>(ceil_div(count, threads), most_blocks));
}

template <class Body>
__global__ void visit_each(std::int64_t count, Body body) {
  const std::int64_t step = std::int64_t{gridDim.x} * threads;
  for (std::int64_t i = blockIdx.x * threads + threadIdx.x; i < count; i += step) body(i);
}

struct Add {
  template <class Sum>
  __device__ Sum operator()(Sum sum, const Sum& more) const {
    sum += more;
    return sum;
  }
};

template <class Sum, class Term>
__global__ void __launch_bounds__(threads)
    sum_each_block(std::int64_t count, Term term, Sum* sums) {
  Sum sum{};
  const std::int64_t step = std::int64_t{gridDim.x} * threads;
  for (std::int64_t i = blockIdx.x * threads + threadIdx.x; i < count; i += step) sum += term(i);
  sum = cub::BlockReduce<Sum, threads>().Reduce(sum, Add{});
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

inline void finish_kernel() {
  check(cudaGetLastError(), "launching a check");
  MemorySystem::settle(Memory::device);
}

template <class Sum, class Term>
std::vector<Sum> parts_on_gpu(std::int64_t count, const Term& term) {
  std::vector<Sum> parts(blocks_for(count));
  const auto bytes = static_cast<std::int64_t>(parts.size() * sizeof(Sum));
  const std::shared_ptr<std::byte> sums = allocate_device(bytes);
  sum_each_block<<<blocks_for(count), threads>>>(count, term, reinterpret_cast<Sum*>(sums.get()));
  finish_kernel();
  copy_between(Memory::pageable, Memory::device,
               {reinterpret_cast<std::byte*>(parts.data()), sums.get(), bytes});
  return parts;
}

/// The parts are fixed, so that a sum does not depend on the number of cores.
template <class Sum, class Term>
std::vector<Sum> parts_on_host(std::int64_t count, const Term& term) {
  std::vector<Sum> parts(ceil_div(count, part_length));
  const auto add_up = [&](std::int64_t part) {
    Sum sum{};
    const std::int64_t end = std::min(count, (part + 1) * part_length);
    for (std::int64_t i = part * part_length; i < end; ++i) sum += term(i);
    parts[part] = sum;
  };
  parallel_for(std::ssize(parts), add_up, 1);
  return parts;
}

}  // namespace elementwise

template <class Body>
void for_each_index(Memory memory, std::int64_t count, const Body& body) {
  if (memory != Memory::device || count <= 0) return parallel_for(count, body);
  elementwise::visit_each<<<elementwise::blocks_for(count), elementwise::threads>>>(count, body);
  elementwise::finish_kernel();
}

/// Adds each `term(i)` to a `Sum` with +=, in no particular order.
template <class Sum, class Term>
Sum sum_over(Memory memory, std::int64_t count, const Term& term) {
  Sum sum{};
  if (count <= 0) return sum;
  for (const Sum& part : memory == Memory::device ? elementwise::parts_on_gpu<Sum>(count, term)
                                                  : elementwise::parts_on_host<Sum>(count, term)) {
    sum += part;
  }
  return sum;
}

template <class Test>
bool any_index(Memory memory, std::int64_t count, const Test& test) {
  if (memory == Memory::device) {
    // A short look at the start usually settles it.
    constexpr std::int64_t start = 1 << 12;
    return sum_over<std::int64_t>(memory, std::min(start, count), test) > 0 ||
           (count > start && sum_over<std::int64_t>(memory, count, test) > 0);
  }
  std::atomic<bool> is_found = false;
  const auto search = [&](std::int64_t part) {
    const std::int64_t end = std::min(count, (part + 1) * elementwise::part_length);
    for (std::int64_t i = part * elementwise::part_length; i < end && !is_found; ++i) {
      if (test(i)) is_found = true;
    }
  };
  parallel_for(ceil_div(count, elementwise::part_length), search, 1);
  return is_found;
}

}  // namespace warpgauge::bench
