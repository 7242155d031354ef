#pragma once

#include <cstdint>

#include <cuda_pipeline_primitives.h>

#include "overlap/geometry.cuh"
#include "overlap/vertex_count.cuh"
#include "warpgauge/kernels/launch.cuh"

namespace warpgauge::overlap {

/// A block's pairs in shared memory, with a row for each thread: a's vertices, b's, and a spare
/// slot. Global memory is read and written in order, and only this class turns that order into
/// rows.
template <class Size, int Threads>
class PairTile {
 public:
  static Grid grid(std::int64_t pairs, Size size) {
    return {blocks_for(pairs, Threads), Threads, Threads * pitch(size) * sizeof(Vertex)};
  }

  __device__ PairTile(Vertex* shared, std::int64_t pairs, Size size)
      : rows_(shared),
        first_(std::int64_t{blockIdx.x} * Threads),
        pairs_(static_cast<int>(min(pairs - first_, std::int64_t{Threads}))),
        size_(size) {}

  __device__ bool has_row() const { return static_cast<int>(threadIdx.x) < pairs_; }
  __device__ Vertex* row() const { return rows_ + threadIdx.x * pitch(size_); }

  /// Fills the rows, and ends with a barrier. The copies are asynchronous, so all are in flight at
  /// once and none takes a register.
  __device__ void load(const Vertex* a, const Vertex* b) const {
    const int vertices = size_.get();
    for_each_element<1>(
        [&](const Vertex* from_a, const Vertex* from_b, Vertex* slot) {
          __pipeline_memcpy_async(slot, from_a, sizeof(Vertex));
          __pipeline_memcpy_async(slot + vertices, from_b, sizeof(Vertex));
        },
        a, b);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
  }

  /// Starts with a barrier, and writes out whole rows.
  __device__ void store(Vertex* rows) const {
    __syncthreads();
    for_each_element<2>([](Vertex* to, const Vertex* slot) { *to = *slot; }, rows);
  }

 private:
  /// A row's length is odd, so that the same slot of a warp's rows lies in different banks.
  __host__ __device__ static int pitch(Size size) { return 2 * size.get() + 1; }

  /// Visits the tile's part of arrays that have `Polygons` polygons for each pair, neighbouring
  /// threads side by side. `visit` gets a pointer into each array, and then the slot.
  template <int Polygons, class Visit, class... Element>
  __device__ void for_each_element(const Visit& visit, Element*... arrays) const {
    const int width = Polygons * size_.get();
    ((arrays += first_ * width + threadIdx.x), ...);
    unsigned element = threadIdx.x;
    // Within a group, nothing is tested, and the arrays' offsets are constants.
    const auto visit_group = [&](int count) {
#pragma unroll
      for (int i = 0; i < count; ++i) {
        const unsigned row = size_.polygons_in(element / Polygons);
        visit(arrays..., rows_ + element + row * (pitch(size_) - width));
        ((arrays += Threads), ...);
        element += Threads;
      }
    };
    const unsigned elements = pairs_ * width;
    // NOLINTBEGIN(bugprone-infinite-loop): visit_group advances `element`.
    if constexpr (Size::is_known) {
      if (pairs_ == Threads) return visit_group(Polygons * Size::most);
    } else {
#pragma unroll 1
      while (element + 3 * Threads < elements) visit_group(4);
    }
#pragma unroll 1
    while (element < elements) visit_group(1);
    // NOLINTEND(bugprone-infinite-loop)
  }

  Vertex* rows_;
  std::int64_t first_;
  int pairs_;
  Size size_;
};

}  // namespace warpgauge::overlap
