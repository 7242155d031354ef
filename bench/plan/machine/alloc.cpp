// `alloc`: what it costs to get memory for a result, and to launch a kernel at all.

#include <cstdint>
#include <limits>

#include <fmt/format.h>

#include "gpu/graph.hpp"
#include "gpu/probes.hpp"
#include "plan/machine/machine_jobs.hpp"
#include "problem/case_failure.hpp"
#include "problem/diagnosis.hpp"
#include "warpgauge/kernels/current_device.hpp"
#include "warpgauge/kernels/ring.hpp"
#include "warpgauge/reference/ring.hpp"

namespace warpgauge::bench {
namespace {

/// A pool that keeps what is freed. The default pool hands it back at each synchronisation.
std::shared_ptr<CUmemPoolHandle_st> make_pool() {
  if (device_attribute(cudaDevAttrMemoryPoolsSupported) == 0) {
    throw Unsupported("this GPU has no stream-ordered allocator");
  }
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {cudaMemLocationTypeDevice, current_device()};
  cudaMemPool_t pool = nullptr;
  check(cudaMemPoolCreate(&pool, &properties), "creating a memory pool");
  std::shared_ptr<CUmemPoolHandle_st> owner(pool, cudaMemPoolDestroy);
  std::uint64_t keep = std::numeric_limits<std::uint64_t>::max();
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep), "setting up a pool");
  return owner;
}

template <class Space>
Ring::Io<Space> halves(std::byte* memory, std::int64_t n) {
  const auto both = View<float, Space>::unchecked(reinterpret_cast<float*>(memory), 2 * n);
  return {both.subview(0, n), both.subview(n, n)};
}

/// One call: get memory, compute a ring in it, copy that to pinned memory, give the memory back.
class AllocCase final : public Subject {
 public:
  AllocCase(const std::string& variant, std::int64_t n, Session& session)
      : session_(session),
        bytes_(2 * n * std::int64_t{sizeof(float)}),
        got_(allocate_pinned(bytes_)),
        want_(allocate_pageable(bytes_)),
        in_fixed_array_(variant == "symbol") {
    params_.n = n;
    if (in_fixed_array_ && 2 * n > fixed_array_floats) {
      throw Unsupported(fmt::format("the fixed array holds {} points", fixed_array_floats / 2));
    }
    if (in_fixed_array_) kept_ = {reinterpret_cast<std::byte*>(fixed_array()), [](std::byte*) {}};
    if (variant == "reused") kept_ = allocate_device(bytes_);
    if (variant == "pool") pool_ = make_pool();
  }

  Sample sample(bool checked) override {
    if (checked) change_problem();
    const Stopwatch watch;
    compute_in(memory_for_call());
    const Sample sample{watch.seconds()};
    if (checked) require_right();
    return sample;
  }

  double link_bytes() const override { return static_cast<double>(bytes_); }

  void describe(core::Row& row) const override {
    row.kind = core::Kind::alloc;
    row.size_params = {"n"};
    row.items = params_.n;
    row.bytes_written = link_bytes();
    row.checked_runs = checked_runs_;
    row.limit_seconds = row.ceilings.d2h > 0 ? row.bytes_written / row.ceilings.d2h : 0;
  }

 private:
  std::shared_ptr<std::byte> memory_for_call() {
    if (kept_) return kept_;
    if (!pool_) return allocate_device(bytes_);
    void* memory = nullptr;
    check(cudaMallocFromPoolAsync(&memory, bytes_, pool_.get(), stream_.get()), "using the pool");
    return {static_cast<std::byte*>(memory),
            [this](std::byte* data) { cudaFreeAsync(data, stream_.get()); }};
  }

  /// Memory that is allocated inside the call cannot be poisoned, so a new radius makes stale
  /// contents wrong.
  void change_problem() {
    params_.radius += 1;
    reference::ring(halves<Host>(want_.get(), params_.n), params_);
    MemorySystem::fill(Memory::pinned, got_.get(), bytes_, 0xff);
  }

