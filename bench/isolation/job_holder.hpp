#pragma once

#include <memory>
#include <string>

#include "plan/experiment.hpp"
#include "problem/case_failure.hpp"

namespace warpgauge::bench {

/// Keeps the latest job open, so that consecutive cases share its input and reference answer.
class JobHolder {
 public:
  JobHolder(const Registry& registry, const Settings& settings);

  Session& session() { return session_; }
  Plan plan(const Request& request) const { return make_plan(experiments_, request); }
  /// Throws CaseFailure if the input cannot be made.
  OpenJob& open(const Job& job);

 private:
  std::vector<Experiment> experiments_;
  Session session_;
  std::unique_ptr<OpenJob> job_;
  std::string key_;
};

/// Equal for the jobs that have the same input.
std::string input_key(const Job& job);

}  // namespace warpgauge::bench
