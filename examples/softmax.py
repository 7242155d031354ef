"""Compares softmax over rows in PyTorch, Triton and CuPy, in float32 and bfloat16."""

import cupy
import torch
import triton
import triton.language as tl

import warpgauge


def torch_softmax(x: torch.Tensor) -> torch.Tensor:
    return torch.softmax(x, -1)


@triton.jit  # type: ignore[untyped-decorator]
def softmax_row(x: tl.tensor, y: tl.tensor, columns: tl.int32, block: tl.constexpr):  # type: ignore[no-untyped-def]
    column = tl.arange(0, block)
    at = tl.program_id(0).to(tl.int64) * columns + column
    row = tl.load(x + at, mask=column < columns, other=-float("inf")).to(tl.float32)
    powers = tl.exp(row - tl.max(row, axis=0))
    tl.store(y + at, powers / tl.sum(powers, axis=0), mask=column < columns)


def triton_softmax(x: torch.Tensor) -> torch.Tensor:
    rows, columns = x.shape
    y = torch.empty_like(x)
    block = triton.next_power_of_2(columns)
    softmax_row[(rows,)](x, y, columns, block, num_warps=min(max(block // 512, 1), 16))
    return y


# A block takes a row, and holds it in registers between its two reductions.
CUDA_SOURCE = r"""
#include <cuda_bf16.h>

constexpr int per_thread = 16;

template <class Combine>
__device__ float over_block(float value, float identity, Combine combine) {
  __shared__ float of_warp[32];
  const auto over_warp = [&](float own) {
    for (int distance = 16; distance > 0; distance /= 2) {
      own = combine(own, __shfl_xor_sync(~0U, own, distance));
    }
    return own;
  };
  const int lane = threadIdx.x % 32;
  value = over_warp(value);
  if (lane == 0) of_warp[threadIdx.x / 32] = value;
  __syncthreads();
  return over_warp(lane < blockDim.x / 32 ? of_warp[lane] : identity);
}

template <class T>
__global__ void softmax(const T* __restrict__ x, T* __restrict__ y, int columns) {
  const float lowest = -3.4e38F;
  x += static_cast<long long>(blockIdx.x) * columns;
  y += static_cast<long long>(blockIdx.x) * columns;
  float values[per_thread];
  float largest = lowest;
  for (int i = 0; i < per_thread; ++i) {
    const int column = i * blockDim.x + threadIdx.x;
    values[i] = column < columns ? static_cast<float>(x[column]) : lowest;
    largest = fmaxf(largest, values[i]);
  }
  largest = over_block(largest, lowest, [](float a, float b) { return fmaxf(a, b); });
  float sum = 0;
  for (float& value : values) {
    value = __expf(value - largest);
    sum += value;
  }
  const float scale = 1 / over_block(sum, 0, [](float a, float b) { return a + b; });
  for (int i = 0; i < per_thread; ++i) {
    const int column = i * blockDim.x + threadIdx.x;
    if (column < columns) y[column] = static_cast<T>(values[i] * scale);
  }
}
"""
KERNEL_NAMES = {torch.float32: "softmax<float>", torch.bfloat16: "softmax<__nv_bfloat16>"}
CUDA_MODULE = cupy.RawModule(
    code=CUDA_SOURCE, options=("--std=c++17",), name_expressions=list(KERNEL_NAMES.values())
)
CUDA_KERNELS = {type: CUDA_MODULE.get_function(name) for type, name in KERNEL_NAMES.items()}


def cupy_softmax(x: torch.Tensor) -> torch.Tensor:
    """For rows of up to 16,384 elements."""
    rows, columns = x.shape
    y = torch.empty_like(x)
    threads = 32 * triton.cdiv(columns, 32 * 16)
    CUDA_KERNELS[x.dtype]((rows,), (threads,), (x.data_ptr(), y.data_ptr(), cupy.int32(columns)))
    return y


def reference(x: torch.Tensor) -> torch.Tensor:
    return torch.softmax(x.double(), -1)


VARIANTS = {"torch": torch_softmax, "triton": triton_softmax, "cupy": cupy_softmax}


def make_inputs() -> dict[str, tuple[torch.Tensor]]:
    return {
        f"{size} {str(type).removeprefix('torch.')}": (torch.randn(shape, device="cuda").to(type),)
        for type in KERNEL_NAMES
        for size, shape in {"small": (512, 1000), "large": (4096, 4096)}.items()
    }


if __name__ == "__main__":
    results = warpgauge.compare(
        VARIANTS,
        inputs=make_inputs(),
        reference=reference,
        name="softmax",
        bytes=lambda x: 2 * x.nbytes,
    )
    print(results)
    results.save("results")
    raise SystemExit(1 if results.failures else 0)
