// Turns a workload's proposals into jobs, under the user's selection.

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "plan/proposals.hpp"
#include "warpgauge/detail/chunking.hpp"
#include "workload/preconditions.hpp"
#include "workload/sizes.hpp"

namespace warpgauge::bench {
namespace {

void require_few_enough(std::size_t cases) {
  if (cases <= most_cases) return;
  throw UsageError(
      fmt::format("the selection has more than {} cases; give fewer values", most_cases));
}

/// Every way to take one value for each name.
template <class Value>
auto combinations(const std::vector<std::pair<std::string, std::vector<Value>>>& axes) {
  std::vector<std::vector<std::pair<std::string, Value>>> all(1);
  for (const auto& [name, values] : axes) {
    require_few_enough(all.size() * values.size());
    decltype(all) longer;
    for (const auto& prefix : all) {
      for (const Value& value : values) longer.emplace_back(prefix).emplace_back(name, value);
    }
    all = std::move(longer);
  }
  return all;
}

std::vector<ParamTexts> fixed_params(const WorkloadEntry& workload, const Request& request) {
  auto axes = request.selection.params;
  std::erase_if(axes, [&](const auto& axis) {
    return std::ranges::count(workload.parameters, axis.first, &ParameterInfo::name) == 0;
  });
  // The presets and `verify` cover every element type, unless the user or a file chooses.
  const bool names_type = std::ranges::count(axes, "type", &decltype(axes)::value_type::first) > 0;
  if (!workload.types.empty() && !names_type && request.scope != Scope::defaults &&
      request.selection.input.empty()) {
    axes.emplace_back("type", workload.types);
  }
  return combinations(axes);
}

std::vector<core::Params> tunings(const VariantEntry& variant, const Selection& selection) {
  std::vector<std::pair<std::string, std::vector<core::Value>>> axes;
  for (const Tunable& asked : selection.tune) {
    const auto own = std::ranges::find(variant.options.tunables, asked.name, &Tunable::name);
    if (own == variant.options.tunables.end()) continue;
    const auto& values = asked.values.empty() ? own->values : asked.values;
    if (!values.empty()) axes.push_back({asked.name, {values.begin(), values.end()}});
  }
  return combinations(axes);
}

std::vector<VariantEntry> picked_variants(const WorkloadEntry& workload, const Request& request) {
  std::vector<VariantEntry> variants = workload.variants;
  std::erase_if(variants, [&](const VariantEntry& variant) {
    return !picks(request.selection.variants, variant.name);
  });
  return variants;
}

/// The last part of the path, whether or not a folder was given with a final slash.
std::string input_name(const std::filesystem::path& input) {
  return input.has_filename() ? input.filename() : input.parent_path().filename();
}

/// A kernel that works on host memory in place fetches a value over the link each time that it uses
/// it. One call of a large matrix product then takes many seconds.
bool rereads_over_link(const core::PathKind& path, const WorkloadProblem& problem) {
  constexpr double most_flops_per_byte = 32;
  return path.crosses_link() && path.travel == core::Travel::none && problem.flops > 0x1p28 &&
         problem.flops > most_flops_per_byte * static_cast<double>(total_bytes(problem));
}

class WorkloadPlanner {
 public:
  WorkloadPlanner(const WorkloadEntry& workload, const Request& request, ProblemSource& problems)
      : workload_(workload),
        problems_(problems),
        request_(request),
        selection_(request.selection) {}

