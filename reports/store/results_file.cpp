#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <fstream>
#include <system_error>
#include <utility>

#include <fmt/format.h>

#include "analysis/break_even.hpp"
#include "analysis/moments.hpp"
#include "analysis/slowness.hpp"
#include "text.hpp"
#include "warpgauge/internal/json_fields.hpp"
#include "warpgauge/reports/json.hpp"

namespace warpgauge::reports {
namespace {

namespace fs = std::filesystem;

std::string dump(const core::Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, core::Json::error_handler_t::replace);
}

constexpr std::array aggregate_names{"mean", "median", "stddev", "cv"};

/// The aggregates of one field over a case's repetitions, in the order of their names.
std::array<double, 4> aggregates(const PooledCase& entry, const char* key) {
  std::vector<double> values;
  for (const core::Row* row : entry.rows)
    core::take(core::encode(*row), key, values.emplace_back());
  const double centre = mean(values);
  const double deviation = standard_deviation(values);
  return {centre, core::median(values), deviation, centre > 0 ? deviation / centre : 0};
}

/// The four rows that Google Benchmark adds after a case's repetitions.
void add_aggregate_rows(core::Json& rows, const PooledCase& entry) {
  if (entry.rows.size() < 2 || !entry.timed()) return;
  const std::array real_times = aggregates(entry, "real_time");
  const std::array cpu_times = aggregates(entry, "cpu_time");
  for (std::size_t i = 0; i < aggregate_names.size(); ++i) {
    const std::string name = aggregate_names[i];
    core::Json json{{"name", entry.id->name() + "_" + name},
                    {"run_name", entry.id->name()},
                    {"run_type", "aggregate"},
                    {"aggregate_name", name},
                    {"aggregate_unit", name == "cv" ? "percentage" : "time"},
                    {"repetitions", entry.rows.size()},
                    {"iterations", entry.rows.size()},
                    {"real_time", core::rounded(real_times[i])},
                    {"cpu_time", core::rounded(cpu_times[i])},
                    {"time_unit", "us"}};
    if (entry.machine != 0) json["machine"] = entry.machine;
    rows.push_back(json);
  }
}

core::Json encode_break_even(const SizeSweep& sweep, const BreakEven& found) {
  const PooledCase& winner = *found.contest->fastest();
  core::Json json = core::encode(*winner.id);
  for (const char* key : {"name", "variant", "tuning"}) json.erase(key);
  json["params"] = core::encode(sweep.params);
  if (winner.machine != 0) json["machine"] = winner.machine;
  json["n"] = found.from ? core::Json(*found.from) : core::Json();
  json["verdict"] = found.verdict();
  json["sizes_measured"] = found.sizes;
  json["smallest_n"] = found.smallest;
  json["largest_n"] = found.largest;
  json["speed_up_at_largest_n"] = core::rounded(found.speed_up);
  if (found.has_round_trip) {
    json["calls_to_repay"] =
        found.calls_to_repay ? core::Json(*found.calls_to_repay) : core::Json();
  }
  return json;
}

core::Json break_even_rows(std::span<const Run> runs) {
  core::Json rows;
  for (const Run& run : runs) {
    for (const WorkloadResults& workload : run.workloads) {
      for (const SizeSweep& sweep : workload.sweeps) {
        for (const auto& found : break_evens(sweep)) {
          rows.push_back(encode_break_even(sweep, found));
        }
      }
    }
  }
  return rows;
}

/// A further member of the file: an array with one row on each line.
std::string array_text(std::string_view key, const core::Json& rows) {
  std::string lines;
  for (const core::Json& row : rows) lines += (lines.empty() ? "\n" : ",\n") + dump(row);
  return fmt::format(",\n\"{}\": [{}{}]", key, lines, lines.empty() ? "" : "\n");
}

[[noreturn]] void refuse_as_foreign(std::string_view reason) {
  throw UsageError(fmt::format("not a warpgauge results file: {}", reason));
}

/// The parser calls this for each value, so that a large file of another kind is refused early.
struct ParserCallback {
  bool in_list = false;
  std::vector<core::Json> rows;

