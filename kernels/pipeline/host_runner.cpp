#include "warpgauge/kernels/host_runner.hpp"

#include <algorithm>
#include <deque>

#include "warpgauge/internal/pipeline.hpp"
#include "warpgauge/kernels/current_device.hpp"

namespace warpgauge {
namespace {

using namespace pipelining;

// Below these sizes, starting copies or staging threads costs more than it saves.
constexpr std::int64_t bytes_worth_copying = 1 << 20;
constexpr std::int64_t bytes_worth_staging = 8 << 20;

void require_lengths(const BufferLayout& layout, const RawViews& views) {
  if (layout.items < 0) throw UsageError("the number of items is negative");
  for (std::size_t i = 0; i < views.size(); ++i) {
    const BufferSpec& buffer = layout.buffers[i];
    if (views[i].size == buffer.shape.size) continue;
    throw UsageError("the buffer '" + buffer.name + "' has " + std::to_string(views[i].size) +
                     " elements, and needs " + std::to_string(buffer.shape.size));
  }
}

/// Whether the GPU can address it as it is. Device memory is refused.
bool is_pinned(const BufferSpec& buffer, RawView view) {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, view.data), "asking what a pointer is");
  if (view.data == nullptr || attributes.type == cudaMemoryTypeDevice) {
    throw UsageError("the buffer '" + buffer.name + "' is not host memory");
  }
  return attributes.type == cudaMemoryTypeHost && attributes.devicePointer == view.data;
}

const PathKind& choose_path(const BufferLayout& layout, const RawViews& views,
                            std::int64_t device_bytes) {
  std::int64_t pinned = 0;
  std::int64_t pageable = 0;
  for (std::size_t i = 0; i < views.size(); ++i) {
    const BufferSpec& buffer = layout.buffers[i];
    if (buffer.bytes() == 0) continue;
    if (is_pinned(buffer, views[i])) {
      pinned += buffer.bytes();
    } else {
      pageable += buffer.bytes();
    }
  }
  if (pageable == 0 && pinned < bytes_worth_copying) return core::path_named("mapped");
  // A count or a small table in ordinary memory should not make the rest go through staging.
  if (pageable < pinned / 100) return core::path_named("pinned-pipelined");
  const bool is_small = pinned + pageable < std::min(bytes_worth_staging, device_bytes / 4);
  return core::path_named(is_small ? "pageable" : "pageable-pipelined");
}

/// Each buffer starts on a boundary that cudaMalloc would give it, and has an address of its own.
std::int64_t room_for(const BufferSpec& buffer, std::int64_t elements) {
  constexpr std::int64_t alignment = 256;
  return ceil_div(std::max<std::int64_t>(elements * buffer.element_bytes, 1), alignment) *
         alignment;
}

}  // namespace

struct HostRunner::Resources {
  struct Lane {
    Stream stream;
    Arena scratch{allocate_device};
  };