  /// `rivals` is the workload, restricted to the variants that get this input.
  void add(const WorkloadEntry& rivals, Proposal proposal, const ParamTexts& fixed) {
    keep_to_preconditions(rivals, proposal);
    const bool size_was_named = !selection_.input.empty() ||
                                std::ranges::any_of(size_parameters(workload_), [&](auto* size) {
                                  return gives(fixed, size->name);
                                });
    Job job{.experiment = workload_.name,
            .given = overridden(proposal.given, fixed),
            .input = selection_.input,
            .seed = selection_.seed + proposal.seed_step,
            .offset = selection_.offset != 0 ? selection_.offset : proposal.offset,
            .limits = proposal.limits,
            .size_was_named = size_was_named && !is_large(proposal.stress),
            .stress = proposal.stress};
    if (job.stress == Stress::stray) job.offset = 0;  // The edge decides where buffers start.
    if (proposal.optional && !size_was_named && !accepts_size(proposal.given)) return;
    const auto [problem, input_digest] = problems_.problem_for(job);
    if (request_.largest > 0 && problem->items > request_.largest && !size_was_named) return;
    job.size_params = problem->size_params;
    job.notes = problem->notes;
    job.input_digest = input_digest;
    for (const std::string& missing : problem->missing_inputs) {
      if (!selection_.generates_missing_inputs) {
        throw UsageError(missing + ". Add that file, or give --seed to have it generated");
      }
      job.notes.push_back(missing + ", so it was generated.");
    }

    const std::int64_t chunk_unit = chunk_unit_for(rivals, *problem);
    for (const core::PathKind& path : core::path_kinds) {
      if (!runs_on(path, proposal, *problem)) continue;
      if (selection_.paths.empty() && rereads_over_link(path, *problem)) {
        job.notes.push_back(workload_.name +
                            " uses each byte many times, so its large cases leave "
                            "out the mapped path. --path mapped runs it.");
        continue;
      }
      for (const VariantEntry& variant : rivals.variants) {
        if (!runs_on(path, variant, proposal) || is_too_slow(variant, *problem)) continue;
        for (const core::Params& tuning : tunings(variant, selection_)) {
          job.cases.push_back(make_case(job, proposal, *problem, path, variant));
          job.cases.back().id.tuning = tuning;
          if (path.takes_chunks()) job.cases.back().chunk_unit = chunk_unit;
        }
      }
    }
    merge(std::move(job), core::to_text(problem->params));
  }

  Plan take() { return std::move(plan_); }

 private:
  bool verifying() const {
    return request_.scope == Scope::verify || request_.scope == Scope::sanitize;
  }

  /// If the workload refuses the rounded sizes, the others stay, and some variants are skipped.
  void keep_to_preconditions(const WorkloadEntry& rivals, Proposal& proposal) const {
    if (alignment_for(rivals) > 1) proposal.offset = 0;
    if (!selection_.input.empty()) return;
    const ParamTexts rounded = with_allowed_sizes(rivals, proposal.given);
    if (rounded != proposal.given && accepts_size(rounded)) proposal.given = rounded;
  }

  bool accepts_size(const ParamTexts& given) const {
    ParamTexts sizes = given;
    std::erase_if(sizes, [&](const auto& entry) {
      return std::ranges::count(size_parameters(workload_), entry.first, &ParameterInfo::name) == 0;
    });
    return try_problem(workload_, sizes) != nullptr;
  }

  bool runs_on(const core::PathKind& path, const Proposal& proposal,
               const WorkloadProblem& problem) const {
    const bool too_large =
        proposal.most_host_bytes > 0 && total_bytes(problem) > proposal.most_host_bytes;
    if (proposal.stress != Stress::none && !picks(proposal.paths, path.name)) return false;
    if (!selection_.paths.empty()) return picks(selection_.paths, path.name);
    if (!picks(selection_.usual_paths, path.name)) return false;
    if (too_large) return path.is_resident();
    return picks(proposal.paths, path.name);
  }

  bool runs_on(const core::PathKind& path, const VariantEntry& variant,
               const Proposal& proposal) const {
    if (!can_run_on(variant, path)) return false;
    if (proposal.stress != Stress::none && variant.name == "reference") return false;
    if (!selection_.variants.empty()) return picks(selection_.variants, variant.name);
    return !(proposal.rivals_stay_on_device && variant.options.for_comparison &&
             path.crosses_link());
  }

  /// A workload has a GPU reference because its CPU reference takes too long at large sizes. So it
  /// is then only timed as a baseline if the user names it or its path.
  bool is_too_slow(const VariantEntry& variant, const WorkloadProblem& problem) const {
    return variant.name == "reference" && problem.has_gpu_reference && !problem.is_small() &&
           selection_.variants.empty() && selection_.paths.empty();
  }

