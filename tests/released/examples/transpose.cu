// A two-dimensional workload in half precision. `verify` sweeps both of its sizes, and errors show
// as (row, column).

#include <cuda_fp16.h>
#include <warpgauge/workload.hpp>

using namespace warpgauge;

struct Transpose {
  struct Params {
    std::int64_t rows = 2048;
    std::int64_t columns = 2048;
  };
  template <class Space>
  struct Io {
    View<const __half, Space> in;
    View<__half, Space> out;
  };

  static void parameters(Params& params, Parameters& declare) {
    declare.size("rows", params.rows, "of the input").between(0, 1 << 20);
    declare.size("columns", params.columns, "of the input").between(0, 1 << 20);
  }
  static std::int64_t items(const Params& params) { return params.rows * params.columns; }
  static void buffers(auto& io, const Params& params, auto&& declare) {
    declare("in", io.in, matrix(params.rows, params.columns));
    declare("out", io.out, matrix(params.columns, params.rows));
  }
  static void generate(const Io<Host>& io, const Params& /*params*/, Random& random) {
    random.uniform(io.in, -100, 100);
  }
  // With no check(), outputs must match this bit for bit.
  static void reference(const Io<Host>& io, const Params& params) {
    parallel_for(io.out.size(), [&](std::int64_t i) {
      io.out[i] = io.in[i % params.rows * params.columns + i / params.rows];
    });
  }
};

constexpr int side = 32;

__global__ void each_element(Transpose::Io<Device> io, Transpose::Params size) {
  const std::int64_t i = thread_item();
  if (i < io.in.size()) io.out[i % size.columns * size.rows + i / size.columns] = io.in[i];
}

__global__ void through_tiles(Transpose::Io<Device> io, Transpose::Params size) {
  __shared__ __half tile[side][side + 2];  // the padding spreads a column over the banks
  const std::int64_t top = blockIdx.y * side;
  const std::int64_t left = blockIdx.x * side;
  const unsigned x = threadIdx.x;
  for (unsigned y = threadIdx.y; y < side; y += blockDim.y) {
    if (top + y < size.rows && left + x < size.columns) {
      tile[y][x] = io.in[(top + y) * size.columns + left + x];
    }
  }
  __syncthreads();
  for (unsigned y = threadIdx.y; y < side; y += blockDim.y) {
    if (left + y < size.columns && top + x < size.rows) {
      io.out[(left + y) * size.rows + top + x] = tile[x][y];
    }
  }
}

void scattered(Transpose::Io<Device> io, const Transpose::Params& size, Context<Device>& context) {
  launch(each_element, thread_per_item(io.in.size()), context, io, size);
}

void tiled(Transpose::Io<Device> io, const Transpose::Params& size, Context<Device>& context) {
  const dim3 tiles(blocks_for(size.columns, side), blocks_for(size.rows, side));
  launch(through_tiles, {tiles, dim3(side, 8)}, context, io, size);
}

const Workload<Transpose> transpose{"transpose", "a matrix of halves, transposed"};
const Variant<Transpose> scattered_variant{"scattered", scattered};
const Variant<Transpose> tiled_variant{"tiled", tiled};
