// Variants that are each slow for one planted reason. All double their input.

#include <cassert>
#include <cstdio>

#include "warpgauge/workload.hpp"

namespace warpgauge {
namespace {

constexpr int side = 2048;
constexpr int length = side * side;

struct Twice {
  struct Params {};
  static void parameters(Params& /*params*/, Parameters& /*declare*/) {}
  static std::int64_t items(const Params& /*params*/) { return length; }
  template <class Space>
  struct Io {
    View<const float, Space> x;
    View<float, Space> y;
  };
  static void buffers(auto& io, const Params& /*params*/, auto&& declare) {
    declare("x", io.x, per_item(length));
    declare("y", io.y, per_item(length));
  }
  static void generate(const Io<Host>& io, const Params& /*params*/, Random& random) {
    random.uniform(io.x, 1, 2);
  }
  static void reference(const Io<Host>& io, const Params& /*params*/) {
    for (int i = 0; i < length; ++i) io.y[i] = 2 * io.x[i];
  }
};

using Io = Twice::Io<Device>;

__global__ void in_order(Io io, int first, int last) {
  for (auto i = first + thread_item(); i < last; i += gridDim.x * blockDim.x) io.y[i] = 2 * io.x[i];
}

__global__ void by_columns(Io io) {
  const auto i = thread_item() % side * side + thread_item() / side;
  io.y[i] = 2 * io.x[i];
}

__global__ void through_one_bank(Io io) {
  __shared__ volatile float tile[32][32];
  tile[threadIdx.x % 32][threadIdx.x / 32] = io.x[thread_item()];
  const float value = tile[threadIdx.x % 32][threadIdx.x / 32];
  io.y[thread_item()] = value + tile[threadIdx.x % 32][threadIdx.x / 32];
}

constexpr int held = 64;

/// It has 32 registers for twice as many values.
__global__ void __launch_bounds__(256, 8) out_of_registers(Io io) {
  float values[held];
#pragma unroll
  for (int k = 0; k < held; ++k) values[k] = io.x[thread_item() + k * (length / held)];
  float least = values[0];
#pragma unroll
  for (const float value : values) least = fminf(least, value);
#pragma unroll
  for (int k = 0; k < held; ++k) {
    io.y[thread_item() + k * (length / held)] = 2 * fmaxf(values[k], least);
  }
}

/// Its arithmetic is slow, which no figure here shows. These functions reserve some stack.
__global__ void with_needless_work(Io io) {
  const float value = io.x[thread_item()];
  assert(value == value);
  float angle = value;
  for (int round = 0; round < 20; ++round) angle = sinf(angle);
  if (angle > 2) printf("%f\n", angle);
  io.y[thread_item()] = 2 * value;
}

template <auto Kernel, unsigned Items = length>
void thread_for_each(Io io, const Twice::Params& /*params*/, Context<Device>& context) {
  launch(Kernel, {Items / 256, 256}, context, io);
}

template <unsigned Blocks, unsigned Threads, int SharedBytes = 0>
void with_grid(Io io, const Twice::Params& /*params*/, Context<Device>& context) {
  launch(in_order, {Blocks, Threads, SharedBytes}, context, io, 0, length);
}

template <int Parts, bool Waits>
void in_parts(Io io, const Twice::Params& /*params*/, Context<Device>& context) {
  constexpr int part = length / Parts;
  for (int first = 0; first < length; first += part) {
    launch(in_order, {part / 1024, 256}, context, io, first, first + part);
    if (Waits) check(cudaStreamSynchronize(context.stream()), "waiting");
  }
}

const Workload<Twice> workload{"twice"};
const Variant<Twice> plain{"plain", with_grid<length / 1024, 256>};
const Variant<Twice> uncoalesced{"uncoalesced", thread_for_each<by_columns>};
const Variant<Twice> conflicts{"conflicts", thread_for_each<through_one_bank>};
const Variant<Twice> spills{"spills", thread_for_each<out_of_registers, length / held>};
const Variant<Twice> few_blocks{"few-blocks", with_grid<14, 1024>};
const Variant<Twice> low_occupancy{"low-occupancy", with_grid<length / 1024, 32, 40 << 10>};
const Variant<Twice> tiny_launches{"tiny-launches", in_parts<128, false>};
const Variant<Twice> waits{"waits", in_parts<2, true>};
const Variant<Twice> needless{"needless-work", thread_for_each<with_needless_work>};

}  // namespace
}  // namespace warpgauge
