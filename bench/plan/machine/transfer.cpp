// `transfer`: what the link gives at each size, from each kind of memory.

#include <algorithm>
#include <array>
#include <cstring>
#include <future>

#include <fmt/format.h>

#include "gpu/nvtx.hpp"
#include "plan/machine/machine_jobs.hpp"
#include "problem/case_failure.hpp"
#include "warpgauge/internal/nearest.hpp"

namespace warpgauge::bench {
namespace {

/// What stands in for a path in this experiment.
struct Direction {
  std::string_view name;
  bool up;
  bool down;

  bool crosses_link() const { return up || down; }
  bool lands_on_device() const { return up || !down; }
  bool leaves_device() const { return down || !up; }
};

constexpr std::array<Direction, 4> directions{
    {{"h2d", true, false}, {"d2h", false, true}, {"duplex", true, true}, {"d2d", false, false}}};

std::shared_ptr<std::byte> allocate_registered(std::int64_t bytes) {
  const std::shared_ptr<std::byte> memory = allocate_pageable(bytes);
  MemorySystem::fill(Memory::pageable, memory.get(), bytes, 0);  // as a caller's data would be
  check(cudaHostRegister(memory.get(), bytes, cudaHostRegisterDefault), "registering memory");
  return {memory.get(), [memory](std::byte* data) { cudaHostUnregister(data); }};
}

/// The bytes that every case of one size sends, and the GPU memory that they go to and come from.
struct Cargo {
  std::int64_t bytes;
  std::int64_t pieces;
  std::shared_ptr<std::byte> original, readback, device_source, device_target;
  // Pinning is slow, so a variant keeps its host memory for all directions.
  std::string variant{};
  std::shared_ptr<std::byte> host_source{}, host_target{};
  double pinning_seconds = 0;
};

class TransferCase final : public Subject {
 public:
  TransferCase(Cargo cargo, Direction direction, Session& session)
      : cargo_(std::move(cargo)), direction_(direction), session_(session) {}

  Sample sample(bool checked) override {
    if (!checked) return copy();
    MemorySystem::fill(Memory::device, cargo_.device_target.get(), cargo_.bytes, 0xff);
    if (direction_.down) {
      MemorySystem::fill(Memory::pageable, cargo_.host_target.get(), cargo_.bytes, 0xff);
    }
    const Sample sample = copy();
    if (direction_.lands_on_device()) require_arrived(Memory::device, cargo_.device_target.get());
    if (direction_.down) require_arrived(Memory::pageable, cargo_.host_target.get());
    ++checked_runs_;
    return sample;
  }

  double link_bytes() const override {
    return direction_.crosses_link() ? static_cast<double>(cargo_.bytes) : 0;
  }

  void describe(core::Row& row) const override {
    const auto bytes = static_cast<double>(cargo_.bytes);
    row.kind = core::Kind::transfer;
    row.size_params = {"bytes"};
    row.items = cargo_.bytes;
    row.checked_runs = checked_runs_;
    row.bytes_read = direction_.lands_on_device() ? bytes : 0;
    row.bytes_written = direction_.leaves_device() ? bytes : 0;
    row.one_off.pinning = cargo_.pinning_seconds;
    const core::PathKind& like = direction_.crosses_link() ? core::pinned_path : core::device_path;
    set_limit(row, like);
  }

 private:
  Sample copy() { return direction_.crosses_link() ? cross_link() : copy_on_device(); }

  /// `packed` gathers the pieces on the host, inside the timed region, and sends them at once.
  void upload() const {
    const bool packs = cargo_.variant == "packed";
    const std::int64_t piece = ceil_div(cargo_.bytes, cargo_.pieces);
    for (std::int64_t at = 0; at < cargo_.bytes; at += piece) {
      const std::int64_t length = std::min(piece, cargo_.bytes - at);
      if (packs) {
        std::memcpy(cargo_.host_target.get() + at, cargo_.host_source.get() + at, length);
      } else {
        queue_copy({cargo_.device_target.get() + at, cargo_.host_source.get() + at, length},
                   up_.get());
      }
    }
    if (packs)
      queue_copy({cargo_.device_target.get(), cargo_.host_target.get(), cargo_.bytes}, up_.get());
  }

  Sample cross_link() const {
    const auto [name, up, down] = direction_;
    const auto download = [this] {
      queue_copy({cargo_.host_target.get(), cargo_.device_source.get(), cargo_.bytes}, down_.get());
    };
    const Stopwatch watch;
    if (up && down && cargo_.variant == "pageable") {
      // A copy of pageable memory blocks its thread, so two at once take two threads.
      auto other = std::async(std::launch::async, [&] {
        unpin_thread();
        check(cudaSetDevice(session_.settings().device), "choosing the device");
        download();
      });
      upload();
      other.get();
    } else {
      if (up) upload();
      if (down) download();
    }
    if (up) up_.synchronize();
    if (down) down_.synchronize();
    return {watch.seconds()};
  }

