#include "workload/large_job.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "problem/case_failure.hpp"
#include "trial/inspector.hpp"
#include "workload/choose_reference.hpp"
#include "workload/forecast.hpp"
#include "workload/preconditions.hpp"
#include "workload/sizes.hpp"
#include "workload/tiling.hpp"
#include "workload/workload_job.hpp"

namespace warpgauge::bench {
namespace {

constexpr unsigned char poison = 0xff;
constexpr std::int64_t tiles_checked = 16;

/// The input and the answer that a large problem's outputs are held to.
class LargeAnswer {
 public:
  LargeAnswer(const WorkloadEntry& workload, const Job& job, const WorkloadProblem& large,
              Session& session)
      : large_(large), memory_(session.memory()), tile_(tile_of(workload, large)) {
    const auto prepare = [&](const WorkloadProblem& problem) {
      require_host_memory(problem, session.inventory());
      const WorkloadReference source = choose_reference(workload, job, problem, session);
      require_quick_reference(workload, source, job.most_seconds);
      data_ = std::make_unique<Dataset>(problem, first_inputs(problem, job.seed), source.gpu);
    };
    if (tile_) prepare(*tile_);
    if (tile_ && !repeats_answer(workload, *tile_, data_->inputs())) tile_.reset();
    if (!tile_) prepare(large);
  }

  void load(Buffers& buffers) const {
    if (tile_) return load_repeated(memory_, *tile_, data_->inputs(), buffers);
    buffers.load(data_->inputs());
    buffers.restore();
  }

  /// Returns the largest share of a tolerance. Of repeated tiles, some are checked, evenly spread
  /// from the first to the last.
  double check(Path& path) const {
    Inspector inspector(memory_);
    double share = inspector.check_outputs(path, path.outputs(), *data_, {poison}).error_share;
    for (std::int64_t number = 1; tile_ && number <= tiles_checked; ++number) {
      const std::int64_t last_start = large_.items - tile_->items;
      const std::int64_t first = std::max(tile_->items, last_start * number / tiles_checked);
      bring_to_start(*tile_, first, path.caller());
      try {
        share = std::max(
            share, inspector.check_outputs(path, path.outputs(), *data_, {poison}).error_share);
      } catch (const WrongResult& wrong) {
        throw WrongResult(
            fmt::format("items {}..{} repeat the input of the first {}, and as those: {}", first,
                        first + tile_->items - 1, tile_->items, wrong.what()),
            wrong.cause);
      }
    }
    return share;
  }

 private:
  const WorkloadProblem& large_;
  MemorySystem& memory_;
  std::unique_ptr<WorkloadProblem> tile_;  // null if the answer is for the whole problem
  std::unique_ptr<Dataset> data_;
};

class LargeCase final : public Subject {
 public:
  LargeCase(Session& session, const WorkloadProblem& problem, const LargeAnswer& answer, int offset,
            VariantInUse variant)
      : answer_(answer),
        buffers_(session.memory(), Memory::device, problem, offset),
        path_(make_path({session, problem, core::device_path, buffers_, offset})),
        variant_(std::move(variant)) {}

  Sample sample(bool /*checked*/) override {
    answer_.load(buffers_);
    path_->use(variant_);
    path_->poison(poison);
    const Sample sample = path_->sample(false);
    error_share_ = answer_.check(*path_);
    return sample;
  }

  void describe(core::Row& row) const override {
    row.size_params = path_->setup().problem.size_params;
    row.items = path_->setup().problem.items;
    row.checked_runs = 1;
    row.error_share = error_share_;
  }

 private:
  const LargeAnswer& answer_;
  Buffers buffers_;
  std::unique_ptr<Path> path_;
  VariantInUse variant_;
  double error_share_ = 0;
};

class LargeJob final : public OpenJob {
 public:
  LargeJob(const WorkloadEntry& workload, const Job& job, Session& session)
      : workload_(workload), job_(job), session_(session), problem_(workload.make(job.given, {})) {
    if (job.stress == Stress::huge && most_elements(*problem_) <= past_32_bits) {
      throw Unsupported("its sizes allow no buffer of more than 2^31 elements");
    }
    answer_ = std::make_unique<LargeAnswer>(workload, job, *problem_, session);
  }

  std::unique_ptr<Subject> open(const Case& chosen) override {
    const VariantEntry& variant = workload_.variant(chosen.id.variant);
    require_accepts(variant, *problem_, job_.stress);
    require_quick_call(workload_, *problem_, session_, chosen, job_.most_seconds / 3);
    return std::make_unique<LargeCase>(session_, *problem_, *answer_, job_.offset,
                                       VariantInUse{variant, tuning_of(chosen)});
  }

 private:
  const WorkloadEntry& workload_;
  Job job_;
  Session& session_;
  std::unique_ptr<WorkloadProblem> problem_;
  std::unique_ptr<LargeAnswer> answer_;
};

}  // namespace

std::unique_ptr<OpenJob> open_large_job(const WorkloadEntry& workload, const Job& job,
                                        Session& session) {
  return std::make_unique<LargeJob>(workload, job, session);
}

}  // namespace warpgauge::bench
