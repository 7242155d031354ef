#include "gpu/kernel_trace.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <memory>

#include <cuda_occupancy.h>
#include <cxxabi.h>

#include "gpu/cupti.hpp"
#include "warpgauge/kernels/current_device.hpp"

namespace warpgauge::bench {
namespace {

std::string demangled(const std::string& symbol) {
  // A plain name such as `f` would be taken for a type.
  if (!symbol.starts_with("_Z")) return symbol;
  const std::unique_ptr<char, decltype(&std::free)> text(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  return text ? text.get() : symbol;
}

}  // namespace

std::string kernel_name(std::string signature) {
  for (const std::string_view noise : {"(anonymous namespace)::", "<unnamed>::", "unnamed>::"}) {
    for (std::size_t at = 0; (at = signature.find(noise)) != std::string::npos;) {
      signature.erase(at, noise.size());
    }
  }
  if (signature.starts_with("void ")) signature.erase(0, signature.find(' ') + 1);
  int depth = 0;  // template arguments can hold brackets too
  const auto parameters = std::ranges::find_if(signature, [&](char letter) {
    depth += (letter == '<' ? 1 : 0) - (letter == '>' ? 1 : 0);
    return depth == 0 && letter == '(';
  });
  signature.erase(parameters, signature.end());
  // A library's template arguments can run to thousands of letters.
  constexpr std::size_t longest = 200;
  return signature.size() > longest ? signature.substr(0, longest) + "..." : signature;
}

std::vector<core::KernelRecord> grouped_by_name(const std::vector<core::KernelRecord>& launches) {
  struct Group {
    std::size_t position = 0;
    double longest_seconds = 0;
  };
  std::map<std::string, Group> groups;
  std::vector<core::KernelRecord> sums;
  for (const core::KernelRecord& launch : launches) {
    const auto [entry, is_new] =
        groups.try_emplace(launch.name, Group{sums.size(), launch.seconds});
    if (is_new) {
      sums.push_back(launch);
      continue;
    }
    Group& group = entry->second;
    const core::KernelRecord before = sums[group.position];
    core::KernelRecord& sum = sums[group.position];
    if (launch.seconds > group.longest_seconds) {
      group.longest_seconds = launch.seconds;
      sum = launch;
    }
    sum.launches = before.launches + 1;
    sum.seconds = before.seconds + launch.seconds;
    sum.bytes = before.bytes + launch.bytes;
  }
  return sums;
}

void set_occupancy(core::KernelRecord& kernel, const cudaDeviceProp& gpu) {
  const cudaOccDeviceProp properties(gpu);
  cudaOccFuncAttributes attributes;
  attributes.maxThreadsPerBlock = gpu.maxThreadsPerBlock;
  attributes.numRegs = static_cast<int>(kernel.registers);
  attributes.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
  attributes.maxDynamicSharedSizeBytes = kernel.shared_bytes;
  const cudaOccDeviceState state;
  cudaOccResult found{};
  const auto threads = static_cast<int>(kernel.threads());
  // A toolkit that is older than the GPU does not know its limits.
  if (cudaOccMaxActiveBlocksPerMultiprocessor(&found, &properties, &attributes, &state, threads,
                                              kernel.shared_bytes) != CUDA_OCC_SUCCESS ||
      found.activeBlocksPerMultiprocessor == 0) {
    return;
  }
  const double resident_blocks = found.activeBlocksPerMultiprocessor;
  const auto warps = static_cast<double>(ceil_div(threads, gpu.warpSize));
  kernel.occupancy = resident_blocks * warps * gpu.warpSize / gpu.maxThreadsPerMultiProcessor;
  kernel.waves = static_cast<double>(kernel.blocks()) / (resident_blocks * gpu.multiProcessorCount);
  if (kernel.occupancy == 1) return;
  kernel.occupancy_bound_by = "block size";
  if ((found.limitingFactors & OCC_LIMIT_REGISTERS) != 0) kernel.occupancy_bound_by = "registers";
  if ((found.limitingFactors & OCC_LIMIT_SHARED_MEMORY) != 0) {
    kernel.occupancy_bound_by = "shared memory";
  }
}

std::vector<core::KernelRecord> trace_kernels(const RepeatableCall& call, int calls,
                                              bool profiler_is_idle) {
  const std::unique_ptr<ActivityRecorder> recorder = ActivityRecorder::start(profiler_is_idle);
  if (!recorder) return {};
  std::vector<std::vector<core::KernelRecord>> traces(calls);
  for (std::vector<core::KernelRecord>& trace : traces) {
    call.prepare();
    recorder->take();
    call.queue();
    trace = recorder->take();
  }
  std::ranges::sort(traces, {}, core::seconds_in);

  cudaDeviceProp gpu{};
  check(cudaGetDeviceProperties(&gpu, current_device()), "reading the device's properties");
  std::vector<core::KernelRecord> typical = grouped_by_name(traces[traces.size() / 2]);
  for (core::KernelRecord& record : typical) {
    if (record.is_copy()) continue;
    record.name = kernel_name(demangled(record.name));
    set_occupancy(record, gpu);
  }
  return typical;
}

}  // namespace warpgauge::bench
