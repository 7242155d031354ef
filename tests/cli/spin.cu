// A kernel of known length, to hold the harness's clock against: see docs/reference/timing.md.

#include "warpgauge/bench/registry.hpp"
#include "warpgauge/bench/workload.hpp"
#include "warpgauge/kernels/deadline.cuh"
#include "warpgauge/kernels/launch.cuh"

namespace warpgauge {
namespace {

struct Spin {
  struct Params {
    std::int64_t microseconds = 100;
  };
  template <class Space>
  struct Io {
    View<int, Space> done;
  };
  static void parameters(Params& params, Parameters& declare) {
    declare.integer("microseconds", params.microseconds, "").between(0, 1e6);
  }
  static std::int64_t items(const Params& /*params*/) { return 1; }
  static void buffers(auto& io, const Params& /*params*/, auto&& declare) {
    declare("done", io.done, whole(1));
  }
  static void reference(const Io<Host>& io, const Params& /*params*/) { io.done[0] = 1; }
};

__global__ void spin(Spin::Io<Device> io, std::uint64_t nanoseconds) {
  const std::uint64_t start = global_nanoseconds();
  io.done[0] = 1;
  while (global_nanoseconds() - start < nanoseconds) {
  }
}

void plain(Spin::Io<Device> io, const Spin::Params& params, Context<Device>& context) {
  const auto threads = static_cast<unsigned>(context.tunable("block", 1));
  launch(spin, {1, threads}, context, io, 1000 * params.microseconds);
}

/// Work on a side stream is fine if events tie it to the context's.
void joined(Spin::Io<Device> io, const Spin::Params& params, Context<Device>& context) {
  const Stream side;
  const Event event;
  Context<Device> on_side({0, 1}, context.arena(), side.get(), context.gpu());
  event.record(context.stream());
  event.hold(side.get());
  plain(io, params, on_side);
  event.record(side.get());
  event.hold(context.stream());
}

__global__ void read_past_the_end(Spin::Io<Device> io, View<int, Device> zeros) {
  io.done[0] = 1 + static_cast<int>(0.0F * __int_as_float(zeros[zeros.size()] & 0xffff));
}

/// The stray value changes no result, so only a sanitizer can tell.
void reads_past_the_end(Spin::Io<Device> io, const Spin::Params&, Context<Device>& context) {
  launch(read_past_the_end, {1, 1}, context, io, context.scratch<int>(1));
}

/// It ignores the error that the wait gives during a capture, as much real code does.
void waits(Spin::Io<Device> io, const Spin::Params& params, Context<Device>& context) {
  cudaStreamSynchronize(context.stream());
  plain(io, params, context);
}

void on_default_stream(Spin::Io<Device> io, const Spin::Params& params,
                       Context<Device>& /*context*/) {
  spin<<<1, 1>>>(io, 1000 * params.microseconds);
}

const Workload<Spin> workload{"spin"};
const Variant<Spin> plain_variant{"plain", plain, {.tunables = {{"block"}}}};
const Variant<Spin> joined_variant{"joined", joined};
const Variant<Spin> waiting_variant{"waits", waits};
const Variant<Spin> astray_variant{"default-stream", on_default_stream};
const Variant<Spin> stray_variant{"reads-past-the-end", reads_past_the_end};

}  // namespace
}  // namespace warpgauge
