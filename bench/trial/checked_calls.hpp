#pragma once

#include <optional>

#include "problem/case_failure.hpp"
#include "trial/problem_job.hpp"

namespace warpgauge::bench {

/// One variant on one path. `start` and `finish` go through the list in checks.cpp, whose steps are
/// made of the other functions here.
class CheckedCalls final : public Subject {
 public:
  CheckedCalls(ProblemJob& job, Path& path, VariantEntry variant, Case chosen);

  void start() override;
  Sample sample(bool checked) override;
  void finish() override;
  void describe(core::Row& row) const override;
  double link_bytes() const override;

  /// Puts another input in the buffers. The checks below then hold outputs to its answer.
  void load(const Dataset& data);
  /// One plain call, which meets poison in memory and on the chip.
  void call();
  /// Fills the outputs and scratch memory with the next poison.
  void poison();
  /// One sample as they are timed, with poison in the outputs.
  Sample poisoned_sample(bool cold = false);
  /// Makes Path::call_between_neighbours, with `data` arriving late unless it is loaded already.
  /// Returns what is wrong with the copy of the outputs.
  std::optional<WrongResult> mistake_between_neighbours(const Dataset& data);

  /// What is wrong with the inputs, the guard bands or the outputs after the latest call.
  std::optional<WrongResult> mistake();
  /// The same for other outputs than the latest call's.
  std::optional<WrongResult> mistake_in(const Arrays& outputs);
  /// Throws that, as a failure of a call that was not the first.
  void require_right_again();
  /// Hashes of the first call's outputs, and of those that were checked last.
  std::uint64_t first_fingerprint() const { return first_fingerprint_.value_or(0); }
  std::uint64_t latest_fingerprint() const;
  /// Makes more calls, to give the row their kernels and their peak memory.
  void list_kernels();

  ProblemJob& job() const { return *job_; }
  Path& path() const { return *path_; }
  const PathSetup& setup() const { return path_->setup(); }
  Session& session() const { return setup().session; }
  bool returns_its_outputs() const { return setup().framework != nullptr; }
  bool samples_from_graph() const { return setup().replays || setup().launch == Launch::graph; }
  /// Whether its samples come from a graph that was not asked for.
  bool has_taken_graph() const {
    return setup().launch == Launch::automatic && variant_.launch == Launch::graph;
  }
  const Returned* earlier_call() const { return variant_.earlier_call.get(); }
  bool has_been_sampled() const { return has_been_sampled_; }

 private:
  Poison next_poison();
  const std::string& arithmetic() const;

  ProblemJob* job_;
  Path* path_;
  VariantInUse variant_;
  Case case_;
  const Dataset* data_ = nullptr;
  unsigned char poison_ = 0x7f;
  bool has_been_sampled_ = false;
  double latest_seconds_ = 0;  // of a call in the latest sample

  core::Row findings_;  // what the checks add to a row
  std::optional<std::uint64_t> first_fingerprint_;
  Accuracy accuracy_;
  Traffic traffic_;
};

}  // namespace warpgauge::bench
