// Softmax along each row of a matrix, in three element types, with a block size to tune:
//   warpgauge try softmax.cu --path device --tune block

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <warpgauge/workload.hpp>

using namespace warpgauge;

template <class T>
struct Softmax {
  struct Params {
    std::int64_t rows = 4096;
    std::int64_t columns = 1024;
  };
  template <class Space>
  struct Io {
    View<const T, Space> x;
    View<T, Space> y;
  };

  static void parameters(Params& params, Parameters& declare) {
    declare.size("rows", params.rows, "independent rows");
    declare.size("columns", params.columns, "elements in a row");
  }
  static std::int64_t items(const Params& params) { return params.rows; }
  static void buffers(auto& io, const Params& params, auto&& declare) {
    declare("x", io.x, matrix(params.rows, params.columns).by_rows());
    declare("y", io.y, matrix(params.rows, params.columns).by_rows());
  }
  static void generate(const Io<Host>& io, const Params& /*params*/, Random& random) {
    random.uniform(io.x, -4, 4);
  }

  template <class Real>
  static void reference(const Io<Host>& io, const Params& params) {
    const auto one_row = [&](std::int64_t row) {
      const auto x = io.x.subview(row * params.columns, params.columns);
      const auto y = io.y.subview(row * params.columns, params.columns);
      Real top = -INFINITY;
      for (const T value : x) {
        top = std::max(top, Real(value));
      }
      Real sum = 0;
      for (const T value : x) {
        sum += std::exp(Real(value) - top);
      }
      for (std::int64_t i = 0; i < x.size(); ++i) {
        y[i] = T(std::exp(Real(x[i]) - top) / sum);
      }
    };
    parallel_for(params.rows, one_row, /*grain=*/16);
  }
};

/// Gives every thread the combination of all the block's values. The block must be whole warps.
template <class Combine>
__device__ float across_block(float value, Combine combine) {
  __shared__ float of_warp[32];
  for (int distance = 16; distance > 0; distance /= 2) {
    value = combine(value, __shfl_xor_sync(0xffffffff, value, distance));
  }
  __syncthreads();  // An earlier call may still be reading `of_warp`.
  if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = value;
  __syncthreads();
  value = of_warp[0];
  for (unsigned warp = 1; warp < blockDim.x / 32; ++warp) {
    value = combine(value, of_warp[warp]);
  }
  return value;
}

template <class T>
__global__ void softmax_rows(const T* x, T* y, std::int64_t columns) {
  x += blockIdx.x * columns;
  y += blockIdx.x * columns;
  float top = -INFINITY;
  for (std::int64_t i = threadIdx.x; i < columns; i += blockDim.x) {
    top = fmaxf(top, float(x[i]));
  }
  top = across_block(top, [](float a, float b) { return fmaxf(a, b); });
  float sum = 0;
  for (std::int64_t i = threadIdx.x; i < columns; i += blockDim.x) {
    sum += expf(float(x[i]) - top);
  }
  sum = across_block(sum, [](float a, float b) { return a + b; });
  for (std::int64_t i = threadIdx.x; i < columns; i += blockDim.x) {
    y[i] = T(expf(float(x[i]) - top) / sum);
  }
}

// A generic lambda serves every element type.
const auto block_per_row = [](auto io, const auto& params, Context<Device>& context) {
  using T = typename decltype(io.y)::Element;
  const auto block = static_cast<unsigned>(context.tunable("block", 256));
  context.require(block > 0 && block % 32 == 0, "block must be whole warps");
  launch(softmax_rows<T>, {blocks_for(context.count(), 1), block}, context, io.x.data(),
         io.y.data(), params.columns);
};

using Softmaxes = ForTypes<Softmax, float, __half, __nv_bfloat16>;
const Workload<Softmaxes> workload{"softmax", "the softmax of each row"};
const Variant<Softmaxes> variant{
    "block-per-row", block_per_row, {.tunables = {{"block", {32, 64, 128, 256, 512, 1024}}}}};
