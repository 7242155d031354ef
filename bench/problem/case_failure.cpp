#include "problem/case_failure.hpp"

#include <new>

#include <fmt/format.h>

#include "gpu/memory_system.hpp"
#include "problem/cause.hpp"

namespace warpgauge::bench {
namespace {

const char* status_of(Verdict verdict) {
  if (verdict == Verdict::wrong) return "wrong";
  return verdict == Verdict::crashed ? "crashed" : "timeout";
}

}  // namespace

std::string budget_is_spent(double seconds) {
  return fmt::format("it does not fit the budget of {} s for each variant", seconds);
}

Cause cause_of(cudaError_t code) {
  switch (code) {
    case cudaErrorInvalidConfiguration:
    case cudaErrorLaunchOutOfResources:
    case cudaErrorCooperativeLaunchTooLarge:
    case cudaErrorInvalidValue:
      return Cause::cannot_launch;
    case cudaErrorLaunchFailure:
    case cudaErrorAssert:
      return Cause::trap;
    default:
      return Cause::gpu_fault;
  }
}

CaseFailure current_failure(const core::CaseId& id) {
  try {
    throw;
  } catch (const CaseFailure& failure) {
    return failure;
  } catch (const Unsupported& reason) {
    return {Verdict::unsupported, reason.what()};
  } catch (const OverBudget& reason) {
    return {Verdict::out_of_memory, reason.what()};
  } catch (const std::bad_alloc&) {
    return {Verdict::out_of_memory, "it ran out of memory"};
  } catch (const CudaError& error) {
    if (error.code() == cudaErrorMemoryAllocation) return {Verdict::out_of_memory, error.what()};
    const Cause cause = cause_of(error.code());
    // Only a setting that --tune proposed is excused: a variant's own must launch.
    if (!id.tuning.empty() && cause == Cause::cannot_launch) {
      return {Verdict::unsupported, std::string("this setting cannot launch: ") + error.what()};
    }
    return {Verdict::crashed, error.what(), cause};
  } catch (const Interrupted&) {
    throw;
  } catch (const UsageError&) {
    throw;
  } catch (const MachineError&) {
    throw;
  } catch (const std::exception& error) {
    return {Verdict::crashed, error.what(), Cause::exception};
  }
}

core::Failure* record_ending(core::Results& results, const core::CaseId& id, const Outcome& outcome,
                             int machine) {
  if (outcome.failed()) {
    results.failures.push_back({.id = id,
                                .status = status_of(outcome.verdict),
                                .message = outcome.message,
                                .machine = machine,
                                .cause = std::string(cause_name(outcome.cause))});
    return &results.failures.back();
  }
  if (outcome.verdict != Verdict::passed) results.skipped.push_back({id, outcome.message, machine});
  return nullptr;
}

}  // namespace warpgauge::bench