  bool operator()(int depth, core::Json::parse_event_t event, core::Json& parsed) {
    using enum core::Json::parse_event_t;
    if (depth == 0 && (event == array_start || event == value)) {
      refuse_as_foreign("it is no JSON object");
    }
    // The JSON library copies values recursively, so deep nesting would overflow the stack.
    if (depth > 32) refuse_as_foreign("its values are nested too deeply");

    // With a callback, the library walks the whole list after each row that it adds. That would
    // take quadratic time, so the rows wait here until their list ends.
    if (depth == 1) in_list = event == array_start;
    if (depth == 1 && event == array_end) {
      for (core::Json& row : std::exchange(rows, {})) parsed.push_back(std::move(row));
    }
    const bool ends_row = in_list && depth == 2 && event == object_end;
    if (ends_row) rows.push_back(std::move(parsed));
    return !ends_row;
  }
};

core::Json parse(std::istream& file) {
  if (file.peek() == EOF) throw UsageError("the file is empty");
  try {
    return core::Json::parse(file, ParserCallback{});
  } catch (const core::Json::parse_error& error) {
    const std::string_view message = error.what();
    const std::string cause = shorten(message.substr(message.find("parse error")), 200);
    if (file.eof()) throw UsageError("the file is cut off: " + cause);
    refuse_as_foreign("it is not valid JSON in UTF-8: " + cause);
  } catch (const core::Json::out_of_range&) {
    throw UsageError("the file holds a number that is out of range");
  }
}

void check_format(const core::Json& json) {
  const core::Json& context = core::field(json, "context");
  if (!context.is_object() || !context.contains("warpgauge_format")) {
    refuse_as_foreign("it has no context.warpgauge_format");
  }
  double format = 0;
  core::take(context, "warpgauge_format", format);
  if (format > core::results_format) {
    throw UsageError(fmt::format(
        "results format {} is newer than format {}, which this warpgauge reads; update warpgauge",
        format, core::results_format));
  }
  if (format != core::results_format)
    refuse_as_foreign(fmt::format("there is no format {}", format));
  if (core::field(json, "benchmarks").is_null()) refuse_as_foreign("it has no \"benchmarks\"");
}

/// A row holds both its samples and their median. If they disagree, we cannot tell which is meant.
core::Row decode_timed_row(const core::Json& json) {
  core::Row row = core::decode_row(json);
  if (std::ranges::any_of(row.samples_seconds, [](double sample) { return sample < 0; })) {
    throw UsageError("a sample is negative");
  }
  const double actual = core::median(row.samples_seconds);
  double stated = actual;
  core::take(json, "median_seconds", stated);
  if (std::abs(stated - actual) > 0.02 * actual) {
    throw UsageError("\"median_seconds\" is not the median of \"samples_seconds\"");
  }
  return row;
}

template <class Record>
std::vector<Record> decode_list(const core::Json& file, const char* key, std::size_t machines,
                                Record (*decode)(const core::Json&)) {
  const core::Json& list = core::field(file, key);
  if (!list.is_array() && !list.is_null()) throw UsageError(fmt::format("\"{}\" is no array", key));
  std::vector<Record> records;
  for (std::size_t index = 0; index < list.size(); ++index) {
    try {
      if (core::field(list[index], "run_type") == "aggregate") continue;
      const int machine = records.emplace_back(decode(list[index])).machine;
      if (static_cast<std::size_t>(machine) >= machines) {
        throw UsageError(fmt::format("there is no machine {}", machine));
      }
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("{}[{}]: {}", key, index, error.what()));
    }
  }
  return records;
}

}  // namespace

std::string results_text(const core::Results& results) {
  core::Json rows;
  core::Json failures;
  core::Json skipped;
  const std::vector<Run> runs = analyse({&results, 1}, {});
  const std::vector<std::string> diagnoses = diagnoses_of(results, runs);
  for (std::size_t i = 0; i < diagnoses.size(); ++i) {
    rows.push_back(core::encode(results.rows[i]));
    if (!diagnoses[i].empty()) rows.back()["diagnosis"] = diagnoses[i];
  }
  for (const PooledCase& entry : pool_cases(results)) add_aggregate_rows(rows, entry);
  for (const core::Failure& failure : results.failures) failures.push_back(core::encode(failure));
  for (const core::Skip& skip : results.skipped) skipped.push_back(core::encode(skip));
  return "{\n\"context\": " + dump(core::encode_context(results), 2) +
         array_text("benchmarks", rows) + array_text("failures", failures) +
         array_text("skipped", skipped) + array_text("break_even", break_even_rows(runs)) + "\n}\n";
}

core::Results parse_results(std::istream& text) {
  const core::Json json = parse(text);
  check_format(json);
  core::Results results = core::decode_context(core::field(json, "context"));
  if (const auto& shard = results.shard;
      shard && (shard->index < 1 || shard->index > shard->count)) {
    throw UsageError(fmt::format("there is no shard {} of {}", shard->index, shard->count));
  }
  const std::size_t machines = results.machines.size();
  results.rows = decode_list(json, "benchmarks", machines, decode_timed_row);
  results.failures = decode_list(json, "failures", machines, core::decode_failure);
  results.skipped = decode_list(json, "skipped", machines, core::decode_skip);
  return results;
}

core::Results read_results(const fs::path& path) {
  std::error_code ignored;
  const fs::path file = fs::is_directory(path, ignored) ? path / "results.json" : path;
  try {
    std::ifstream text(file, std::ios::binary);
    if (!text) throw UsageError("cannot read it: " + std::generic_category().message(errno));
    return parse_results(text);
  } catch (const UsageError& error) {
    throw UsageError(printable(file.string() + ": " + error.what()));
  }
}

}  // namespace warpgauge::reports
