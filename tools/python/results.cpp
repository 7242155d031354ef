#include "results.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <sstream>

#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include "warpgauge/core/figures.hpp"
#include "warpgauge/core/statistics.hpp"
#include "warpgauge/internal/atomic_file.hpp"
#include "warpgauge/reports/compare.hpp"
#include "warpgauge/reports/json.hpp"
#include "warpgauge/reports/merge.hpp"
#include "warpgauge/reports/render.hpp"
#include "warpgauge/reports/results_folder.hpp"

namespace warpgauge::python {
namespace {

namespace fs = std::filesystem;
namespace nb = nanobind;
using core::Results;

/// The results model has zero for a figure that does not apply.
std::optional<double> if_known(double value) {
  return value > 0 ? std::optional(value) : std::nullopt;
}

nb::dict to_dict(const core::CaseId& id) {
  nb::dict fields;
  fields["workload"] = id.workload;
  fields["variant"] = id.variant;
  fields["input"] = id.input;
  for (const auto& [name, value] : id.params) {
    fields[name.c_str()] = core::to_text(value);
  }
  fields["path"] = id.path;
  const core::Value* launch = core::find(id.conditions, "launch");
  fields["launch"] = launch != nullptr ? std::optional(core::to_text(*launch)) : std::nullopt;
  fields["cache"] = id.cache;
  if (const core::Value* stress = core::find(id.conditions, "stress")) {
    fields["stress"] = core::to_text(*stress);
  }
  return fields;
}

nb::dict to_dict(const core::KernelRecord& kernel) {
  nb::dict fields;
  fields["name"] = kernel.name;
  fields["launches"] = kernel.launches;
  fields["seconds"] = kernel.seconds;
  fields["bytes"] = kernel.bytes;
  fields["grid"] = kernel.grid;
  fields["block"] = kernel.block;
  fields["registers"] = kernel.registers;
  fields["shared_bytes"] = kernel.shared_bytes;
  fields["local_bytes"] = kernel.local_bytes;
  fields["occupancy"] = kernel.occupancy;
  fields["waves"] = kernel.waves;
  return fields;
}

nb::dict to_dict(const core::Row& row, const std::string& diagnosis) {
  nb::dict fields = to_dict(row.id);
  fields["error_share"] = row.error_share;
  if (row.samples_seconds.empty()) return fields;
  const double median = core::median(row.samples_seconds);
  const core::Figures figures = core::figures_of(row, median);
  fields["median_seconds"] = median;
  fields["spread"] = core::spread(row.samples_seconds);
  fields["samples"] = row.samples_seconds.size();
  fields["bytes_per_second"] = if_known(figures.bytes_per_second);
  fields["flops_per_second"] = if_known(figures.flops_per_second);
  fields["limit_share"] = if_known(figures.limit_share);
  fields["tolerance"] = if_known(row.tolerance);
  fields["bits"] = if_known(row.bits);
  fields["precision"] = row.bits > 0 ? std::optional(row.precision) : std::nullopt;
  fields["reproducible"] = row.reproducible;
  fields["flags"] = row.flags;
  fields["launch"] = core::launch_of(row);
  fields["host_seconds"] = if_known(row.host_seconds);
  fields["peak_bytes"] = row.host_seconds > 0 ? std::optional(row.peak_bytes) : std::nullopt;
  nb::list kernels;
  for (const core::KernelRecord& kernel : row.kernels) kernels.append(to_dict(kernel));
  fields["kernels"] = kernels;
  fields["diagnosis"] = diagnosis.empty() ? std::nullopt : std::optional(diagnosis);
  return fields;
}

nb::dict to_dict(const core::Failure& failure) {
  nb::dict fields = to_dict(failure.id);
  fields["status"] = failure.status;
  fields["cause"] = failure.cause;
  fields["message"] = failure.message;
  fields["reproduce"] = failure.reproduce;
  return fields;
}

nb::dict to_dict(const core::Skip& skip) {
  nb::dict fields = to_dict(skip.id);
  fields["message"] = skip.reason;
  return fields;
}

template <auto Member>
nb::list to_dicts(const Results& results) {
  nb::list dicts;
  for (const auto& entry : results.*Member) {
    dicts.append(to_dict(entry));
  }
  return dicts;
}

nb::list row_dicts(const Results& results) {
  const std::vector<std::string> diagnoses = reports::diagnoses_of(results);
  nb::list dicts;
  for (std::size_t i = 0; i < diagnoses.size(); ++i) {
    dicts.append(to_dict(results.rows[i], diagnoses[i]));
  }
  return dicts;
}

/// A refusal to write is an OSError in Python.
void writing(const std::function<void()>& write) {
  try {
    write();
  } catch (const std::runtime_error& error) {
    nb::chain_error(PyExc_OSError, "%s", error.what());
    nb::raise_python_error();
  }
}

/// Without any, a notebook shows the text.
std::optional<std::string> as_html(const Results& results) {
  if (reports::has_only_verdicts(results)) return std::nullopt;
  return reports::render_html_tables(results, {});
}

void save(const Results& results, const fs::path& folder) {
  writing([&] { reports::save_with_reports(results, folder); });
}

void write_reports(const std::vector<Results>& runs, const fs::path& folder,
                   const std::string& baseline) {
  const reports::ReportOptions options{.baseline = baseline};
  reports::check_baseline(runs, options);
  writing([&] { reports::write_reports(runs, folder, options); });
}

Results from_text(const std::string& text) {
  std::istringstream stream(text);
  return reports::parse_results(stream);
}

void restore(Results& unmade, const std::string& text) { new (&unmade) Results(from_text(text)); }

/// Reports only rank the cases of one machine, and each comparison has described it anew.
void take_as_one_machine(Results& results) {
  const auto facts = [](const core::Machine& machine) {
    return std::tie(machine.host, machine.gpu, machine.device, machine.commit);
  };
  const auto is_the_first = [&](const core::Machine& machine) {
    return facts(machine) == facts(results.machines.front());
  };
  if (!std::ranges::all_of(results.machines, is_the_first)) return;
  std::map<std::string, int> measured_by;
  const auto is_only_one = [&](const auto& entry) {
    return measured_by.try_emplace(entry.id.name(), entry.machine).first->second == entry.machine;
  };
  if (!std::ranges::all_of(results.rows, is_only_one) ||
      !std::ranges::all_of(results.failures, is_only_one)) {
    return;
  }
  results.machines.resize(1);
  for (core::Row& row : results.rows) row.machine = 0;
  for (core::Failure& failure : results.failures) failure.machine = 0;
  for (core::Skip& skip : results.skipped) skip.machine = 0;
}

Results joined(const Results& first, const Results& second) {
  const std::array<reports::MergeInput, 2> both{{{"the first", first}, {"the second", second}}};
  Results all = reports::merge_results(both).results;
  take_as_one_machine(all);
  return all;
}

/// The whole run, and whether a part of it is missing.
std::pair<Results, bool> merge(const std::vector<std::pair<std::string, Results>>& named) {
  std::vector<reports::MergeInput> inputs;
  inputs.reserve(named.size());
  for (const auto& [name, results] : named) inputs.push_back({name, results});
  const Results all = reports::merge_results(inputs).results;
  return {all, all.partial};
}

/// For a variant that would have had a case like the first row's.
void add_failure(Results& results, const std::string& variant, const std::string& status,
                 const std::string& cause, const std::string& message,
                 const std::string& reproduce) {
  core::CaseId id = results.rows.at(0).id;
  id.variant = variant;
  results.failures.push_back({id, status, message, reproduce, 0, cause});
}

void describe_run(Results& results, const std::string& command, const std::string& plan,
                  const std::vector<std::string>& notes, std::optional<std::pair<int, int>> shard,
                  bool is_partial) {
  results.command_line = command;
  results.plan = plan;
  results.notes.insert(results.notes.end(), notes.begin(), notes.end());
  results.partial = is_partial;
  if (shard) results.shard = {shard->first, shard->second};
}

[[noreturn]] void fail_assertion(const std::string& message) {
  PyErr_SetString(PyExc_AssertionError, message.c_str());
  nb::raise_python_error();
}

void assert_passed(const Results& results) {
  if (results.passed()) return;
  std::string message = results.failures.empty() ? "no case ran" : "not every variant is right";
  for (const core::Failure& failure : results.failures) {
    message += "\n" + failure.id.name() + ": " + failure.message;
    if (!failure.reproduce.empty()) message += "\n" + failure.reproduce;
  }
  for (const core::Skip& skip : results.skipped) {
    message += "\n" + skip.id.name() + " was skipped: " + skip.reason;
  }
  fail_assertion(message);
}

using Names = std::variant<std::vector<std::string>, std::string>;

std::vector<std::string> listed(const Names& names) {
  const auto* one = std::get_if<std::string>(&names);
  return one != nullptr ? std::vector{*one} : std::get<0>(names);
}

reports::Comparison gate(const Results& results, const Results& baseline, double threshold,
                         const Names& workloads, const Names& variants, const Names& paths) {
  return reports::compare_results(baseline, results,
                                  {threshold, listed(workloads), listed(variants), listed(paths)});
}

void bind_gate(nb::module_& module) {
  using reports::Comparison;
  nb::class_<Comparison>(module, "Gate", "What the regression gate found. It is true if it passed.")
      .def("__bool__", [](const Comparison& gate) { return gate.passed; })
      .def("__repr__", reports::render_comparison)
      .def_prop_ro("markdown", reports::render_comparison_markdown, "The same for a pull request.")
      .def(
          "assert_passed",
          [](const Comparison& gate) {
            if (!gate.passed) fail_assertion(reports::render_comparison(gate));
          },
          "Raises an AssertionError with each case's change, unless it passed.");
}

}  // namespace

Results as_stored(const Results& results) { return from_text(reports::results_text(results)); }

void bind_results(nb::module_& module) {
  using namespace nb::literals;
  bind_gate(module);
  nb::class_<Results>(
      module, "Results",
      "What `compare` or `verify` found. It is true if some case passed and none failed.")
      .def_prop_ro("rows", row_dicts, "The cases that passed, with their times.")
      .def_prop_ro("failures", to_dicts<&Results::failures>, "The cases that were wrong or raised.")
      .def_prop_ro("skipped", to_dicts<&Results::skipped>, "The cases that could not run.")
      .def_ro("notes", &Results::notes, "What else there is to know about the run.")
      .def("assert_passed", assert_passed, "Raises an AssertionError with each diagnosis if false.")
      .def("save", save, "folder"_a, "Writes results.json and the reports in the folder.")
      .def_static("load", reports::read_results, "path"_a, "Reads a results.json or its folder.")
      .def("gate", gate, "baseline"_a, nb::kw_only(),
           "threshold"_a = reports::CompareOptions{}.threshold_percent, "workloads"_a = Names{},
           "variants"_a = Names{}, "paths"_a = Names{},
           "Looks for new failures, and for slow-downs of over `threshold` percent.")
      .def("__bool__", &Results::passed)
      .def("__add__", joined, nb::is_operator())
      .def("__getstate__", reports::results_text)
      .def("__setstate__", restore)
      .def("__repr__", [](const Results& results) { return reports::render_tables(results, {}); })
      .def("_repr_html_", as_html);
  module.def("merge", merge);
  module.def("add_failure", add_failure);
  module.def("describe_run", describe_run, nb::arg(), nb::arg(), nb::arg(), nb::arg(),
             nb::arg().none(), nb::arg());
  module.def("write_reports", write_reports);
  module.def("write_file", [](const fs::path& file, const std::string& text) {
    writing([&] { write_atomically(file, text); });
  });
}

}  // namespace warpgauge::python
