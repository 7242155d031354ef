#include "warpgauge/bench/registry.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "problem/variant_options.hpp"
#include "warpgauge/internal/nearest.hpp"
#include "workload/open_problem.hpp"
#include "workload/preconditions.hpp"

namespace warpgauge {
namespace {

struct Queues {
  std::vector<std::function<void(Registry&)>> workloads;
  std::vector<std::function<void(Registry&)>> variants;
};

// A function's static, because registrars run before this file's globals might.
Queues& queues() {
  static Queues instance;
  return instance;
}

template <class Entries>
void require_new_name(const Entries& entries, std::string_view kind, const std::string& name) {
  // Case names use '/', lists use ',', and Nsight Compute's filter gives the others a meaning.
  const bool is_control = std::ranges::any_of(name, [](unsigned char c) { return c <= ' '; });
  if (name.empty() || is_control || name.find_first_of("/@,[]*+\\") != std::string::npos) {
    throw UsageError(fmt::format(
        "the {} name '{}' is empty, or holds a space or one of / \\ @ , [ ] * +", kind, name));
  }
  if (std::ranges::any_of(entries, [&](const auto& entry) { return entry.name == name; })) {
    throw UsageError(fmt::format("the {} name '{}' is already taken", kind, name));
  }
}

/// Calls the code for the problem's element type. Every type has code for the same sides.
template <class Space>
ErasedVariant<Space> callable(detail::VariantCodes codes,
                              detail::ErasedFunction<Space> detail::VariantCode::* side) {
  if ((codes.front().*side).function == nullptr) return {};
  return [side, all = std::vector(codes.begin(), codes.end())](
             const Problem& problem, const RawViews& views, Context<Space>& context) {
    const std::size_t type = static_cast<const WorkloadProblem&>(problem).type_position;
    const detail::ErasedFunction<Space>& code = all[type].*side;
    code.call(code.function, problem, views, context);
    return nullptr;
  };
}

std::shared_ptr<bench::Returned> call_reference(const Problem& problem, const RawViews& views,
                                                Context<Host>& /*context*/) {
  static_cast<const WorkloadProblem&>(problem).reference(views);
  return nullptr;
}

}  // namespace

const VariantEntry& WorkloadEntry::variant(std::string_view wanted) const {
  return find_named(variants, "variant", wanted);
}

void WorkloadEntry::add(VariantEntry variant) {
  require_new_name(variants, "variant", variant.name);
  bench::require_sound_options(variant.name, variant.options);
  bench::require_sound_preconditions(*this, variant);
  variants.insert(variants.end() - 1, std::move(variant));  // the reference stays last
}

WorkloadEntry& Registry::add(WorkloadEntry workload, const Parameters& declared) {
  require_new_name(workloads_, "workload", workload.name);
  for (const Parameter& parameter : declared.all()) {
    parameter.rule.require_sound("the parameter " + parameter.name);
    if (parameter.rule != SizeRule{} && parameter.type != Parameter::Type::size) {
      throw UsageError(fmt::format("the parameter {} is no size, so it cannot be declared {}",
                                   parameter.name, parameter.rule.text()));
    }
    workload.parameters.push_back({parameter.name, parameter.help, parameter.type, parameter.get(),
                                   parameter.choices, parameter.rule});
  }
  workload.variants.push_back({.name = "reference",
                               .options = {.about = "the CPU reference itself, as a baseline"},
                               .on_host = call_reference,
                               .takes_chunks = false});
  return workloads_.emplace_back(std::move(workload));
}

const WorkloadEntry& Registry::workload(std::string_view name) const {
  return find_named(workloads_, "workload", name);
}

WorkloadEntry& Registry::workload_of(const detail::WorkloadKey& key, std::string_view variant) {
  std::vector<WorkloadEntry*> derived;
  for (WorkloadEntry& workload : workloads_) {
    if (workload.key.type == key.type) return workload;
    if (!key.has_reference && workload.key.io == key.io) derived.push_back(&workload);
  }
  if (derived.empty()) {
    throw UsageError(fmt::format(
        "the variant '{}' belongs to no workload: add a Workload<...> object for its type",
        variant));
  }
  if (derived.size() > 1) {
    throw UsageError(fmt::format(
        "the variant '{}' could belong to '{}' or '{}': give Variant<...> the workload's own type",
        variant, derived[0]->name, derived[1]->name));
  }
  return *derived.front();
}

void Registry::add_queued() {
  for (const auto& add : queues().workloads) add(*this);
  for (const auto& add : queues().variants) add(*this);
}

void queue_workload(std::function<void(Registry&)> add) {
  queues().workloads.push_back(std::move(add));
}

void queue_variant(std::function<void(Registry&)> add) {
  queues().variants.push_back(std::move(add));
}

VariantEntry detail::variant_entry(const std::string& name, VariantCodes codes,
                                   const VariantOptions& options) {
  return {name, options, callable(codes, &VariantCode::gpu), callable(codes, &VariantCode::cpu)};
}

void detail::add_variant(WorkloadEntry& workload, const VariantEntry& variant) {
  workload.add(variant);
}

WorkloadEntry& detail::add_workload(Registry& registry, const WorkloadKey& key,
                                    const std::string& name, const std::string& about,
                                    ProblemTypes types) {
  WorkloadEntry entry{
      .name = name, .about = about, .key = key, .make = std::bind_front(open_problem, types)};
  const std::unique_ptr<WorkloadProblem> defaults = create_problem(types, {});
  defaults->describe_cases(entry.presets, entry.verification);
  entry.reads_files = defaults->reads_files();
  entry.types = defaults->type_names;
  return registry.add(std::move(entry), defaults->parameters());
}

void detail::queue_workload(const WorkloadKey& key, const std::string& name,
                            const std::string& about, ProblemTypes types) {
  warpgauge::queue_workload(
      [=](Registry& registry) { add_workload(registry, key, name, about, types); });
}

void detail::queue_variant(const WorkloadKey& key, const std::string& name, VariantCodes codes,
                           const VariantOptions& options) {
  warpgauge::queue_variant(
      [key, variant = variant_entry(name, codes, options)](Registry& registry) {
        registry.workload_of(key, variant.name).add(variant);
      });
}

}  // namespace warpgauge
