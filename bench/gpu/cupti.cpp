#include "gpu/cupti.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <mutex>
#include <string>
#include <utility>

namespace warpgauge::bench {

std::vector<core::KernelRecord> timed_in_order(std::vector<Activity> activities) {
  std::ranges::stable_sort(activities, {}, &Activity::start);
  std::map<std::uint32_t, std::uint64_t> stream_ends;
  std::vector<core::KernelRecord> records;
  for (Activity& activity : activities) {
    std::uint64_t& stream_end = stream_ends[activity.stream];
    const std::uint64_t from = std::max(activity.start, stream_end);
    stream_end = std::max(activity.end, from);
    activity.record.seconds = static_cast<double>(stream_end - from);
    records.push_back(std::move(activity.record));
  }
  return records;
}

}  // namespace warpgauge::bench

#if __has_include(<cupti.h>)

#include <cupti.h>
#include <dlfcn.h>

#include "gpu/gpu_timer.hpp"
#include "gpu/probes.hpp"
#include "gpu/stopwatch.hpp"
#include "warpgauge/kernels/current_device.hpp"

#define WARPGAUGE_CUPTI(function) \
  reinterpret_cast<decltype(&(function))>(dlsym(cupti_library(), #function))

namespace warpgauge::bench {
namespace {

void* load_cupti() {
  // A process can have only one, and a framework may have brought its own.
  for (const char* name : {"libcupti.so.13", "libcupti.so.12"}) {
    if (void* loaded = dlopen(name, RTLD_NOW | RTLD_NOLOAD)) return loaded;
  }
  const char* home = std::getenv("CUDA_HOME");
  const std::string toolkit = home != nullptr ? home : "/usr/local/cuda";
  const std::string name = "libcupti.so." + std::to_string(CUDART_VERSION / 1000);
  for (const std::string& folder :
       {std::string(), toolkit + "/lib64/", toolkit + "/extras/CUPTI/lib64/"}) {
    if (void* loaded = dlopen((folder + name).c_str(), RTLD_NOW)) return loaded;
  }
  return nullptr;
}

void* cupti_library() {
  static void* const library = load_cupti();
  return library;
}

constexpr std::array recorded_kinds{CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL,
                                    CUPTI_ACTIVITY_KIND_MEMCPY, CUPTI_ACTIVITY_KIND_MEMSET};

/// What CUPTI has delivered, on any thread. `local_bytes` covers all the threads that the GPU can
/// hold.
struct Inbox {
  std::mutex mutex;
  std::vector<Activity> activities;
} inbox;

void deliver(const auto& activity, core::KernelRecord record) {
  const std::scoped_lock lock(inbox.mutex);
  inbox.activities.push_back({activity.start, activity.end, activity.streamId, std::move(record)});
}

const char* copy_name(int kind) {
  if (kind == CUPTI_ACTIVITY_MEMCPY_KIND_HTOD) return "memcpy h2d";
  return kind == CUPTI_ACTIVITY_MEMCPY_KIND_DTOH ? "memcpy d2h" : "memcpy";
}

/// Later versions of these records only add fields.
void read_activity(const CUpti_Activity* activity) {
  if (activity->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) {
    const auto& kernel = *reinterpret_cast<const CUpti_ActivityKernel9*>(activity);
    // The record's own figure for each thread is always zero.
    deliver(kernel, {.name = kernel.name != nullptr ? kernel.name : "",
                     .grid = {kernel.gridX, kernel.gridY, kernel.gridZ},
                     .block = {kernel.blockX, kernel.blockY, kernel.blockZ},
                     .registers = kernel.registersPerThread,
                     .shared_bytes = kernel.staticSharedMemory + kernel.dynamicSharedMemory,
                     .local_bytes = static_cast<std::int64_t>(kernel.localMemoryTotal_v2)});
  } else if (activity->kind == CUPTI_ACTIVITY_KIND_MEMCPY) {
    const auto& copy = *reinterpret_cast<const CUpti_ActivityMemcpy5*>(activity);
    deliver(copy,
            {.name = copy_name(copy.copyKind), .bytes = static_cast<std::int64_t>(copy.bytes)});
  } else if (activity->kind == CUPTI_ACTIVITY_KIND_MEMSET) {
    const auto& fill = *reinterpret_cast<const CUpti_ActivityMemset4*>(activity);
    deliver(fill, {.name = "memset", .bytes = static_cast<std::int64_t>(fill.bytes)});
  }
}

void CUPTIAPI lend_buffer(std::uint8_t** buffer, std::size_t* size, std::size_t* most_records) {
  *size = 1 << 20;
  *buffer = new std::uint8_t[*size];
  *most_records = 0;
}

void CUPTIAPI read_buffer(CUcontext /*context*/, std::uint32_t /*stream*/, std::uint8_t* buffer,
                          std::size_t /*size*/, std::size_t used) {
  const auto next = WARPGAUGE_CUPTI(cuptiActivityGetNextRecord);
  for (CUpti_Activity* activity = nullptr; next(buffer, used, &activity) == CUPTI_SUCCESS;) {
    read_activity(activity);
  }
  delete[] buffer;
}

void CUPTIAPI ignore_callback(void* /*data*/, CUpti_CallbackDomain /*domain*/,
                              CUpti_CallbackId /*id*/, const void* /*details*/) {}

std::uint64_t cupti_ticks() {
  std::uint64_t ticks = 0;
  WARPGAUGE_CUPTI(cuptiGetTimestamp)(&ticks);
  return ticks;
}

class CuptiRecorder final : public ActivityRecorder {
 public:
  explicit CuptiRecorder(CUpti_SubscriberHandle subscription) : subscription_(subscription) {}
  CuptiRecorder(const CuptiRecorder&) = delete;
  CuptiRecorder& operator=(const CuptiRecorder&) = delete;

  ~CuptiRecorder() override {
    cudaDeviceSynchronize();
    for (const auto kind : recorded_kinds) WARPGAUGE_CUPTI(cuptiActivityDisable)(kind);
    WARPGAUGE_CUPTI(cuptiActivityFlushAll)(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
    if (subscription_ == nullptr) return;
    WARPGAUGE_CUPTI(cuptiUnsubscribe)(subscription_);
    // Until CUPTI is detached, each launch costs the host a microsecond more. But before CUDA 12.6,
    // attaching it again can crash a process that has graphs.
    constexpr std::uint32_t of_cuda_12_6 = 24;
    std::uint32_t version = 0;
    WARPGAUGE_CUPTI(cuptiGetVersion)(&version);
    if (version >= of_cuda_12_6) WARPGAUGE_CUPTI(cuptiFinalize)();
  }

  /// Returns whether CUPTI records anything on this GPU.
  bool enable() {
    WARPGAUGE_CUPTI(cuptiActivityRegisterCallbacks)(lend_buffer, read_buffer);
    for (const auto kind : recorded_kinds) {
      if (WARPGAUGE_CUPTI(cuptiActivityEnable)(kind) != CUPTI_SUCCESS) return false;
    }
    first_tick_ = cupti_ticks();
    since_first_tick_ = {};
    queue_empty_kernel(nullptr);
    const std::vector<core::KernelRecord> empty = delivered();
    if (!empty.empty()) drivers_local_bytes_ = empty.back().local_bytes;
    return !empty.empty();
  }

  std::vector<core::KernelRecord> take() override {
    std::vector<core::KernelRecord> records = delivered();
    // PyTorch's profiler leaves CUPTI counting the CPU's cycles, and not nanoseconds.
    const auto ticks = static_cast<double>(cupti_ticks() - first_tick_);
    const double seconds_per_tick = since_first_tick_.seconds() / ticks;
    const std::int64_t threads = std::int64_t{device_attribute(cudaDevAttrMultiProcessorCount)} *
                                 device_attribute(cudaDevAttrMaxThreadsPerMultiProcessor);
    for (core::KernelRecord& record : records) {
      record.seconds *= seconds_per_tick;
      record.local_bytes =
          std::max<std::int64_t>(record.local_bytes - drivers_local_bytes_, 0) / threads;
    }
    return records;
  }

 private:
  static std::vector<core::KernelRecord> delivered() {
    drain_device();
    WARPGAUGE_CUPTI(cuptiActivityFlushAll)(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
    const std::scoped_lock lock(inbox.mutex);
    return timed_in_order(std::exchange(inbox.activities, {}));
  }

  CUpti_SubscriberHandle subscription_;  // null beside an idle profiler's
  std::uint64_t first_tick_ = 0;
  Stopwatch since_first_tick_;
  std::int64_t drivers_local_bytes_ = 0;  // which even an empty kernel has
};

}  // namespace

std::unique_ptr<ActivityRecorder> ActivityRecorder::start(bool profiler_is_idle) {
  // Nsight Systems and others enter a process through this variable.
  if (std::getenv("CUDA_INJECTION64_PATH") != nullptr || cupti_library() == nullptr) return nullptr;
  // There can be only one subscriber, which is how tools keep out of each other's way.
  CUpti_SubscriberHandle subscription = nullptr;
  if (WARPGAUGE_CUPTI(cuptiSubscribe)(&subscription, ignore_callback, nullptr) != CUPTI_SUCCESS) {
    if (!profiler_is_idle) return nullptr;
    subscription = nullptr;
  }
  auto recorder = std::make_unique<CuptiRecorder>(subscription);
  return recorder->enable() ? std::move(recorder) : nullptr;
}

}  // namespace warpgauge::bench

#else

std::unique_ptr<warpgauge::bench::ActivityRecorder> warpgauge::bench::ActivityRecorder::start(
    bool /*profiler_is_idle*/) {
  return nullptr;
}

#endif
