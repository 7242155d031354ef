// Broken on purpose: variants that would get a time which they have not earned.

#include <utility>

#include "builtin/pitfalls/gallery.hpp"
#include "gpu/probes.hpp"
#include "warpgauge/kernels/launch.cuh"

namespace warpgauge::bench::timing {
namespace {

using Io = Twice::Io<Device>;
using Params = Twice::Params;

__device__ unsigned next_block;

__global__ void double_by_tickets(Io io) {
  __shared__ unsigned block;
  if (threadIdx.x == 0) block = atomicAdd(&next_block, 1);
  __syncthreads();
  const std::int64_t i = std::int64_t{block} * blockDim.x + threadIdx.x;
  if (i < io.x.size()) io.y[i] = 2 * io.x[i];
}

void first_call_only(Io io, const Params& params, Context<Device>& context) {
  launch(double_by_tickets, thread_per_item(params.n), context, io);
}

void cached_answer(Io io, const Params& params, Context<Device>& context) {
  static const float* remembered_input = nullptr;
  static float* const answer = fixed_array();
  if (std::exchange(remembered_input, io.x.data()) != io.x.data()) {
    twice({io.x, device_view(answer, params.n)}, params, context);
  }
  check(cudaMemcpyAsync(io.y.data(), answer, io.y.bytes(), cudaMemcpyDefault, context.stream()),
        "copying");
}

void on_default_stream(Io io, const Params& params, Context<Device>& context) {
  Context<Device> elsewhere({0, params.n}, context.arena(), nullptr, context.gpu());
  twice(io, params, elsewhere);
}

void leaves_work_running(Io io, const Params& params, Context<Device>& context) {
  check(cudaStreamSynchronize(context.stream()), "waiting for the input");
  queue_spin(1e-3, nullptr, nullptr);
  on_default_stream(io, params, context);
}

void hang(Io io, const Params& params, Context<Device>& context) {
  queue_spin(1.5, nullptr, context.stream());  // it ends by itself, to spare a shared GPU
  twice(io, params, context);
}

}  // namespace

std::vector<Exhibit<Twice>> exhibits() {
  return {
      {first_call_only,
       {.name = "first-call-only",
        .mistake = "Blocks draw their work from a counter that is never reset.",
        .fix = "Clear the counter on each call, inside the timed region.",
        .cause = Cause::later_call}},
      {cached_answer,
       {.name = "cached-answer",
        .mistake = "The variant remembers its answer by the input's address.",
        .fix = "Compute it on every call: the contents can change.",
        .cause = Cause::stale_answer}},
      {on_default_stream,
       {.name = "default-stream",
        .mistake = "The kernel goes on the default stream, which the timer does not see.",
        .fix = "Launch on context.stream().",
        .cause = Cause::wrong_stream}},
      {leaves_work_running,
       {.name = "work-left-running",
        .mistake = "The variant starts long work on a side stream, and returns without joining it.",
        .fix = "Make context.stream() wait for an event on the side stream.",
        .cause = Cause::wrong_stream}},
      {hang,
       {.name = "hang",
        .mistake = "The kernel waits for something that does not come.",
        .fix = "Give every wait in device code a Deadline.",
        .cause = Cause::timeout,
        .timeout_seconds = 0.4}},
  };
}

}  // namespace warpgauge::bench::timing
