#include "trial/paths/path.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "gpu/host_cache.hpp"
#include "gpu/nvtx.hpp"

namespace warpgauge::bench {
namespace {

void clear_access_policy(cudaStream_t stream) {
  const cudaStreamAttrValue no_window{};
  // GPUs before Ampere have no such windows, and may refuse.
  if (cudaStreamSetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &no_window) !=
      cudaSuccess) {
    cudaGetLastError();
  }
}

/// `device`, `mapped` and `cpu`: the variant works on the caller's own buffers.
class ResidentPath final : public Path {
 public:
  explicit ResidentPath(const PathSetup& setup) : Path(setup) { add_lane(); }
};

}  // namespace

std::unique_ptr<Path> make_path(const PathSetup& setup) {
  if (setup.replays) return make_replayed_path(setup);
  if (setup.launch != Launch::single) return make_batched_path(setup);
  const bool stays_put = setup.kind.travel == core::Travel::none && setup.chunk_items == 0;
  return stays_put ? std::make_unique<ResidentPath>(setup) : make_travelling_path(setup);
}

Tuning tuning_of(const Case& chosen) {
  Tuning tuning;
  for (const auto& [name, value] : chosen.id.tuning) tuning[name] = std::get<std::int64_t>(value);
  return tuning;
}

Path::Path(const PathSetup& setup) : setup_(setup) {
  // The caller's ordinary memory is theirs with or without a GPU.
  if (caller().memory() != Memory::pageable) {
    charge(caller().memory(), caller().seconds_to_allocate());
  }
}

PathLane& Path::add_lane() {
  PathLane& added = lanes_.emplace_back();
  if (!setup_.kind.on_gpu) return added;
  added.stream =
      setup_.framework != nullptr ? setup_.framework->stream() : added.own_stream.emplace().get();
  return added;
}

void Path::charge(Memory memory, double seconds) {
  (memory == Memory::pinned ? one_off_.pinning : one_off_.allocation) += seconds;
}

void Path::use(VariantInUse& variant) {
  const bool is_another = variant_ != &variant || variant.scratch.empty();
  for (const PathLane& lane : lanes_) {
    // A variant must not inherit the window of persisting lines that a rival set on the stream.
    if (is_another && lane.own_stream) clear_access_policy(lane.stream);
  }
  if (is_another && setup_.kind.on_gpu && variant.entry.options.default_stream) {
    clear_access_policy(cudaStreamLegacy);
  }
  variant_ = &variant;
  while (variant.scratch.size() < lanes_.size()) {
    const PathLane& lane = lanes_[variant.scratch.size()];
    Arena& arena = variant.scratch.emplace_back(setup_.session.memory(), working_memory()).arena();
    if (!lane.own_stream) continue;
    arena.wait_with([used = options().default_stream ? cudaStreamLegacy : lane.stream] {
      check(cudaStreamSynchronize(used), "waiting for a stream");
    });
  }
}

cudaStream_t Path::stream() const {
  return options().default_stream ? cudaStreamLegacy : lanes_.front().stream;
}

void Path::require_aligned(const RawViews& views) const {
  const std::int64_t bytes = options().aligned_to;
  for (const RawView& view : views) {
    if (reinterpret_cast<std::intptr_t>(view.data) % bytes == 0) continue;
    throw Unsupported(fmt::format("it needs buffers that are aligned to {} bytes", bytes));
  }
}

std::shared_ptr<Returned> Path::call_on_gpu(int lane, const RawViews& views, Range items,
                                            Arena& arena) {
  cudaStream_t of_lane = lanes_[lane].stream;
  cudaStream_t used = options().default_stream ? cudaStreamLegacy : of_lane;
  // A pipeline's copies stay on the lane's stream, so the two streams take turns.
  const auto hand_over = [&](cudaStream_t from, cudaStream_t to) {
    if (from == to || !lanes_[lane].working) return;
    std::optional<Event>& done = lanes_[lane].handed_over;
    if (!done) done.emplace(cudaEventDisableTiming);
    done->record(from);
    done->hold(to);
  };
  Context<Device> context(items, arena, used, setup_.session.gpu(), &variant_->tuning);
  hand_over(of_lane, used);
  std::shared_ptr<Returned> returned = variant_->entry.on_device(setup_.problem, views, context);
  check(cudaGetLastError(), "launching a kernel");
  hand_over(used, of_lane);
  return returned;
}

void Path::call(int lane, const RawViews& views, Range items) {
  const NvtxRange range("kernel");
  if (options().aligned_to > 1) require_aligned(views);
  lanes_[lane].last_items = items;
  const VariantEntry& entry = variant_->entry;
  Arena& arena = variant_->scratch[entry.options.sequential_chunks ? 0 : lane].arena();
  const auto invoke = [&] {
    if (setup_.kind.on_gpu) return call_on_gpu(lane, views, items, arena);
    Context<Host> context(items, arena, nullptr, {}, &variant_->tuning);
    return entry.on_host(setup_.problem, views, context);
  };
  if (setup_.framework == nullptr) {
    invoke();
    return;
  }
  // With the last outputs freed first, an allocator that caches gives every call the same memory.
  variant_->returned = nullptr;
  if (poison_ && !setup_.session.memory().exact()) {
    std::unique_ptr<Allocations>& allocations = variant_->allocations;
    if (!allocations) allocations = std::make_unique<Allocations>(setup_.session.memory());
    allocations->start_call(poison_->in_memory);
    setup_.framework->allocating_from(*allocations, [&] { variant_->returned = invoke(); });
  } else {
    variant_->returned = invoke();
  }
}

