#include "workload/preconditions.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "warpgauge/internal/nearest.hpp"
#include "workload/sizes.hpp"

namespace warpgauge::bench {
namespace {

SizeRule rule_of(const VariantOptions& options) {
  return {options.multiple_of, options.at_least, options.power_of_two};
}

SizeRule rule_for(const VariantOptions& options, const std::string& size) {
  const bool applies = options.sizes.empty() || std::ranges::count(options.sizes, size) > 0;
  return applies ? rule_of(options) : SizeRule{};
}

bool have_same_needs(const VariantOptions& first, const VariantOptions& second) {
  return rule_of(first) == rule_of(second) && first.sizes == second.sizes &&
         first.aligned_to == second.aligned_to;
}

}  // namespace

void require_sound_preconditions(const WorkloadEntry& workload, const VariantEntry& variant) {
  rule_of(variant.options).require_sound("the variant " + variant.name);
  std::vector<std::string> sizes;
  for (const ParameterInfo* size : size_parameters(workload)) sizes.push_back(size->name);
  for (const std::string& name : variant.options.sizes) {
    if (std::ranges::count(sizes, name) == 0) throw unknown_name("size", name, sizes);
  }
}

WorkloadEntry restricted_to(const WorkloadEntry& workload, std::vector<VariantEntry> variants) {
  WorkloadEntry restricted = workload;
  restricted.variants = std::move(variants);
  for (ParameterInfo& parameter : restricted.parameters) {
    if (parameter.type != Parameter::Type::size) continue;
    for (const VariantEntry& variant : restricted.variants) {
      parameter.rule = parameter.rule.joined(rule_for(variant.options, parameter.name));
    }
  }
  return restricted;
}

std::vector<WorkloadEntry> split_by_preconditions(const WorkloadEntry& workload) {
  std::vector<WorkloadEntry> parts;
  for (std::vector<VariantEntry> left = workload.variants; !left.empty();) {
    const VariantOptions needs = left.front().options;
    const auto others = std::ranges::stable_partition(
        left, [&](const VariantEntry& variant) { return have_same_needs(variant.options, needs); });
    parts.push_back(restricted_to(workload, {left.begin(), others.begin()}));
    left.erase(left.begin(), others.begin());
  }
  return parts;
}

std::int64_t alignment_for(const WorkloadEntry& workload) {
  std::int64_t bytes = 1;
  for (const VariantEntry& variant : workload.variants) {
    bytes = std::max(bytes, variant.options.aligned_to);
  }
  return bytes;
}

std::int64_t chunk_unit_for(const WorkloadEntry& workload, const Problem& problem) {
  std::int64_t unit = 1;
  const bool one_size_is_the_items = std::ranges::any_of(problem.size_params, [&](auto& name) {
    return size_of(problem.params, name) == problem.items;
  });
  for (const ParameterInfo* parameter : size_parameters(workload)) {
    const SizeRule& rule = parameter->rule;
    const std::int64_t size = size_of(problem.params, parameter->name);
    if (size == 0 || problem.items == 0 || problem.items % size != 0) continue;
    if (one_size_is_the_items && size != problem.items) continue;
    // A remainder could break these rules, so the items stay together.
    if (rule.power_of_two || rule.at_least > rule.multiple_of) return problem.items;
    if (rule.multiple_of > 1) unit = std::lcm(unit, problem.items / size * rule.multiple_of);
  }
  return unit;
}

void require_accepts(const VariantEntry& variant, const Problem& problem, Stress stress) {
  const VariantOptions& options = variant.options;
  if (options.most_items > 0 && problem.items > options.most_items) {
    throw Unsupported(fmt::format("it takes at most {} items", options.most_items));
  }
  for (const std::string& name : problem.size_params) {
    const SizeRule rule = rule_for(options, name);
    if (rule.allows(size_of(problem.params, name))) continue;
    throw Unsupported(fmt::format("it needs {} to be {}", name, rule.text()));
  }
  if (stress == Stress::graph && !options.can_be_captured) {
    throw Unsupported("it says that it cannot be captured");
  }
}

}  // namespace warpgauge::bench
