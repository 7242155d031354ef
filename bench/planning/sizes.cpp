#include "planning/sizes.hpp"

#include <algorithm>

#include "planning/proposals.hpp"

namespace warpgauge::bench {
namespace {

/// The problem with one size about halved, or null if the workload refuses that. An odd size is
/// tried first, since it leaves a partial tile.
std::unique_ptr<Problem> with_half(const WorkloadEntry& workload, const Problem& problem,
                                   const std::string& name) {
  const std::int64_t size = size_of(problem.params, name);
  if (size < 4) return nullptr;
  for (const std::int64_t half : {(size / 2) | 1, size / 2}) {
    std::unique_ptr<Problem> smaller =
        try_problem(workload, with_size(texts_of(problem), name, half));
    // A workload may round a size back up.
    if (smaller && size_of(smaller->params, name) < size) return smaller;
  }
  return nullptr;
}

}  // namespace

std::unique_ptr<Problem> try_problem(const WorkloadEntry& workload, const ParamTexts& given) {
  try {
    return workload.make(given, {});
  } catch (const UsageError&) {
    return nullptr;
  }
}

ParamTexts with_size(const ParamTexts& given, const std::string& name, std::int64_t size) {
  return overridden(given, {{name, std::to_string(size)}});
}

ParamTexts texts_of(const Problem& problem) {
  ParamTexts texts;
  for (const auto& [name, value] : problem.params) {
    texts.emplace_back(name, core::to_text(value));
  }
  return texts;
}

std::int64_t size_of(const core::Params& params, const std::string& name) {
  return std::get<std::int64_t>(*core::find(params, name));
}

std::int64_t total_bytes(const Problem& problem) {
  std::int64_t bytes = 0;
  for (const BufferSpec& buffer : problem.buffers) bytes += buffer.bytes();
  return bytes;
}

std::int64_t most_elements(const Problem& problem) {
  std::int64_t most = 0;
  for (const BufferSpec& buffer : problem.buffers) {
    most = std::max(most, buffer.bytes() / buffer.alignment);
  }
  return most;
}

std::unique_ptr<Problem> smaller_relative(
    const WorkloadEntry& workload, const Problem& large,
    const std::function<bool(const Problem&)>& is_small_enough) {
  std::unique_ptr<Problem> problem = workload.make(texts_of(large), {});
  std::vector<std::string> sizes = large.size_params;
  while (!sizes.empty() && !is_small_enough(*problem)) {
    const auto largest = std::ranges::max_element(
        sizes, {}, [&](const std::string& name) { return size_of(problem->params, name); });
    if (std::unique_ptr<Problem> smaller = with_half(workload, *problem, *largest)) {
      problem = std::move(smaller);
    } else {
      sizes.erase(largest);
    }
  }
  return problem;
}

}  // namespace warpgauge::bench
