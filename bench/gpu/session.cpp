#include "gpu/session.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include <fmt/format.h>

#include "gpu/arithmetic_ceiling.hpp"
#include "gpu/gpu_trouble.hpp"
#include "gpu/host_facts.hpp"
#include "gpu/host_side.hpp"
#include "warpgauge/core/figures.hpp"
#include "warpgauge/internal/nearest.hpp"

namespace warpgauge::bench {
namespace {

/// NVIDIA's tools tell the process that they start where to reach them. They read other variables
/// with these prefixes too, but users set those in their shells.
bool under_sanitizer() { return std::getenv("NV_SANITIZER_INJECTION_PORT_BASE") != nullptr; }
bool under_nsight_compute() { return std::getenv("NV_NSIGHT_INJECTION_PORT_BASE") != nullptr; }

}  // namespace

Session::Session(Settings settings, std::vector<core::CpuCache> caches)
    : settings_(std::move(settings)),
      memory_(settings_, settings_.exact_buffers || under_sanitizer(),
              under_sanitizer() || under_nsight_compute() || settings_.mode == Mode::profile),
      inventory_{.machine = describe_host(), .free_host_bytes = free_host_bytes()} {
  inventory_.machine.caches = std::move(caches);
  inventory_.instrumented = instrumented();
  inventory_.machine.toolkit = cuda_version_text(CUDART_VERSION);
  inventory_.machine.device = settings_.device;
  if (!settings_.wants_gpu) return;
  int driver = 0;
  cudaDriverGetVersion(&driver);
  if (driver == 0) {
    inventory_.no_gpu_reason = "no NVIDIA driver is installed";
    return;
  }
  try {
    start_gpu(driver);
  } catch (const CudaError& error) {
    inventory_.no_gpu_reason = explain_gpu_trouble(error, driver);
    inventory_.gpu_is_unusable = !means_no_gpu(error.code());
  }
}

void Session::start_gpu(int driver) {
  check(cudaGetDeviceCount(&inventory_.gpus), "looking for GPUs");
  if (settings_.device >= inventory_.gpus) {
    inventory_.no_gpu_reason = fmt::format("there is no device {}: this machine has {}",
                                           settings_.device, inventory_.gpus);
    return;
  }
  check(cudaSetDevice(settings_.device), "choosing the device");
  gpu_ = gpu_traits();
  if (settings_.shared_memory > 0) {
    gpu_.shared_memory_per_block = static_cast<int>(
        std::min<std::int64_t>(gpu_.shared_memory_per_block, settings_.shared_memory));
  }
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, settings_.device), "reading the device's properties");
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "asking for the free memory");

  inventory_.shares_memory = properties.integrated != 0;
  compute_capability_ = 100 * properties.major + 10 * properties.minor;
  timer_.emplace(gpu_, instrumented());
  inventory_.machine.gpu = properties.name;
  inventory_.machine.multiprocessors = gpu_.multiprocessors;
  inventory_.machine.driver =
      fmt::format("{} (CUDA {})", kernel_driver_version(), cuda_version_text(driver));
  // The flush buffer, the link meter and loaded kernels take their share too.
  const auto room = static_cast<std::int64_t>(free);
  inventory_.free_device_bytes = room - std::min<std::int64_t>(room / 2, 768 << 20);
  if (settings_.device_memory > 0) {
    inventory_.free_device_bytes = std::min(inventory_.free_device_bytes, settings_.device_memory);
  }
}

const GpuTraits& Session::gpu() const {
  if (!inventory_.machine.gpu) throw MachineError("no GPU: " + inventory_.no_gpu_reason);
  return gpu_;
}

GpuTimer& Session::timer() {
  gpu();
  return *timer_;
}

bool Session::is_native(const std::vector<int>& architectures) const {
  // Without a list, it is one of the library's own variants.
  const auto& built = architectures.empty() ? std::vector{10 * gpu_.architecture} : architectures;
  return runs_natively(built, compute_capability_);
}

const core::Machine& Session::calibrated() {
  core::Machine& machine = inventory_.machine;
  if (is_calibrated_ || instrumented()) return machine;
  if (machine.gpu) require_asynchronous_launches();
  is_calibrated_ = true;
  await_quiet_memory();  // It learns what quiet is, before anything has been freed.
  if (!settings_.measures_ceilings) return machine;
  measure_host_memory(machine.ceilings);
  if (machine.gpu) {
    machine.ceilings.copy = measure_device_copy(*timer_);
    machine.ceilings.flops = measure_flops(*timer_, gpu_);
    calibrate_events();
    set_link_medians(machine.ceilings, link_meter_.emplace().readings());
  }
  return machine;
}

void Session::calibrate_events() {
  double& seconds = inventory_.machine.empty_kernel_seconds;
  if (seconds == 0 && timer_ && !instrumented()) seconds = measure_empty_kernel(*timer_);
}

void Session::calibrate_arithmetic(std::string_view precision) {
  calibrated();
  const core::ArithmeticCeiling& ceiling =
      find_named(core::arithmetic_ceilings, "arithmetic", precision);
  double& flops = inventory_.machine.ceilings.*ceiling.flops;
  if (flops == 0 && !instrumented() && settings_.measures_ceilings)
    flops = measure_arithmetic(precision, timer(), gpu_);
}

void Session::await_quiet_memory() {
  if (timer_) timer_->await_quiet_memory();
}

void Session::follow_link(double case_bytes) {
  if (!link_meter_) return;
  link_meter_->follow(case_bytes);
  set_link_medians(inventory_.machine.ceilings, link_meter_->readings());
}

}  // namespace warpgauge::bench