  Case make_case(const Job& job, const Proposal& proposal, const WorkloadProblem& problem,
                 const core::PathKind& path, const VariantEntry& variant) const {
    Case made{.id = {.workload = workload_.name,
                     .variant = variant.name,
                     .path = std::string(path.name),
                     .params = problem.params,
                     .input = input_name(job.input),
                     .cache = request_.cold_cache ? "cold" : "warm"},
              .needs_gpu = path.on_gpu};
    if (path.takes_chunks() && variant.takes_chunks && problem.splits()) {
      made.chunk_items = selection_.chunk_items;
      if (made.chunk_items == 0 && proposal.awkward_chunks > 0) {
        made.chunk_items = (problem.items / proposal.awkward_chunks) | 1;
      }
    }
    core::Params& conditions = made.id.conditions;
    if (verifying()) conditions.emplace_back("seed", static_cast<std::int64_t>(job.seed));
    if (job.stress != Stress::none) conditions.emplace_back("stress", stress_name(job.stress));
    if (job.offset != 0) conditions.emplace_back("offset", std::int64_t{job.offset});
    if (made.chunk_items != 0) conditions.emplace_back("chunk-items", made.chunk_items);

    // The host holds two inputs with their answers, and what the variant gave.
    const std::int64_t bytes = total_bytes(problem);
    made.device_bytes = pipelining::least_device_bytes(problem.layout(), path);
    made.host_bytes = (path.is_resident() ? 3 : 4) * bytes + 2 * yardstick_bytes(problem);
    if (is_large(job.stress)) made.host_bytes = 0;  // Only the worker can tell what these need.
    const double bytes_per_second = path.is_resident() ? 4e9 : 1e9;
    made.seconds = (verifying() ? 0.002 : 0.03) + static_cast<double>(bytes) / bytes_per_second;
    return made;
  }

  /// Proposals that come to the same input become one job, with each case once.
  void merge(Job job, const std::string& params) {
    const auto [entry, is_new] =
        jobs_.try_emplace(std::tuple(params, job.seed, job.offset, job.stress), plan_.size());
    std::vector<Case> cases = std::exchange(job.cases, {});
    if (is_new) plan_.push_back(job);
    Job& kept = plan_[entry->second];
    if (job.limits.cap_seconds > kept.limits.cap_seconds) kept.limits = job.limits;
    for (Case& candidate : cases) {
      if (names_.insert(candidate.id.name()).second) kept.cases.push_back(std::move(candidate));
    }
    require_few_enough(names_.size());
  }

  const WorkloadEntry& workload_;
  ProblemSource& problems_;
  const Request& request_;
  const Selection& selection_;
  Plan plan_;
  std::map<std::tuple<std::string, std::uint64_t, int, Stress>, std::size_t> jobs_;
  std::set<std::string> names_;
};

}  // namespace

Plan plan_workload(const WorkloadEntry& workload, const Request& request, ProblemSource& problems) {
  const bool verifying = request.scope == Scope::verify || request.scope == Scope::sanitize;
  // A file is one input, whatever the preset.
  const Scope scope = request.selection.input.empty() ? request.scope : Scope::defaults;
  WorkloadPlanner planner(workload, request, problems);
  for (const ParamTexts& fixed : fixed_params(workload, request)) {
    if (!verifying) {
      // Rivals are timed on one input, which must suit them all.
      const WorkloadEntry rivals = restricted_to(workload, picked_variants(workload, request));
      for (const Proposal& proposal : preset_proposals(workload, scope)) {
        planner.add(rivals, proposal, fixed);
      }
      continue;
    }
    for (const WorkloadEntry& alike : split_by_preconditions(workload)) {
      for (const Proposal& proposal : verify_proposals(alike, request, fixed)) {
        planner.add(alike, proposal, fixed);
      }
      if (request.scope != Scope::verify) continue;
      for (const Proposal& proposal : stress_proposals(alike, request, fixed)) {
        planner.add(alike, proposal, fixed);
      }
    }
  }
  return planner.take();
}

}  // namespace warpgauge::bench
