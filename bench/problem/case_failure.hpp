#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include <cuda_runtime_api.h>

#include "warpgauge/bench/job.hpp"

namespace warpgauge::bench {

/// Ends one case with a verdict other than `passed`. The run goes on.
struct CaseFailure : std::runtime_error {
  CaseFailure(Verdict how, const std::string& message, Cause why = Cause::none)
      : std::runtime_error(message), verdict(how), cause(why) {}
  explicit CaseFailure(const Outcome& outcome)
      : CaseFailure(outcome.verdict, outcome.message, outcome.cause) {}

  Outcome outcome() const { return {verdict, what(), cause}; }

  Verdict verdict;
  Cause cause;
};

/// A variant ran to its end, and a check caught it.
struct WrongResult : CaseFailure {
  explicit WrongResult(const std::string& diagnosis, Cause why = Cause::wrong_value)
      : CaseFailure(Verdict::wrong, diagnosis, why) {}
};

inline constexpr const char* gpu_is_lost = "an earlier case has left the GPU unusable";

/// The reason to skip what is left of a variant's stresses.
std::string budget_is_spent(double seconds);

Cause cause_of(cudaError_t code);

/// For a catch block: what the exception means for the case. An interruption, a UsageError and a
/// MachineError are no fault of the case's, and are thrown on.
CaseFailure current_failure(const core::CaseId& id);

/// Adds a failed or skipped case to the results. Returns the failure, if it was one.
core::Failure* record_ending(core::Results& results, const core::CaseId& id, const Outcome& outcome,
                             int machine = 0);

}  // namespace warpgauge::bench
