// A whole workload of your own: y = a x + y, in place.

#include <warpgauge/workload.hpp>

using namespace warpgauge;

struct Axpy {
  struct Params {
    std::int64_t n = 1 << 22;
    float a = 2.5F;
  };
  template <class Space>
  struct Io {
    View<const float, Space> x;
    View<float, Space> y;
  };

  static void parameters(Params& params, Parameters& declare) {
    declare.size("n", params.n, "elements");
    declare.number("a", params.a, "the factor").between(0, 1e30);
  }
  static void buffers(auto& io, const Params& params, auto&& declare) {
    declare("x", io.x, per_item(params.n));
    declare("y", io.y, per_item(params.n).in_place());
  }
  static void generate(const Io<Host>& io, const Params& /*params*/, Random& random) {
    random.uniform(io.x, 0, 1);
    random.uniform(io.y, 0, 1);
  }
  static void reference(const Io<Host>& io, const Params& params) {
    parallel_for(params.n, [&](auto i) { io.y[i] = float(double{params.a} * io.x[i] + io.y[i]); });
  }
  // A kernel may round the product, or fuse it with the sum.
  static void check(const Io<Host>& got, const Io<Host>& want, const Params&, Checker& checker) {
    checker.near(got.y, want.y, {.ulps = 1});
  }
  static double flops(const Params& params) { return 2.0 * static_cast<double>(params.n); }
};

template <int Each>
__global__ void axpy_kernel(Axpy::Io<Device> io, float a) {
  const std::int64_t first = std::int64_t{blockIdx.x} * blockDim.x * Each + threadIdx.x;
  for (int step = 0; step < Each; ++step) {
    const std::int64_t i = first + step * blockDim.x;
    if (i < io.x.size()) io.y[i] = a * io.x[i] + io.y[i];
  }
}

void simple(Axpy::Io<Device> io, const Axpy::Params& params, Context<Device>& context) {
  launch(axpy_kernel<1>, thread_per_item(io.x.size()), context, io, params.a);
}

void unrolled(Axpy::Io<Device> io, const Axpy::Params& params, Context<Device>& context) {
  const auto block = static_cast<unsigned>(context.tunable("block", 256));
  with_constant<2, 4, 8>(context.tunable("each", 4), [&](auto each) {
    launch(axpy_kernel<each>, {blocks_for(io.x.size(), block * each), block}, context, io,
           params.a);
  });
}

const Workload<Axpy> axpy{"axpy", "y = a x + y, in place"};
const Variant<Axpy> simple_variant{"simple", simple};
const Variant<Axpy> unrolled_variant{
    "unrolled", unrolled, {.tunables = {{"block", {128, 256, 512}}, {"each", {2, 4, 8}}}}};