  void compute_in(const std::shared_ptr<std::byte>& memory) {
    Context<Device> context({0, params_.n}, arena_, stream_.get(), session_.gpu());
    ring::tuned(halves<Device>(memory.get(), params_.n), params_, context);
    if (in_fixed_array_) {
      queue_read_fixed_array(reinterpret_cast<float*>(got_.get()), 2 * params_.n, stream_.get());
    } else {
      queue_copy({got_.get(), memory.get(), bytes_}, stream_.get());
    }
    stream_.synchronize();
  }

  void require_right() {
    ++checked_runs_;
    Checker checker(0xff);
    reference::check_ring(halves<Host>(got_.get(), params_.n), halves<Host>(want_.get(), params_.n),
                          params_, checker);
    if (checker.passed()) return;
    throw WrongResult(diagnose(checker.findings().front(), {.name = "the ring", .shape = {}}));
  }

  Session& session_;
  Ring::Params params_;
  std::int64_t bytes_;
  std::shared_ptr<std::byte> got_, want_;
  bool in_fixed_array_;
  std::shared_ptr<std::byte> kept_;  // set if every call uses the same memory
  std::shared_ptr<CUmemPoolHandle_st> pool_;
  int checked_runs_ = 0;
  Stream stream_;
  Arena arena_{allocate_device};
};

/// Empty kernels, from the first launch until the host knows that the last has finished.
class LaunchCase final : public Subject {
 public:
  LaunchCase(bool in_graph, std::int64_t kernels) : kernels_(kernels) {
    queue_all();  // This loads the kernel, which must not happen during a capture.
    if (in_graph) graph_.emplace(stream_.get(), [this] { queue_all(); });
  }

  Sample sample(bool /*checked*/) override {
    const Stopwatch watch;
    if (graph_) {
      graph_->launch(stream_.get());
    } else {
      queue_all();
    }
    stream_.synchronize();
    return {watch.seconds()};
  }

  void describe(core::Row& row) const override {
    row.kind = core::Kind::alloc;
    row.size_params = {"kernels"};
    row.items = kernels_;
  }

 private:
  void queue_all() const {
    for (std::int64_t i = 0; i < kernels_; ++i) queue_empty_kernel(stream_.get());
  }

  std::int64_t kernels_;
  Stream stream_;
  std::optional<Graph> graph_;
};

class AllocJob final : public OpenJob {
 public:
  AllocJob(Job job, Session& session) : job_(std::move(job)), session_(session) {}

  std::unique_ptr<Subject> open(const Case& chosen) override {
    const std::string& variant = chosen.id.variant;
    const std::int64_t n = given_number(job_, "n", 0);
    if (n > 0) return std::make_unique<AllocCase>(variant, n, session_);
    return std::make_unique<LaunchCase>(variant == "graph", given_number(job_, "kernels", 1));
  }

 private:
  Job job_;
  Session& session_;
};

Plan plan_alloc(const Request& request) {
  if (!takes_part(request)) return {};
  Plan plan;
  for (const std::int64_t n : sizes_given(request.selection, "n", {4, 12, 20, 1 << 20, 1 << 24})) {
    const core::Params params{{"n", n}};
    Job& job = plan.emplace_back(bare_job("alloc", request, params));
    const bool fits_array = 2 * n <= fixed_array_floats || job.size_was_named;
    for (const std::string_view variant : {"malloc", "pool", "reused", "symbol"}) {
      if (variant == "symbol" && !fits_array) continue;
      add_case(job, request, variant, "pinned", params, 8 * n, 16 * n);
    }
  }
  if (request.scope == Scope::verify) return plan;  // an empty kernel has no output to check
  for (const std::int64_t kernels : sizes_given(request.selection, "kernels", {1, 100})) {
    const core::Params params{{"kernels", kernels}};
    Job& job = plan.emplace_back(bare_job("alloc", request, params));
    for (const char* variant : {"launch", "graph"}) {
      add_case(job, request, variant, "device", params, 0, 0);
    }
  }
  return plan;
}

}  // namespace

Experiment alloc_experiment() {
  return {
      {.name = "alloc",
       .about = "the cost of getting memory for a result, and of a launch",
       .variants = {"malloc", "pool", "reused", "symbol", "launch", "graph"},
       .paths = {"pinned", "device"},
       .parameters = {"n", "kernels"}},
      plan_alloc,
      [](const Job& job, Session& session) { return std::make_unique<AllocJob>(job, session); }};
}

}  // namespace warpgauge::bench
