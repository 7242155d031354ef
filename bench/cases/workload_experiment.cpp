// A workload as an experiment: each variant on each path, against one shared reference.

#include <algorithm>
#include <optional>

#include "cases/experiment.hpp"
#include "cases/large_job.hpp"
#include "cases/stressed_case.hpp"
#include "cases/time_flags.hpp"
#include "planning/proposals.hpp"
#include "registry/buffer_files.hpp"
#include "validation/checked_calls.hpp"
#include "validation/hard_draws.hpp"
#include "validation/referee.hpp"

namespace warpgauge::bench {
namespace {

constexpr std::uint64_t fresh_seed_mask = 0x5bd1e995'9e3779b9;

/// What a workload's case borrows from its job.
struct SharedByCases {
  Path& path;
  Inspector& inspector;
  const Dataset& data;
  const Dataset* fresh_data;  // a second input, for the last check; null if there is none
  Stress stress;
};

class WorkloadCase final : public OpenCase {
 public:
  WorkloadCase(const SharedByCases& shared, const VariantEntry& variant, const Case& chosen)
      : shared_(shared),
        setup_(shared.path.setup()),
        variant_{variant, tuning_of(chosen)},
        calls_(setup_.session, shared.path, shared.inspector) {
    if (settings().mode == Mode::time && setup_.kind.on_gpu && setup_.problem.flops > 0) {
      setup_.session.calibrate_arithmetic(arithmetic());
    }
    if (settings().mode == Mode::verify && setup_.caller.memory() == Memory::device &&
        !setup_.session.instrumented()) {
      calls_.dirty_on_chip_memory_for(chosen);
    }
    shared_.path.use(variant_);
    calls_.first(shared_.data);
  }

  Sample call(bool checked) override {
    shared_.path.use(variant_);
    return calls_.again(checked, settings().mode == Mode::time && settings().cold_cache);
  }

  void finish() override {
    shared_.path.use(variant_);
    if (settings().mode == Mode::compute) deliver_answer();
    if (shared_.stress == Stress::races) calls_.beside_competitor();
    if (shared_.fresh_data == nullptr) return;
    shared_.path.freeze_scratch(false);  // A rival that has finished has loaded the fresh input.
    if (setup_.kind.on_gpu && !setup_.session.instrumented()) {
      calls_.check_overhang(setup_.session.idle_drain_seconds(fills_host_caches(setup_.kind)));
    }
    calls_.on_fresh_input(*shared_.fresh_data);
  }

  double link_bytes() const override {
    const Traffic traffic = shared_.data.traffic();
    return setup_.kind.crosses_link() ? traffic.read + traffic.written : 0;
  }

  void describe(core::Row& row) const override {
    const Traffic traffic = shared_.data.traffic();
    calls_.describe(row);
    row.size_params = setup_.problem.size_params;
    row.items = setup_.problem.items;
    row.bytes_read = traffic.read;
    row.bytes_written = traffic.written;
    row.flops = setup_.problem.flops;
    if (row.flops > 0) row.arithmetic = arithmetic();
    shared_.data.describe(row);
    set_limit(row, setup_.kind);
    if (setup_.kind.is_resident() && !row.samples_seconds.empty()) {
      flag_misleading_time(row, setup_.launch, setup_.session.inventory().machine,
                           setup_.session.gpu());
    }
    if (setup_.kind.on_gpu && !setup_.session.is_native(variant_.entry.options.architectures)) {
      row.flags.emplace_back("not-native");
    }
  }

 private:
  const Settings& settings() const { return setup_.session.settings(); }

  const std::string& arithmetic() const {
    const std::string& own = variant_.entry.options.arithmetic;
    return own.empty() ? setup_.problem.arithmetic : own;
  }

  void deliver_answer() const {
    if (settings().output.ends_with('/')) {
      if (setup_.problem.outputs_are_moved) {
        throw UsageError("cannot write " + settings().output +
                         ": the input is too far from the origin for arrays of float32 to hold "
                         "its answer, so write a .csv file");
      }
      write_outputs(setup_.problem, shared_.inspector.latest(), settings().output);
      return;
    }
    formats::Table answer = setup_.problem.answer(shared_.inspector.latest());
    if (settings().answer != nullptr) {
      *settings().answer = std::move(answer);
    } else {
      formats::write_table(settings().output, answer);
    }
  }