  explicit Resources(std::int64_t wanted_bytes) : device_bytes(wanted_bytes) {
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "asking for the free memory");
    if (device_bytes == 0) device_bytes = static_cast<std::int64_t>(free / 4 * 3);
  }

  /// The one block that holds all of a call's buffers.
  std::byte* device_block(std::int64_t bytes) {
    if (!block || bytes > block_bytes) {
      block.reset();  // A large call may fit the GPU only without it.
      block = allocate_device(bytes);
      block_bytes = bytes;
    }
    return block.get();
  }

  /// Gives each lane its stream, and buffers for its chunks.
  void add_lanes(PipelineSetup& setup) {
    const auto& buffers = setup.layout.buffers;
    while (std::ssize(lanes) < setup.chunking.lanes) lanes.emplace_back();
    std::int64_t bytes = 0;
    for (int index = 0; index < setup.chunking.lanes; ++index) {
      LaneSetup& lane = setup.lanes.emplace_back(LaneSetup{lanes[index].stream.get(), {}});
      const std::vector<std::int64_t> sizes = lane_sizes(setup.layout, setup.chunking, index);
      for (std::size_t i = 0; i < sizes.size(); ++i) {
        lane.buffers.push_back({nullptr, sizes[i]});
        bytes += room_for(buffers[i], sizes[i]);
      }
    }
    std::byte* next = device_block(bytes);
    for (LaneSetup& lane : setup.lanes) {
      for (std::size_t i = 0; i < lane.buffers.size(); ++i) {
        lane.buffers[i].data = next;
        next += room_for(buffers[i], lane.buffers[i].size);
      }
    }
  }

  void compute(int lane, const RawViews& views, Range items, const Call& call, ChunkOrder order) {
    Arena& scratch = lanes[order == ChunkOrder::sequential ? 0 : lane].scratch;
    Context<Device> context(items, scratch, lanes[lane].stream.get(), gpu);
    call(views, context);
    check(cudaGetLastError(), "launching a kernel");
  }

  void run(const BufferLayout& layout, const RawViews& views, const Call& call, ChunkOrder order) {
    path = &choose_path(layout, views, device_bytes);
    PipelineSetup setup{layout, *path, plan_chunks(layout, *path, 0, device_bytes)};
    chunks = setup.chunking.chunks;
    if (path->travel == Travel::none) {
      if (lanes.empty()) lanes.emplace_back();
      compute(0, views, {0, layout.items}, call, order);
      lanes.front().stream.synchronize();
      return;
    }
    add_lanes(setup);
    if (path->is_staged()) {
      if (!stager) stager.emplace(device, bytes_worth_staging, Stager::most_lanes());
      setup.stager = &*stager;
    }
    pinned.reset();
    pageable.reset();
    setup.allocate = [this](Memory memory, std::int64_t bytes) {
      Arena& arena = memory == Memory::pinned ? pinned : pageable;
      return std::shared_ptr<std::byte>(arena.allocate(bytes), [](std::byte*) {});
    };
    setup.compute = [&](int lane, const RawViews& chunk, Range items) {
      compute(lane, chunk, items, call, order);
    };
    make_pipeline(std::move(setup))->run(views, order);
  }

  GpuTraits gpu = gpu_traits();
  int device = current_device();
  std::int64_t device_bytes;
  std::deque<Lane> lanes;
  std::shared_ptr<std::byte> block;
  std::int64_t block_bytes = 0;
  Arena pinned{allocate_pinned};
  Arena pageable{allocate_host};
  std::optional<Stager> stager;
  const PathKind* path = nullptr;
  std::int64_t chunks = 0;
};

HostRunner::HostRunner(std::int64_t device_bytes) : device_bytes_(device_bytes) {}
HostRunner::~HostRunner() = default;
HostRunner::HostRunner(HostRunner&&) noexcept = default;
HostRunner& HostRunner::operator=(HostRunner&&) noexcept = default;

std::string_view HostRunner::path() const {
  return resources_ && resources_->path != nullptr ? resources_->path->name : "";
}

std::int64_t HostRunner::chunks() const { return resources_ ? resources_->chunks : 0; }

void HostRunner::add_counts(std::vector<BufferSpec>& buffers, RawViews& views) {
  detail::add_counts(buffers, detail::element_layout<std::int64_t>());
  views.resize(buffers.size());
  for (const BufferSpec& buffer : buffers) {
    if (buffer.count_buffer < 0) continue;
    const auto count = *static_cast<Count<Host>*>(buffer.shape.count);
    views[buffer.count_buffer] = {reinterpret_cast<std::byte*>(count.data()), count.size()};
  }
}

void HostRunner::run_erased(const BufferLayout& layout, const RawViews& views, const Call& call,
                            ChunkOrder order) {
  require_lengths(layout, views);
  if (!resources_) resources_ = std::make_unique<Resources>(device_bytes_);
  if (current_device() != resources_->device) {
    throw UsageError("this HostRunner belongs to device " + std::to_string(resources_->device) +
                     ", which is not the current one");
  }
  try {
    resources_->run(layout, views, call, order);
  } catch (const CudaError& error) {
    // The next call starts afresh, and so has all the memory that this one's buffers took.
    if (error.code() == cudaErrorMemoryAllocation) resources_.reset();
    throw;
  }
}

}  // namespace warpgauge
