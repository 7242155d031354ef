#include <cuda_runtime.h>

#include "gpu/on_chip.hpp"

namespace warpgauge::bench {
namespace {

constexpr int block_threads = 1024;
// A thread's stack is 1 KiB by default, and asking for more would move all of local memory.
constexpr int local_words = 224;
// One block then takes all of an SM's registers: 64 for each thread, of which the code needs a few.
constexpr int register_words = 60;
// No SM is sure to get a block, but with two for each it is very likely.
constexpr int blocks_per_multiprocessor = 2;

__global__ void __launch_bounds__(block_threads, 1) fill_local_memory(unsigned word, int words) {
  unsigned memory[local_words];
  volatile unsigned* const kept = memory;
  // An index that is only known at run time keeps the array out of the registers.
  for (int i = 0; i < words; ++i) {
    kept[i] = word;
  }
}

/// The registers come last, so that nothing else is left in them.
__global__ void __launch_bounds__(block_threads, 1)
    fill_shared_memory_and_registers(unsigned shared_word, int words, unsigned register_word) {
  extern __shared__ unsigned memory[];
  volatile unsigned* const shared = memory;
  for (int i = static_cast<int>(threadIdx.x); i < words; i += block_threads) {
    shared[i] = shared_word;
  }
  __syncthreads();

  volatile unsigned& slot = shared[words - 1];
  slot = register_word;
  // The compiler cannot tell that these loads agree, so each needs a register of its own.
  unsigned held[register_words];
#pragma unroll
  for (unsigned& word : held) {
    word = slot;
  }
#pragma unroll
  for (const unsigned word : held) {
    slot = word;
  }
}

unsigned word_of(unsigned char byte) { return byte * 0x01010101U; }

}  // namespace

void dirty_on_chip_memory(cudaStream_t stream, Leftovers leftovers) {
  const GpuTraits gpu = gpu_traits();
  const int blocks = blocks_per_multiprocessor * gpu.multiprocessors;
  const int shared_bytes = gpu.shared_memory_per_block;
  check(cudaFuncSetAttribute(fill_shared_memory_and_registers,
                             cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes),
        "asking for all of the shared memory");

  const unsigned variable_word = word_of(leftovers.in_variables);
  fill_local_memory<<<blocks, block_threads, 0, stream>>>(variable_word, local_words);
  fill_shared_memory_and_registers<<<blocks, block_threads, shared_bytes, stream>>>(
      word_of(leftovers.in_shared_memory), shared_bytes / static_cast<int>(sizeof(unsigned)),
      variable_word);
  check(cudaGetLastError(), "dirtying the SMs' memory");
}

}  // namespace warpgauge::bench
