#include "paths/path.hpp"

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

}  // namespace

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

Lane& Path::add_lane() {
  Lane& added = lanes_.emplace_back();
  if (setup_.kind.on_gpu) added.stream.emplace();
  return added;
}

void Path::charge(Memory memory, double seconds) {
  (memory == Memory::pinned ? one_off_.pinning : one_off_.allocation) += seconds;
}

void Path::use(VariantInUse& variant) {
  const bool is_another = variant_ != &variant || variant.scratch.empty();
  for (const Lane& lane : lanes_) {
    // A variant must not inherit the window of persisting lines that a rival set on the stream.
    if (is_another && lane.stream) clear_access_policy(lane.queue());
  }
  variant_ = &variant;
  while (variant.scratch.size() < lanes_.size()) {
    const Lane& lane = lanes_[variant.scratch.size()];
    Arena& arena = variant.scratch.emplace_back(setup_.session.memory(), working_memory()).arena();
    if (lane.stream) arena.wait_with([&lane] { lane.stream->synchronize(); });
  }
}

void Path::poison(unsigned char value) {
  caller().poison_outputs(value);
  for (Lane& lane : lanes_) {
    if (lane.working) lane.working->poison_outputs(value);
  }
  for (Scratch& scratch : variant_->scratch) scratch.poison(value);
  MemorySystem::settle(working_memory());
}

void Path::freeze_scratch(bool frozen) {
  for (Scratch& scratch : variant_->scratch) scratch.arena().freeze(frozen);
}

std::optional<std::string> Path::overrun() const {
  std::vector<Guarded> buffers;
  for (const Lane& lane : lanes_) {
    if (lane.working) lane.working->list_guarded(buffers);
  }
  for (const Scratch& scratch : variant_->scratch) scratch.list_guarded(buffers);
  caller().list_guarded(buffers);
  return first_overrun(setup_.session.memory(), buffers);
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

void Path::call(int lane, const RawViews& views, Range items) {
  const NvtxRange range("kernel");
  lanes_[lane].last_items = items;
  Arena& arena = variant_->scratch[variant_->entry.options.sequential_chunks ? 0 : lane].arena();
  if (setup_.kind.on_gpu) {
    if (variant_->leftovers) dirty_on_chip_memory(lanes_[lane].queue(), *variant_->leftovers);
    Context<Device> context(items, arena, lanes_[lane].queue(), setup_.session.gpu(),
                            &variant_->tuning);
    variant_->entry.on_device(setup_.problem, views, context);
    check(cudaGetLastError(), "launching a kernel");
  } else {
    Context<Host> context(items, arena, nullptr, {}, &variant_->tuning);
    variant_->entry.on_host(setup_.problem, views, context);
  }
}

void Path::queue_late_poison(unsigned char poison) {
  constexpr double delay_seconds = 200e-6;  // far longer than the host needs to queue a call
  queue_spin(delay_seconds, nullptr, lanes_.front().queue());
  caller().queue_reset(poison, lanes_.front().queue());
}

Stopwatch Path::start_wall_clock(bool cold) {
  if (setup_.kind.on_gpu && cold) {
    setup_.session.timer().queue_flush(lanes_.front().queue());
    drain_device();
  }
  return {};
}

Sample Path::stop_wall_clock(const Stopwatch& watch) const {
  Sample sample{.seconds = watch.seconds()};
  if (setup_.kind.on_gpu) sample.overhang_seconds = drain_device();
  return sample;
}

}  // namespace warpgauge::bench
