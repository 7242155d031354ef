#pragma once

#include <stdexcept>
#include <string>

#include "warpgauge/bench/job.hpp"

namespace warpgauge::bench {

/// Ends one case with a verdict other than `passed`. The run goes on.
struct CaseFailure : std::runtime_error {
  CaseFailure(Verdict how, const std::string& why, Symptom seen = Symptom::other)
      : std::runtime_error(why), verdict(how), symptom(seen) {}

  Outcome outcome() const { return {verdict, what(), symptom}; }

  Verdict verdict;
  Symptom symptom;
};

/// A variant ran to its end, and a defence caught it.
struct WrongResult : CaseFailure {
  explicit WrongResult(const std::string& diagnosis, Symptom seen = Symptom::other)
      : CaseFailure(Verdict::wrong, diagnosis, seen) {}
};

/// How the reason starts when the `magnitude` stress is skipped because it broke something else.
inline constexpr const char* outside_domain =
    "large inputs seem to be outside the workload's domain, which Verification::domain can state: ";

/// For a catch block: what the exception means for the case. A UsageError or a MachineError is no
/// fault of the case's, and is thrown on.
CaseFailure current_failure(const core::CaseId& id);

}  // namespace warpgauge::bench
