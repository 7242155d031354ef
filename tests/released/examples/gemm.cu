// C = A B in float32, for row-major matrices: a naive kernel, a tiled one, and cuBLAS.
//   warpgauge try gemm.cu --param m=4096 --param n=4096 --param k=4096 -- -lcublas
// Where cuBLAS is not installed, leave out -lcublas. That variant is then skipped.

#include <warpgauge/workload.hpp>
#if __has_include(<cublas_v2.h>)
#include <cublas_v2.h>
#endif

using namespace warpgauge;

/// One thread for each element of C, which adds up its products in `Real`.
template <class Real>
__global__ void multiply_naively(const float* a, const float* b, View<float, Device> c,
                                 std::int64_t n, std::int64_t k) {
  const std::int64_t i = thread_item();
  if (i >= c.size()) return;
  const float* row = a + i / n * k;
  const float* column = b + i % n;
  Real sum = 0;
  for (std::int64_t step = 0; step < k; ++step) {
    sum += Real(row[step]) * Real(column[step * n]);
  }
  c[i] = float(sum);
}

struct Gemm {
  struct Params {
    std::int64_t m = 1024;
    std::int64_t n = 1024;
    std::int64_t k = 1024;
  };
  template <class Space>
  struct Io {
    View<const float, Space> a, b;
    View<float, Space> c;
  };

  static void parameters(Params& params, Parameters& declare) {
    declare.size("m", params.m, "rows of A and C").between(0, 1 << 20);
    declare.size("n", params.n, "columns of B and C").between(0, 1 << 20);
    declare.size("k", params.k, "columns of A and rows of B").between(0, 1 << 20);
  }
  static std::int64_t items(const Params& params) { return params.m; }
  static void buffers(auto& io, const Params& params, auto&& declare) {
    declare("a", io.a, matrix(params.m, params.k).by_rows());
    declare("b", io.b, matrix(params.k, params.n));
    declare("c", io.c, matrix(params.m, params.n).by_rows());
  }
  static double flops(const Params& params) { return 2.0 * params.m * params.n * params.k; }

  template <class Real>
  static void reference(const Io<Host>& io, const Params& params) {
    const auto one_row = [&](std::int64_t row) {
      std::vector<Real> sums(params.n);
      for (std::int64_t step = 0; step < params.k; ++step) {
        const Real factor = io.a[row * params.k + step];
        for (std::int64_t column = 0; column < params.n; ++column) {
          sums[column] += factor * io.b[step * params.n + column];
        }
      }
      std::ranges::copy(sums, io.c.begin() + row * params.n);
    };
    parallel_for(params.m, one_row, /*grain=*/8);
  }

  // Large problems would keep a CPU for minutes. The harness holds this to `reference` first.
  template <class Real>
  static void gpu_reference(const Io<Device>& io, const Params& params, Context<Device>& context) {
    launch(multiply_naively<Real>, thread_per_item(io.c.size()), context, io.a.data(), io.b.data(),
           io.c, params.n, params.k);
  }
};

void naive(Gemm::Io<Device> io, const Gemm::Params& params, Context<Device>& context) {
  Gemm::gpu_reference<float>(io, params, context);
}

constexpr int side = 16;  // A block has side x side threads.
constexpr int each = 4;   // A thread keeps each x each elements of C in registers.
constexpr int tile = side * each;

__global__ void multiply_tiles(Gemm::Io<Device> io, Gemm::Params size) {
  __shared__ float a[tile][side];
  __shared__ float b[side][tile];
  const unsigned x = threadIdx.x;
  const unsigned y = threadIdx.y;
  const std::int64_t top = blockIdx.y * tile + y;
  const std::int64_t left = blockIdx.x * tile + x;
  float sums[each][each] = {};
  for (std::int64_t start = 0; start < size.k; start += side) {
    for (int i = 0; i < each; ++i) {
      const std::int64_t row = top + i * side;
      const std::int64_t column = left + i * side;
      const bool in_a = row < size.m && start + x < size.k;
      const bool in_b = start + y < size.k && column < size.n;
      a[y + i * side][x] = in_a ? io.a[row * size.k + start + x] : 0;
      b[y][x + i * side] = in_b ? io.b[(start + y) * size.n + column] : 0;
    }
    __syncthreads();
    for (int step = 0; step < side; ++step) {
      for (int i = 0; i < each; ++i) {
        for (int j = 0; j < each; ++j) {
          sums[i][j] += a[y + i * side][step] * b[step][x + j * side];
        }
      }
    }
    __syncthreads();
  }
  for (int i = 0; i < each; ++i) {
    for (int j = 0; j < each; ++j) {
      const std::int64_t row = top + i * side;
      const std::int64_t column = left + j * side;
      if (row < size.m && column < size.n) io.c[row * size.n + column] = sums[i][j];
    }
  }
}

void tiled(Gemm::Io<Device> io, const Gemm::Params& params, Context<Device>& context) {
  const Gemm::Params chunk{context.count(), params.n, params.k};
  const dim3 tiles(blocks_for(chunk.n, tile), blocks_for(chunk.m, tile));
  launch(multiply_tiles, {tiles, dim3(side, side)}, context, io, chunk);
}

#if __has_include(<cublas_v2.h>)
void check_blas(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error(cublasGetStatusString(status));
}

void with_cublas(Gemm::Io<Device> io, const Gemm::Params& params, Context<Device>& context) {
  // The handle is made on the first call and destroyed after the last, outside the timing.
  const auto& handle = context.state([&] {
    cublasHandle_t created = nullptr;
    check_blas(cublasCreate(&created));
    std::shared_ptr<cublasContext> owned(created, cublasDestroy);
    check_blas(cublasSetStream(created, context.stream()));
    return owned;
  });
  if (io.c.empty() || params.k == 0) {
    clear(io.c, context);
    return;
  }
  const auto m = static_cast<int>(context.count());
  const auto n = static_cast<int>(params.n);
  const auto k = static_cast<int>(params.k);
  const float one = 1;
  const float zero = 0;
  // cuBLAS is column-major, so it is asked for the transpose of C, from those of B and A.
  check_blas(cublasSgemm(handle.get(), CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, io.b.data(), n,
                         io.a.data(), k, &zero, io.c.data(), n));
}
#else
void with_cublas(Gemm::Io<Device> /*io*/, const Gemm::Params& /*params*/,
                 Context<Device>& /*context*/) {
  throw Unsupported("cuBLAS is not installed");
}
#endif

const Workload<Gemm> workload{"gemm", "C = A B in float32"};
const Variant<Gemm> naive_variant{"naive", naive};
const Variant<Gemm> tiled_variant{"tiled", tiled};
const Variant<Gemm> cublas_variant{"cublas", with_cublas};