  Sample copy_on_device() {
    return session_.timer().time(up_.get(), session_.settings().cold_cache, [this] {
      queue_copy({cargo_.device_target.get(), cargo_.device_source.get(), cargo_.bytes}, up_.get());
    });
  }

  void require_arrived(Memory memory, const std::byte* data) {
    const NvtxRange range("validate");
    session_.memory().read(memory, {cargo_.readback.get(), data, cargo_.bytes});
    const std::byte* got = cargo_.readback.get();
    if (same_bytes(got, cargo_.original.get(), cargo_.bytes)) return;
    const auto [wrong, right] = std::mismatch(got, got + cargo_.bytes, cargo_.original.get());
    throw WrongResult(fmt::format("byte {} arrived as {}, and was sent as {}", wrong - got,
                                  static_cast<int>(*wrong), static_cast<int>(*right)));
  }

  Cargo cargo_;
  Direction direction_;
  Session& session_;
  int checked_runs_ = 0;
  Stream up_, down_;
};

class TransferJob final : public OpenJob {
 public:
  TransferJob(const Job& job, Session& session) : session_(session) {
    const std::int64_t bytes = given_number(job, "bytes", 0);
    MemorySystem& memory = session.memory();
    cargo_ = {.bytes = bytes,
              .pieces = given_number(job, "pieces", 1),
              .original = allocate_pageable(bytes),
              .readback = allocate_pageable(bytes),
              .device_source = memory.allocate(Memory::device, bytes),
              .device_target = memory.allocate(Memory::device, bytes)};
    std::byte* original = cargo_.original.get();
    Random(job.seed).each(ceil_div(bytes, 8), [&](std::int64_t word, Dice& dice) {
      const std::uint64_t bits = dice.bits() & 0x7f7f7f7f7f7f7f7f;  // never the poison
      std::memcpy(original + 8 * word, &bits, std::min<std::int64_t>(8, bytes - 8 * word));
    });
    memory.write(Memory::device, {cargo_.device_source.get(), original, bytes});
  }

  std::unique_ptr<Subject> open(const Case& chosen) override {
    if (cargo_.variant != chosen.id.variant) prepare_host_memory(chosen.id.variant);
    return std::make_unique<TransferCase>(cargo_, find_named(directions, "path", chosen.id.path),
                                          session_);
  }

 private:
  void prepare_host_memory(const std::string& variant) {
    cargo_.variant = variant;
    cargo_.host_source = cargo_.host_target = nullptr;
    cargo_.pinning_seconds = 0;
    if (variant == "device") return;
    auto allocate = allocate_pinned;
    if (variant == "pageable") allocate = allocate_pageable;
    if (variant == "registered") allocate = allocate_registered;
    const Stopwatch watch;
    cargo_.host_source = allocate(cargo_.bytes);
    if (variant != "pageable") cargo_.pinning_seconds = watch.seconds();
    cargo_.host_target = allocate(cargo_.bytes);
    copy_on_host({cargo_.host_source.get(), cargo_.original.get(), cargo_.bytes});
  }

  Session& session_;
  Cargo cargo_{};
};

Plan plan_transfer(const Request& request) {
  const Selection& selection = request.selection;
  if (!takes_part(request)) return {};
  std::vector<std::int64_t> sizes = sweep_sizes(4, 1 << 30);
  if (request.scope == Scope::verify) sizes = {1, 4099, 9'000'001};
  if (request.scope == Scope::quick && selection.workloads.empty()) sizes = {4, 1 << 15, 1 << 24};

  Plan plan;
  for (const std::int64_t bytes : sizes_given(selection, "bytes", sizes)) {
    const core::Params params{{"bytes", bytes}};
    Job& job = plan.emplace_back(bare_job("transfer", request, params));
    for (const char* variant : {"pageable", "pinned", "registered"}) {
      for (const char* direction : {"h2d", "d2h", "duplex"}) {
        add_case(job, request, variant, direction, params, 2 * bytes, 4 * bytes);
      }
    }
    add_case(job, request, "device", "d2d", params, 2 * bytes, 4 * bytes);
  }
  for (const std::int64_t bytes : sizes_given(selection, "bytes", {1 << 20})) {
    for (const std::int64_t pieces : sizes_given(selection, "pieces", {16, 256, 4096})) {
      if (pieces > bytes) continue;
      const core::Params params{{"bytes", bytes}, {"pieces", pieces}};
      Job& job = plan.emplace_back(bare_job("transfer", request, params));
      for (const char* variant : {"many-small", "packed"}) {
        add_case(job, request, variant, "h2d", params, 2 * bytes, 4 * bytes);
      }
    }
  }
  return plan;
}

}  // namespace

Experiment transfer_experiment() {
  return {
      {.name = "transfer",
       .about = "latency and bandwidth of copies, from 4 B to 1 GiB",
       .variants = {"pageable", "pinned", "registered", "device", "many-small", "packed"},
       .paths = {"h2d", "d2h", "duplex", "d2d"},
       .parameters = {"bytes", "pieces"}},
      plan_transfer,
      [](const Job& job, Session& session) { return std::make_unique<TransferJob>(job, session); }};
}

}  // namespace warpgauge::bench