Sample Path::time_one_call(bool cold) {
  variant_->returned = nullptr;  // Freeing them is no part of the time.
  if (!setup_.kind.is_resident()) {
    const Sample sample = time_on_wall_clock(cold);
    if (setup_.kind.on_gpu) drain_device();
    return sample;
  }
  const bool is_slow_to_queue = setup_.framework != nullptr && variant_->host.seconds > 0;
  const double head_start =
      is_slow_to_queue ? std::min(200e-6 + 3 * variant_->host.seconds, longest_head_start_seconds)
                       : 0;
  Sample sample = setup_.session.timer().time(
      stream(), cold, [this] { call_on(caller().views()); },
      {.head_start_seconds = head_start, .queue_before = [this] { queue_leftovers(); }});
  sample.host_bound =
      head_start > 0 && (variant_->host.waits || sample.queueing_seconds > head_start);
  return sample;
}

Sample Path::time_on_wall_clock(bool cold) {
  const Stopwatch watch = start_wall_clock(cold);
  call_on(caller().views());
  if (setup_.kind.on_gpu) check(cudaStreamSynchronize(stream()), "waiting for a stream");
  return {.seconds = watch.seconds()};
}

RepeatableCall Path::plain_call(cudaStream_t stream, bool cold) {
  const auto prepare = [this, stream, cold] {
    variant_->returned = nullptr;
    caller().restore();
    if (cold) setup_.session.timer().queue_flush(stream);
  };
  return {stream, [this] { call_on(caller().views()); }, prepare};
}

void Path::learn_host_cost() { variant_->host = measure_host_cost(plain_call(stream())); }

void Path::on_capturable_stream(const std::function<void(cudaStream_t)>& work) {
  if (setup_.framework == nullptr) return work(stream());
  setup_.framework->on_capturable_stream([&] { work(setup_.framework->stream()); });
}

PreparedBatch Path::prepare_batch(Launch launch, BatchSize size,
                                  const Batch::QueueCall& queue_call) {
  Batch calls(setup_.session.timer(), stream(), size, queue_call);
  if (launch != Launch::graph) return {std::move(calls), nullptr};
  if (options().default_stream) {
    throw Unsupported("it launches on the default stream, which a CUDA graph cannot capture");
  }
  on_capturable_stream([&](cudaStream_t capturable) {
    if (setup_.framework == nullptr) return calls.capture(capturable);
    if (capturable != stream()) {
      // Libraries make their workspaces in the first call on a stream.
      caller().restore();
      call_on(caller().views());
      drain_device();
    }
    calls.capture(capturable, std::bind_front(&Framework::around_capture, setup_.framework));
  });
  return {std::move(calls), variant_->returned};
}

Sample Path::time_batch(PreparedBatch& batch, bool cold) {
  Sample sample = batch.calls.time(cold);
  if (variant_->host.waits) sample.host_bound = true;
  if (batch.in_graph) variant_->returned = batch.in_graph;
  return sample;
}

Stopwatch Path::start_wall_clock(bool cold) {
  // The CPU reads only pageable memory.
  for (const Guarded& each : cold ? guarded_buffers() : std::vector<Guarded>{}) {
    if (each.buffer->memory() != Memory::pageable) continue;
    evict_from_host_caches({each.buffer->data(), static_cast<std::size_t>(each.buffer->bytes())});
  }
  if (setup_.kind.on_gpu && cold) {
    setup_.session.timer().queue_flush(stream());
    drain_device();
  }
  return {};
}

Arrays Path::outputs() const {
  if (setup_.framework == nullptr) return caller().outputs();
  Arrays returned = variant_->returned->arrays();
  if (!setup_.kind.on_gpu && std::ranges::count(returned, Memory::device, &Array::memory) > 0) {
    throw std::runtime_error(
        "it returned an array on the GPU, but its inputs are on the host, so the wall clock would "
        "miss work that is still queued. Put the inputs on the GPU, or bring the output back");
  }
  return returned;
}

const Buffers& Path::working_buffers() const {
  const std::optional<Buffers>& own = lanes_.front().working;
  return own ? *own : caller();
}

std::shared_ptr<std::byte> Path::owner_of(std::size_t buffer, const RawView& /*view*/) const {
  return working_buffers()[buffer].share();
}

std::vector<Guarded> Path::guarded_buffers() const {
  std::vector<Guarded> buffers;
  for (const PathLane& lane : lanes_) {
    if (lane.working) lane.working->list_guarded(buffers);
  }
  for (const Scratch& scratch : variant_->scratch) scratch.list_guarded(buffers);
  caller().list_guarded(buffers);
  return buffers;
}

void Path::freeze_scratch(bool frozen) {
  for (Scratch& scratch : variant_->scratch) scratch.arena().freeze(frozen);
}

std::int64_t Path::scratch_bytes() const {
  std::int64_t bytes = 0;
  for (Scratch& scratch : variant_->scratch) bytes += scratch.arena().peak_bytes();
  return bytes;
}

core::OneOffCosts Path::one_off() const {
  core::OneOffCosts costs = one_off_;
  for (Scratch& scratch : variant_->scratch) {
    costs.setup += scratch.arena().setup_seconds();
  }
  return costs;
}

}  // namespace warpgauge::bench
