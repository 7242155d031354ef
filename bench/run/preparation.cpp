#include "run/preparation.hpp"

#include <algorithm>
#include <ctime>
#include <tuple>

#include <fmt/chrono.h>
#include <fmt/format.h>

#include "problem/case_failure.hpp"
#include "run/reproduce.hpp"
#include "warpgauge/bench/catalogue.hpp"
#include "warpgauge/core/path.hpp"

namespace warpgauge::bench {
namespace {

bool any_case(const Plan& plan, const auto& holds) {
  return std::ranges::any_of(plan,
                             [&](const Job& job) { return std::ranges::any_of(job.cases, holds); });
}

bool has_case(const Plan& plan, std::string core::CaseId::* field, const std::string& name) {
  return any_case(plan, [&](const Case& each) { return each.id.*field == name; });
}

/// The same request on the `cpu` path, if nothing that it names is lost that way.
Plan plan_without_gpu(Supervisor& supervisor, const RunOptions& options, Request request) {
  const auto lack = [&](const std::string& what) {
    return MachineError(
        fmt::format("{} needs a GPU, and {}", what, supervisor.inventory().no_gpu_reason));
  };
  Selection& selection = request.selection;
  if (options.requires_gpu) throw lack("--device");
  for (const std::string& path : selection.paths) {
    if (core::path_named(path).on_gpu) throw lack("the path " + path);
  }
  selection.paths = {std::string(core::cpu_path.name)};
  Plan plan;
  try {
    plan = supervisor.plan(request);
  } catch (const UsageError&) {
    throw lack("all that was selected");
  }
  for (const std::string& name : selection.workloads) {
    if (!has_case(plan, &core::CaseId::workload, name)) throw lack(name);
  }
  for (const std::string& name : selection.variants) {
    if (!has_case(plan, &core::CaseId::variant, name)) throw lack("the variant " + name);
  }
  return plan;
}

/// A case under a limit is not the same case to `compare`, `merge` or `--resume`.
void name_limits(Plan& plan, const Settings& settings) {
  for (Job& job : plan) {
    for (Case& each : job.cases) {
      for (const auto& [name, bytes] : {std::pair("device-memory", settings.device_memory),
                                        std::pair("shared-memory", settings.shared_memory)}) {
        if (bytes != 0 && each.needs_gpu) each.id.conditions.emplace_back(name, bytes);
      }
    }
  }
}

void note_unused_names(Preparation& prepared, const Selection& selection) {
  const auto note = [&](const char* kind, const std::string& name) {
    prepared.results.notes.push_back(
        fmt::format("No case in this selection has the {} {}.", kind, name));
  };
  for (const auto& [kind, field, names] :
       {std::tuple("workload", &core::CaseId::workload, selection.workloads),
        std::tuple("variant", &core::CaseId::variant, selection.variants),
        std::tuple("path", &core::CaseId::path, selection.paths)}) {
    for (const std::string& name : names) {
      if (!has_case(prepared.plan, field, name)) note(kind, name);
    }
  }
  for (const Tunable& tunable : selection.tune) {
    const auto sets_it = [&](const Case& each) { return core::find(each.id.tuning, tunable.name); };
    if (!any_case(prepared.plan, sets_it)) note("tunable", tunable.name);
  }
}

/// A reader's message names the file that it read, and a pipe's copy is gone when the user sees it.
std::string naming_the_pipe(std::string message, const Selection& selection,
                            const RunOptions& options) {
  if (options.piped_input.empty() || !message.starts_with(selection.input)) return message;
  const std::string name = options.piped_input == "-" ? "standard input" : options.piped_input;
  return message.replace(0, selection.input.size(), name);
}

}  // namespace

const Registry& registry_of(const RunOptions& options) {
  if (options.registry != nullptr) return *options.registry;
  static const Registry own = program_registry();
  return own;
}

Preparation::Preparation(const Selection& selection, RunOptions run_options, Mode mode, Scope scope)
    : options(std::move(run_options)) {
  static RunObserver nobody;
  if (options.observer == nullptr) options.observer = &nobody;
  options.registry = &registry_of(options);
  if (options.all_devices && (mode != Mode::time || !options.isolation.enabled)) {
    throw UsageError("--device all is for `run`, and needs a worker for each GPU");
  }

  Settings& settings = options.settings;
  Request request{selection, scope, settings.cold_cache, options.largest};
  Launch launch = mode == Mode::time ? options.launch : Launch::single;
  // Only the last call of a batch can be checked.
  if (launch == Launch::automatic && settings.check_every_sample) launch = Launch::single;
  if (names_a_batch(launch) && selection.paths.empty()) {
    request.selection.paths = {std::string(core::device_path.name)};
  }
  // A file is read by the worker that will use it, and another program knows its own workloads.
  // Anything else is planned, or refused, before a worker starts.
  const bool plans_in_worker = !selection.input.empty() || !options.isolation.program.empty();
  if (!plans_in_worker) plan = make_plan(*options.registry, request);
  settings.mode = mode;
  settings.wants_gpu = plans_in_worker
                           ? selection.paths != std::vector{std::string(core::cpu_path.name)}
                           : any_case(plan, &Case::needs_gpu);
  supervisor = std::make_unique<Supervisor>(*options.registry, settings, options.isolation);
  try {
    if (plans_in_worker) plan = supervisor->plan(request);
  } catch (const UsageError& error) {
    throw UsageError(naming_the_pipe(error.what(), selection, options));
  }

  const Inventory& inventory = supervisor->inventory();
  if (any_case(plan, &Case::needs_gpu) && !inventory.machine.gpu) {
    if (inventory.gpu_is_unusable) {
      throw MachineError(fmt::format("the GPU cannot be used: {}. `--path cpu` runs without it",
                                     inventory.no_gpu_reason));
    }
    plan = plan_without_gpu(*supervisor, options, request);
    results.notes.push_back(
        fmt::format("{} ({}), so only the cpu path runs.", no_gpu_note, inventory.no_gpu_reason));
  }
  name_limits(plan, settings);
  for (Job& job : plan) {
    for (Case& each : job.cases) set_launch(each, launch);
  }
  note_unused_names(*this, selection);
  for (const Job& job : plan) {
    for (const std::string& about_file : job.notes) {
      const std::string note = naming_the_pipe(about_file, selection, options);
      if (std::ranges::count(results.notes, note) == 0) results.notes.push_back(note);
    }
  }
  results.machines = {inventory.machine};
  results.date = fmt::format("{:%Y-%m-%dT%H:%M:%S}+00:00", fmt::gmtime(std::time(nullptr)));
  results.command_line = shell_text(options.command_line);
  results.seed = selection.seed;
}

void Preparation::record(const CaseResult& result, const Settings& settings, int machine) {
  const auto& [job, chosen, outcome] = result;
  if (core::Failure* failure = record_ending(results, chosen.id, outcome, machine)) {
    CaseResult as_typed = result;
    if (!options.piped_input.empty()) as_typed.job.input = options.piped_input;
    failure->reproduce = reproduce_command(options.command_line.at(0), as_typed, settings);
  }
  for (core::Row row : outcome.rows) {
    row.machine = machine;
    if (job.input_digest != 0) row.input_digest = fmt::format("{:016x}", job.input_digest);
    results.rows.push_back(std::move(row));
  }
  options.observer->finished(result);
}

Plan Preparation::racecheck_plan(Selection selection) {
  if (std::ranges::count(plan, Stress::races, &Job::stress) == 0) return {};
  selection.stress.clear();
  selection.paths = {std::string(core::device_path.name)};
  std::int64_t largest = largest_under_sanitizer;
  if (options.largest > 0) largest = std::min(largest, options.largest);

  Plan small;
  try {
    small = supervisor->plan({selection, Scope::sanitize, options.settings.cold_cache, largest});
  } catch (const UsageError&) {
    // The same selection has been planned before, so only the sizes can be at fault.
    results.notes.push_back(
        fmt::format("racecheck is left out, since it has no case of at most {} items.", largest));
  }
  name_limits(small, options.settings);
  return small;
}

void keep_one_case(Plan& plan, const Selection& selection) {
  const std::vector<Case>& cases = plan.front().cases;
  const std::string path = cases.front().id.path;
  // With no `tuned`, the variant that was registered last.
  std::string variant = cases.front().id.variant;
  for (const Case& each : cases) {
    if (each.id.path == path && variant != "tuned" && each.id.variant != "reference") {
      variant = each.id.variant;
    }
  }
  keep_cases(plan, [&](const Case& each) {
    return (!selection.paths.empty() || each.id.path == path) &&
           (!selection.variants.empty() || each.id.variant == variant);
  });
  if (const std::int64_t count = count_cases(plan); count != 1) {
    throw UsageError(fmt::format(
        "this selects {} cases; give one variant, one path and one value for each parameter",
        count));
  }
}

}  // namespace warpgauge::bench
