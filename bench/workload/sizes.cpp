#include "workload/sizes.hpp"

#include <algorithm>

#include "warpgauge/internal/nearest.hpp"

namespace warpgauge::bench {
namespace {

/// The problem with one size about halved, or null if the workload refuses that. An odd size is
/// tried first, since it leaves a partial tile.
std::unique_ptr<WorkloadProblem> with_half(const WorkloadEntry& workload,
                                           const WorkloadProblem& problem,
                                           const std::string& name) {
  const std::int64_t size = size_of(problem.params, name);
  if (size < 4) return nullptr;
  for (const std::int64_t half : {(size / 2) | 1, size / 2}) {
    std::unique_ptr<WorkloadProblem> smaller =
        try_problem(workload, with_size(workload, texts_of(problem), name, half));
    // A workload may round a size back up.
    if (smaller && size_of(smaller->params, name) < size) return smaller;
  }
  return nullptr;
}

}  // namespace

std::unique_ptr<WorkloadProblem> try_problem(const WorkloadEntry& workload,
                                             const ParamTexts& given) {
  try {
    return workload.make(given, {});
  } catch (const UsageError&) {
    return nullptr;
  }
}

ParamTexts overridden(ParamTexts base, const ParamTexts& changes) {
  std::erase_if(base, [&](const auto& entry) {
    return std::ranges::count(changes, entry.first, &ParamTexts::value_type::first) > 0;
  });
  base.insert(base.end(), changes.begin(), changes.end());
  return base;
}

std::vector<const ParameterInfo*> size_parameters(const WorkloadEntry& workload) {
  std::vector<const ParameterInfo*> sizes;
  for (const ParameterInfo& parameter : workload.parameters) {
    if (parameter.type == Parameter::Type::size) sizes.push_back(&parameter);
  }
  return sizes;
}

std::int64_t allowed_size(const WorkloadEntry& workload, const std::string& name,
                          std::int64_t size) {
  return find_named(workload.parameters, "size", name).rule.rounded_up(size);
}

ParamTexts with_size(const WorkloadEntry& workload, const ParamTexts& given,
                     const std::string& name, std::int64_t size) {
  return overridden(given, {{name, std::to_string(allowed_size(workload, name, size))}});
}

ParamTexts with_allowed_sizes(const WorkloadEntry& workload, ParamTexts given) {
  for (const ParameterInfo* parameter : size_parameters(workload)) {
    std::int64_t size = std::get<std::int64_t>(parameter->default_value);
    for (const auto& [name, text] : given) {
      if (name == parameter->name) size = parse_integer(text, name);
    }
    if (!parameter->rule.allows(size)) given = with_size(workload, given, parameter->name, size);
  }
  return given;
}

ParamTexts texts_of(const WorkloadProblem& problem) {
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

std::int64_t yardstick_bytes(const WorkloadProblem& problem) {
  if (!problem.derives_tolerance) return 0;
  // There is a nearby input. An output is held in float, twice for that input, and as two doubles.
  std::int64_t bytes = 0;
  for (const BufferSpec& buffer : problem.buffers) {
    if (buffer.is_read()) bytes += buffer.bytes();
    if (buffer.is_written()) bytes += 3 * buffer.bytes() + 16 * buffer.shape.size;
  }
  return bytes;
}

std::int64_t most_elements(const WorkloadProblem& problem) {
  std::int64_t most = 0;
  for (const BufferSpec& buffer : problem.buffers) {
    most = std::max(most, buffer.bytes() / buffer.alignment);
  }
  return most;
}

std::unique_ptr<WorkloadProblem> smaller_relative(
    const WorkloadEntry& workload, const WorkloadProblem& large,
    const std::function<bool(const WorkloadProblem&)>& is_small_enough) {
  std::unique_ptr<WorkloadProblem> problem = workload.make(texts_of(large), {});
  std::vector<std::string> sizes = large.size_params;
  while (!sizes.empty() && !is_small_enough(*problem)) {
    const auto largest = std::ranges::max_element(
        sizes, {}, [&](const std::string& name) { return size_of(problem->params, name); });
    if (std::unique_ptr<WorkloadProblem> smaller = with_half(workload, *problem, *largest)) {
      problem = std::move(smaller);
    } else {
      sizes.erase(largest);
    }
  }
  return problem;
}

}  // namespace warpgauge::bench