  SharedByCases shared_;
  const PathSetup& setup_;
  VariantInUse variant_;
  CheckedCalls calls_;
};

class WorkloadJob final : public OpenJob {
 public:
  WorkloadJob(const WorkloadEntry& workload, const Job& job, std::shared_ptr<const Problem> problem,
              Session& session)
      : workload_(workload),
        offset_(job.offset),
        stress_(job.stress),
        session_(session),
        problem_(std::move(problem)),
        data_(choose_referee(workload, job, *problem_, session), job.seed,
              {job.stress, hard_draws(job, workload.verification.domain)}),
        inspector_(session.memory(), *problem_) {
    const Mode mode = session.settings().mode;
    // Of the stresses, only a graph's replay gains anything from a second input.
    const bool is_plain = stress_ == Stress::none && (mode == Mode::time || mode == Mode::verify);
    if (is_plain || stress_ == Stress::graph) {
      fresh_data_.emplace(data_, job.seed ^ fresh_seed_mask);
    }
  }

  std::unique_ptr<OpenCase> open(const Case& chosen) override {
    const VariantEntry& variant = workload_.variant(chosen.id.variant);
    require_accepts(variant, *problem_, stress_);
    Path& path = path_for(core::path_named(chosen.id.path), chosen.chunk_items, chosen.launch);
    const SharedByCases shared{path, inspector_, data_, fresh_data_ ? &*fresh_data_ : nullptr,
                               stress_};
    return blaming_stress(std::make_unique<WorkloadCase>(shared, variant, chosen), stress_);
  }

  void drop_buffers() override {
    path_.reset();
    caller_.reset();
  }

 private:
  /// Variants share a path's buffers, and paths share the caller's. But a sanitizer must see new
  /// ones, which no earlier variant has written.
  Path& path_for(const PathKind& kind, std::int64_t chunk_items, Launch launch) {
    if (session_.memory().exact() || (caller_ && caller_->memory() != kind.memory)) drop_buffers();
    if (!caller_) {
      caller_.emplace(session_.memory(), kind.memory, *problem_, full_sizes(*problem_), offset_);
    }
    if (!path_ || &path_->setup().kind != &kind || path_->setup().chunk_items != chunk_items ||
        path_->setup().launch != launch) {
      path_.reset();
      path_ = make_path({session_, *problem_, kind, *caller_, offset_, chunk_items, launch,
                         stress_ == Stress::graph});
    }
    return *path_;
  }

  const WorkloadEntry& workload_;
  int offset_;
  Stress stress_;
  Session& session_;
  std::shared_ptr<const Problem> problem_;
  Dataset data_;
  std::optional<Dataset> fresh_data_;
  Inspector inspector_;
  std::optional<BufferSet> caller_;
  std::unique_ptr<Path> path_;
};

}  // namespace

Experiment workload_experiment(const WorkloadEntry& workload) {
  ExperimentInfo info{.name = workload.name, .about = workload.about};
  info.reads_files = true;  // Any workload reads a folder of .npy files.
  for (const PathKind& path : path_kinds) info.paths.emplace_back(path.name);
  for (const ParameterInfo& each : workload.parameters) info.parameters.push_back(each.name);
  for (const VariantEntry& variant : workload.variants) {
    info.variants.push_back(variant.name);
    for (const Tunable& each : variant.options.tunables) info.tunables.push_back(each.name);
  }
  const auto problems = std::make_shared<ProblemSource>(workload);
  const auto plan = [&workload, problems](const Request& request) {
    return plan_workload(workload, request, *problems);
  };
  const auto open = [&workload, problems](const Job& job,
                                          Session& session) -> std::unique_ptr<OpenJob> {
    const auto [problem, input_digest] = problems->problem_for(job);
    if (job.input_digest != 0 && input_digest != job.input_digest) {
      throw Unsupported(job.input + " has changed since the run began");
    }
    if (job.stress != Stress::none) require_applies(workload, *problem, job.stress);
    if (is_large(job.stress)) return open_large_job(workload, job, session);
    return std::make_unique<WorkloadJob>(workload, job, problem, session);
  };
  return {info, plan, open};
}

}  // namespace warpgauge::bench
