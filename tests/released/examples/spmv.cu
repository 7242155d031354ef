// y = A x for a sparse matrix in CSR form. It generates a matrix, or takes one that SciPy holds:
//   np.save("matrix/offsets.npy", a.indptr.astype(np.int32))
//   np.save("matrix/indices.npy", a.indices.astype(np.int32))
//   np.save("matrix/values.npy", a.data.astype(np.float32))
//   np.save("matrix/x.npy", x.astype(np.float32))
//   warpgauge try spmv.cu --input matrix

#include <warpgauge/workload.hpp>

using namespace warpgauge;

struct Spmv {
  struct Params {
    std::int64_t rows = 1 << 18;
    std::int64_t columns = 1 << 18;
    std::int64_t nonzeros = 1 << 22;
  };
  template <class Space>
  struct Io {
    View<const std::int32_t, Space> offsets;  // Row r has the entries offsets[r] to offsets[r + 1].
    View<const std::int32_t, Space> indices;  // each entry's column
    View<const float, Space> values;
    View<const float, Space> x;
    View<float, Space> y;
  };

  static void parameters(Params& params, Parameters& declare) {
    declare.size("rows", params.rows, "of the matrix").between(0, 1 << 30);
    declare.size("columns", params.columns, "of the matrix").between(0, 1 << 30);
    declare.size("nonzeros", params.nonzeros, "entries in all").between(0, 1 << 30);
  }
  static void complete(Params& params) {
    if (params.nonzeros > 0 && params.rows * params.columns == 0) {
      throw UsageError("a matrix with no rows or no columns cannot have entries");
    }
  }
  static std::int64_t items(const Params& params) { return params.rows; }
  static void buffers(auto& io, const Params& params, auto&& declare) {
    declare("offsets", io.offsets, whole(params.rows + 1).constant());
    declare("indices", io.indices, whole(params.nonzeros).constant());
    declare("values", io.values, whole(params.nonzeros).constant());
    declare("x", io.x, whole(params.columns));
    declare("y", io.y, per_item(params.rows));
  }
  static double flops(const Params& params) { return 2.0 * params.nonzeros; }

  // Cutting the entries at random places gives rows of uneven length, some of them empty.
  static void generate(const Io<Host>& io, const Params& params, Random& random) {
    const auto offsets = writable(io.offsets);
    random.uniform(offsets, 0, params.nonzeros);
    std::ranges::sort(offsets);
    offsets[0] = 0;
    offsets[params.rows] = params.nonzeros;
    random.uniform(io.indices, 0, params.columns - 1);
    random.uniform(io.values, -1, 1);
    random.uniform(io.x, -1, 1);
  }
  // The kernels trust the indices, so those from a file are checked first.
  static void check_input(const Io<Host>& io, const Params& params) {
    if (io.offsets[0] != 0 || io.offsets[params.rows] != params.nonzeros ||
        !std::ranges::is_sorted(io.offsets)) {
      throw UsageError("offsets must rise from 0 to the number of entries");
    }
    if (!std::ranges::all_of(io.indices, [&](int i) { return i >= 0 && i < params.columns; })) {
      throw UsageError("indices must be from 0 to the length of x, less one");
    }
  }

  template <class Real>
  static void reference(const Io<Host>& io, const Params& params) {
    parallel_for(params.rows, [&](std::int64_t row) {
      Real sum = 0;
      for (int entry = io.offsets[row]; entry < io.offsets[row + 1]; ++entry) {
        sum += Real(io.values[entry]) * Real(io.x[io.indices[entry]]);
      }
      io.y[row] = float(sum);
    });
  }
};

/// `Lanes` neighbouring threads share a row. `offsets` is whole, and `y` starts at `first_row`.
template <int Lanes>
__global__ void multiply_rows(Spmv::Io<Device> io, std::int64_t first_row) {
  const std::int64_t i = thread_item() / Lanes;
  const int lane = threadIdx.x % Lanes;
  float sum = 0;
  if (i < io.y.size()) {
    const int end = io.offsets[first_row + i + 1];
    for (int entry = io.offsets[first_row + i] + lane; entry < end; entry += Lanes) {
      sum += io.values[entry] * io.x[io.indices[entry]];
    }
  }
  for (int distance = Lanes / 2; distance > 0; distance /= 2) {
    sum += __shfl_xor_sync(0xffffffff, sum, distance);
  }
  if (i < io.y.size() && lane == 0) io.y[i] = sum;
}

void thread_per_row(Spmv::Io<Device> io, const Spmv::Params& /*params*/, Context<Device>& context) {
  launch(multiply_rows<1>, thread_per_item(context.count()), context, io, context.first());
}

void lanes_per_row(Spmv::Io<Device> io, const Spmv::Params& /*params*/, Context<Device>& context) {
  with_constant<4, 8, 16, 32>(context.tunable("lanes", 8), [&](auto lanes) {
    launch(multiply_rows<lanes>, thread_per_item(context.count() * lanes), context, io,
           context.first());
  });
}

const Workload<Spmv> workload{"spmv", "y = A x for a CSR matrix"};
const Variant<Spmv> thread_variant{"thread-per-row", thread_per_row};
const Variant<Spmv> lanes_variant{
    "lanes-per-row", lanes_per_row, {.tunables = {{"lanes", {4, 8, 16, 32}}}}};
