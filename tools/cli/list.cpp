#include <algorithm>

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "commands.hpp"
#include "printing.hpp"
#include "warpgauge/bench/plan.hpp"
#include "warpgauge/core/path.hpp"
#include "warpgauge/internal/json.hpp"

namespace warpgauge::tools {
namespace {

using core::Json;

/// `transfer` and `alloc`.
std::vector<bench::ExperimentInfo> other_experiments(const Registry& registry) {
  std::vector<bench::ExperimentInfo> all = bench::list_experiments(registry);
  all.erase(all.begin(), all.begin() + std::ssize(registry.workloads()));
  return all;
}

Json to_json(const WorkloadEntry& workload) {
  Json json{{"name", workload.name},
            {"about", workload.about},
            {"reads_files", workload.reads_files},
            {"parameters", Json::array()},
            {"variants", Json::array()}};
  const auto to_value = [](const auto& value) { return Json(value); };
  for (const ParameterInfo& each : workload.parameters) {
    json["parameters"].push_back({{"name", each.name},
                                  {"about", each.help},
                                  {"default", std::visit(to_value, each.default_value)},
                                  {"choices", each.choices}});
  }
  for (const VariantEntry& each : workload.variants) {
    Json tunables = Json::object();
    for (const Tunable& tunable : each.options.tunables) tunables[tunable.name] = tunable.values;
    json["variants"].push_back({{"name", each.name},
                                {"about", each.options.about},
                                {"paths", bench::paths_of(each)},
                                {"tunables", tunables}});
  }
  return json;
}

void print_json(const Registry& registry) {
  Json json;
  for (const WorkloadEntry& each : registry.workloads()) json["workloads"].push_back(to_json(each));
  for (const bench::ExperimentInfo& each : other_experiments(registry)) {
    json["experiments"].push_back({{"name", each.name},
                                   {"about", each.about},
                                   {"parameters", each.parameters},
                                   {"variants", each.variants},
                                   {"paths", each.paths}});
  }
  for (const core::PathKind& each : core::path_kinds) {
    json["paths"].push_back({{"name", each.name}, {"about", each.about}, {"gpu", each.on_gpu}});
  }
  print_to(stdout, "{}\n", json.dump(2, ' ', false, Json::error_handler_t::replace));
}

void print_workload(const WorkloadEntry& workload) {
  print_to(stdout, "{}{}{}\n  parameters\n", workload.name, workload.about.empty() ? "" : ": ",
           workload.about);
  for (const ParameterInfo& each : workload.parameters) {
    const std::string choices = fmt::format(" ({})", fmt::join(each.choices, ", "));
    print_to(stdout, "    {:27} {}{}\n", each.name + "=" + core::to_text(each.default_value),
             each.help, each.choices.empty() ? "" : choices);
  }
  print_to(stdout, "  variants\n");
  for (const VariantEntry& each : workload.variants) {
    const char* where = each.on_device ? "GPU" : "cpu";
    if (each.on_device && each.on_host) where = "GPU, cpu";
    print_to(stdout, "    {:17} {:9} {}\n", each.name, where, each.options.about);
    for (const Tunable& tunable : each.options.tunables) {
      print_to(stdout, "{:32}--tune {}={}\n", "", tunable.name, fmt::join(tunable.values, ","));
    }
  }
  print_to(stdout, "\n");
}

void print_text(const Registry& registry) {
  std::ranges::for_each(registry.workloads(), print_workload);
  for (const bench::ExperimentInfo& each : other_experiments(registry)) {
    print_to(stdout, "{}: {}\n  parameters  {}\n  variants    {}\n  paths       {}\n\n", each.name,
             each.about, fmt::join(each.parameters, ", "), fmt::join(each.variants, ", "),
             fmt::join(each.paths, ", "));
  }
  print_to(stdout, "Paths\n");
  for (const core::PathKind& each : core::path_kinds) {
    print_to(stdout, "  {:20}{}\n", each.name, each.about);
  }
}

}  // namespace

int list_command(const Invocation& call) {
  bool as_json = false;
  Options options("list [--format json]",
                  "Shows each workload with its parameters and variants, and the paths.",
                  "list --format json");
  options.value("format", "FORMAT", "text (default) or json", [&](const std::string& text) {
    as_json = parse_choice(text, "format", {"text", "json"}) == 1;
  });
  if (!options.parse(call.arguments)) return exit_status::ok;
  options.operands(0, 0);
  if (as_json) {
    print_json(call.registry);
  } else {
    print_text(call.registry);
  }
  return exit_status::ok;
}

}  // namespace warpgauge::tools
