#include "trial/later_failures.hpp"

#include <fmt/format.h>

namespace warpgauge::bench {

bool is_about_outputs(const CaseFailure& wrong) {
  return wrong.cause != Cause::out_of_bounds && wrong.cause != Cause::changed_input;
}

WrongResult on_fresh_input(const CaseFailure& failure, std::string_view remark) {
  return WrongResult(
      fmt::format("right on one input, but not on fresh input in the same buffers{}: {}", remark,
                  failure.what()),
      failure.cause);
}

WrongResult on_later_call(const WrongResult& wrong, bool is_from_graph) {
  const char* how = is_from_graph ? " from a CUDA graph, which leaves out host code" : "";
  return WrongResult(
      fmt::format("right on its first call, but not on a later one{}: {}", how, wrong.what()),
      is_about_outputs(wrong) ? Cause::later_call : wrong.cause);
}

std::optional<CaseFailure> exception_from(const std::function<void()>& work) {
  try {
    work();
    return std::nullopt;
  } catch (...) {
    CaseFailure failure = current_failure({});
    if (failure.cause != Cause::exception) throw;
    return failure;
  }
}

}  // namespace warpgauge::bench
