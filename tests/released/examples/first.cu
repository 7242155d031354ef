// The shortest workload: y = log(1 + exp(x)). Run it with `warpgauge try first.cu`.

#include <warpgauge/workload.hpp>

using namespace warpgauge;

struct Softplus {
  using Params = ItemCount;
  template <class Space>
  struct Io {
    View<const float, Space> x;
    View<float, Space> y;
  };

  template <class Real>
  static void reference(const Io<Host>& io, const Params& params) {
    parallel_for(params.n, [&](auto i) { io.y[i] = std::log1p(std::exp(Real(io.x[i]))); });
  }
};

__global__ void softplus(Softplus::Io<Device> io) {
  const std::int64_t i = thread_item();
  if (i < io.x.size()) io.y[i] = fmaxf(io.x[i], 0) + log1pf(expf(-fabsf(io.x[i])));
}

void on_gpu(Softplus::Io<Device> io, const ItemCount& /*params*/, Context<Device>& context) {
  launch(softplus, thread_per_item(io.x.size()), context, io);
}

const Workload<Softplus> workload{"softplus"};
const Variant<Softplus> variant{"simple", on_gpu};
