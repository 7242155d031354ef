#include "results.hpp"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "warpgauge/core/figures.hpp"
#include "warpgauge/core/statistics.hpp"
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
  const core::Value* launch = core::find(id.conditions, "launch");
  nb::dict fields;
  fields["variant"] = id.variant;
  fields["input"] = id.input;
  for (const auto& [name, value] : id.params) {
    fields[name.c_str()] = core::to_text(value);
  }
  fields["path"] = id.path;
  fields["launch"] = launch != nullptr ? core::to_text(*launch) : "single";
  fields["cache"] = id.cache;
  return fields;
}

nb::dict to_dict(const core::Row& row) {
  const double median = core::median(row.samples_seconds);
  const core::Figures figures = core::figures_of(row, median);
  nb::dict fields = to_dict(row.id);
  fields["median_seconds"] = median;
  fields["spread"] = core::spread(row.samples_seconds);
  fields["samples"] = row.samples_seconds.size();
  fields["bytes_per_second"] = if_known(figures.bytes_per_second);
  fields["flops_per_second"] = if_known(figures.flops_per_second);
  fields["limit_share"] = if_known(figures.limit_share);
  fields["tolerance"] = if_known(row.tolerance);
  fields["error_share"] = row.error_share;
  fields["bits"] = if_known(row.bits);
  fields["precision"] = row.bits > 0 ? std::optional(row.precision) : std::nullopt;
  fields["reproducible"] = row.reproducible;
  fields["flags"] = row.flags;
  return fields;
}

nb::dict to_dict(const core::Failure& failure) {
  nb::dict fields = to_dict(failure.id);
  fields["status"] = failure.status;
  fields["cause"] = failure.cause;
  fields["message"] = failure.message;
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

void save(const Results& results, const fs::path& folder) {
  try {
    reports::ResultsFolder held(folder);
    held.save(results);
    reports::write_reports({&results, 1}, folder, {});
  } catch (const std::runtime_error& error) {
    nb::chain_error(PyExc_OSError, "%s", error.what());
    nb::raise_python_error();
  }
}

}  // namespace

void bind_results(nb::module_& module) {
  nb::class_<Results>(module, "Results", "What `compare` found.")
      .def_prop_ro("rows", to_dicts<&Results::rows>, "The cases that passed, with their times.")
      .def_prop_ro("failures", to_dicts<&Results::failures>, "The cases that were wrong or raised.")
      .def_prop_ro("skipped", to_dicts<&Results::skipped>, "The cases that could not run.")
      .def_ro("notes", &Results::notes, "What else there is to know about the run.")
      .def("save", save, nb::arg("folder"), "Writes results.json and the reports in the folder.")
      .def("__repr__", [](const Results& results) { return reports::render_tables(results, {}); })
      .def("_repr_html_",
           [](const Results& results) { return reports::render_html_tables(results, {}); });
}

}  // namespace warpgauge::python
