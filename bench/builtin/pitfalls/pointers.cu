// Broken on purpose: memory that is not what the code takes it for.

#include <vector>

#include <thrust/copy.h>

#include "builtin/pitfalls/gallery.hpp"
#include "warpgauge/kernels/launch.cuh"

namespace warpgauge::bench::pointers {
namespace {

using Io = Twice::Io<Device>;
using Params = Twice::Params;

template <void (*Kernel)(Io)>
void with_thread_per_item(Io io, const Params& params, Context<Device>& context) {
  launch(Kernel, thread_per_item(params.n), context, io);
}

void thrust_takes_device_for_host(Io io, const Params& params, Context<Device>& context) {
  std::vector<float> x(params.n);
  thrust::copy(io.x.begin(), io.x.end(), x.begin());
  check(cudaMemcpyAsync(io.y.data(), x.data(), io.y.bytes(), cudaMemcpyDefault, context.stream()),
        "uploading");
}

void host_pointer_to_kernel(Io io, const Params& params, Context<Device>& context) {
  std::vector<float> y(params.n);
  twice({io.x, device_view(y.data(), params.n)}, params, context);
}

__device__ float* results;

void never_allocated(Io io, const Params& params, Context<Device>& context) {
  float* y = nullptr;
  check(cudaMemcpyFromSymbol(static_cast<void*>(&y), results, sizeof y), "reading a symbol");
  twice({io.x, device_view(y, params.n)}, params, context);
}

__global__ void write_through_symbol(Io io) {
  if (thread_item() < io.x.size()) results[thread_item()] = 2 * io.x[thread_item()];
}

void copy_too_long(Io io, const Params& params, Context<Device>& context) {
  const auto padded = context.scratch<float>(params.n + 24);
  twice({io.x, padded}, params, context);
  check(cudaMemcpyAsync(io.y.data(), padded.data(), padded.bytes(), cudaMemcpyDefault,
                        context.stream()),
        "copying");
}

void never_uploaded(Io io, const Params& params, Context<Device>& context) {
  twice({context.scratch<float>(params.n), io.y}, params, context);
}

__global__ void double_in_place(Io io) {
  const std::int64_t i = thread_item();
  if (i < io.x.size()) io.y[i] = const_cast<float&>(io.x[i]) *= 2;
}

__global__ void add_zero_times_junk(Io io, View<int, Device> junk) {
  const std::int64_t i = thread_item();
  if (i < io.x.size()) io.y[i] = 2 * io.x[i] + 0.0F * __int_as_float(junk[i] & 0xffff);
}

void harmless_unwritten_read(Io io, const Params& params, Context<Device>& context) {
  launch(add_zero_times_junk, thread_per_item(params.n), context, io,
         context.scratch<int>(params.n));
}

void harmless_read_past_end(Io io, const Params& params, Context<Device>& context) {
  const auto junk = context.scratch<int>(params.n - 1);
  clear(junk, context);
  launch(add_zero_times_junk, thread_per_item(params.n), context, io, junk);
}

}  // namespace

std::vector<Exhibit<Twice>> exhibits() {
  return {
      {thrust_takes_device_for_host,
       {.name = "device-pointer-to-thrust",
        .mistake = "A raw device pointer goes to thrust::copy, which takes it for host memory.",
        .fix = "Wrap it in thrust::device_ptr, or pass policy(context) to stay on the device.",
        .cause = Cause::process_died}},
      {host_pointer_to_kernel,
       {.name = "host-pointer-to-kernel",
        .mistake = "A kernel is given the data of a std::vector.",
        .fix = "Give it device memory, and copy the result back.",
        .cause = Cause::exception}},
      {never_allocated,
       {.name = "never-allocated",
        .mistake = "A __device__ pointer is declared, and used without being allocated.",
        .fix = "Allocate the memory, or declare a __device__ array and not a pointer.",
        .cause = Cause::exception}},
      {with_thread_per_item<write_through_symbol>,
       {.name = "illegal-address",
        .mistake = "A kernel writes through that pointer, where no view can check it first.",
        .fix = "Pass buffers to kernels as views.",
        .cause = Cause::gpu_fault,
        .faults = true}},
      {copy_too_long,
       {.name = "copy-too-long",
        .params = "n=1000",
        .mistake = "A copy takes the length of its padded source, and not of its target.",
        .fix = "Copy view.bytes() of the shorter buffer.",
        .cause = Cause::out_of_bounds}},
      {never_uploaded,
       {.name = "never-uploaded",
        .mistake = "The kernel reads a device buffer that the input was never copied to.",
        .fix = "Copy the input in before the launch.",
        .cause = Cause::wrong_value}},
      {with_thread_per_item<double_in_place>,
       {.name = "changes-input",
        .mistake = "The kernel casts const away, and works in its input.",
        .fix = "Work in scratch memory, or declare the buffer in_place().",
        .cause = Cause::changed_input}},
      {harmless_unwritten_read,
       {.name = "unwritten-read",
        .mistake =
            "The kernel reads scratch memory that nothing wrote. The result happens to be right.",
        .fix = "Clear scratch memory before reading it.",
        .cause = Cause::sanitizer,
        .sanitizer = "initcheck"}},
      {harmless_read_past_end,
       {.name = "read-past-end",
        .params = "n=1000",
        .mistake = "The kernel reads one element past a buffer. The result happens to be right.",
        .fix = "Guard reads as well as writes.",
        .cause = Cause::sanitizer,
        .sanitizer = "memcheck"}},
  };
}

}  // namespace warpgauge::bench::pointers
