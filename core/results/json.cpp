#include "warpgauge/internal/json.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <type_traits>
#include <utility>

#include "warpgauge/core/figures.hpp"
#include "warpgauge/core/statistics.hpp"
#include "warpgauge/internal/json_fields.hpp"

namespace warpgauge::core {
namespace {

// Each stored field is declared once, below. `json` is a Writer or a Reader.

void fields(auto& json, Ceilings& ceilings) {
  json.always("copy", ceilings.copy);
  json.always("h2d", ceilings.h2d);
  json.always("d2h", ceilings.d2h);
  json.always("duplex", ceilings.duplex);
  json.always("cpu_copy", ceilings.cpu_copy);
  json.always("flops", ceilings.flops);
  json.unless_default("flops_f64", ceilings.flops_f64);
  json.unless_default("flops_tf32", ceilings.flops_tf32);
  json.unless_default("flops_f16", ceilings.flops_f16);
  json.unless_default("flops_bf16", ceilings.flops_bf16);
  json.unless_default("cpu_read", ceilings.cpu_read);
}

void fields(auto& json, CpuCache& cache) {
  json.always("type", cache.type);
  json.always("level", cache.level);
  json.always("size", cache.bytes);
  json.always("num_sharing", cache.shared_by);
}

void fields(auto& json, Machine& machine) {
  json.always("host_name", machine.host);
  json.always("cpu", machine.cpu);
  json.always("num_cpus", machine.cores);
  json.always("gpu", machine.gpu);
  json.always("device", machine.device);
  json.always("driver", machine.driver);
  json.always("toolkit", machine.toolkit);
  json.always("compiler_flags", machine.compiler_flags);
  json.always("commit", machine.commit);
  json.always("ceilings", machine.ceilings);
  json.always("empty_kernel_seconds", machine.empty_kernel_seconds);
  json.unless_default("caches", machine.caches);
  json.unless_default("multiprocessors", machine.multiprocessors);
}

void fields(auto& json, CaseId& id) {
  json.required("workload", id.workload);
  json.required("variant", id.variant);
  json.required("path", id.path);
  json.always("params", id.params);
  json.always("cache", id.cache);
  json.unless_default("tuning", id.tuning);
  json.unless_default("input", id.input);
  json.unless_default("conditions", id.conditions);
}

void fields(auto& json, Phases& phases) {
  json.always("h2d", phases.h2d);
  json.always("kernel", phases.kernel);
  json.always("d2h", phases.d2h);
  json.always("rest", phases.rest);
}

void fields(auto& json, OneOffCosts& costs) {
  json.unless_default("pinning", costs.pinning);
  json.unless_default("allocation", costs.allocation);
  json.unless_default("first_call", costs.first_call);
  json.unless_default("setup", costs.setup);
}

void fields(auto& json, GlobalAccesses& accesses) {
  json.always("requests", accesses.requests);
  json.always("sectors", accesses.sectors);
  json.always("bytes_per_sector", accesses.bytes_per_sector);
}

void fields(auto& json, KernelCounters& counters) {
  json.always("kernel", counters.kernel);
  json.always("seconds", counters.seconds);
  json.unless_default("has_dram", counters.has_dram, true);
  if (counters.has_dram) json.always("dram_bytes_per_second", counters.dram_bytes_per_second);
  json.always("occupancy", counters.occupancy);
  json.always("registers", counters.registers);
  json.always("bank_conflicts", counters.bank_conflicts);
  json.unless_default("shared_wavefronts", counters.shared_wavefronts);
  json.unless_default("loads", counters.loads);
  json.unless_default("stores", counters.stores);
  json.unless_default("stall", counters.stall);
  json.unless_default("stall_share", counters.stall_share);
}

void fields(auto& json, KernelRecord& record) {
  json.always("name", record.name);
  json.always("launches", record.launches);
  json.always("seconds", record.seconds);
  json.unless_default("bytes", record.bytes);
  json.unless_default("grid", record.grid);
  json.unless_default("block", record.block);
  json.unless_default("registers", record.registers);
  json.unless_default("shared_bytes", record.shared_bytes);
  json.unless_default("local_bytes", record.local_bytes);
  json.unless_default("occupancy", record.occupancy);
  json.unless_default("occupancy_bound_by", record.occupancy_bound_by);
  json.unless_default("waves", record.waves);
}

void fields(auto& json, Row& row) {
  json.unless_default("repetitions", row.repetitions, 1);
  json.unless_default("repetition_index", row.repetition);
  json.unless_default("kind", row.kind);
  json.unless_default("machine", row.machine);
  json.unless_default("size_params", row.size_params);
  json.unless_default("items", row.items);
  json.unless_default("input_digest", row.input_digest);
  json.unrounded("bytes_read", row.bytes_read);
  json.unrounded("bytes_written", row.bytes_written);
  json.unrounded("flops", row.flops);
  json.unless_default("arithmetic", row.arithmetic);
  json.unless_default("limit_seconds", row.limit_seconds);
  json.unless_default("bound_by", row.bound_by);
  json.unless_default("ceilings", row.ceilings);
  json.unless_default("scratch_bytes", row.scratch_bytes);
  json.unless_default("chunks", row.chunks, 1);
  json.unless_default("phases_seconds", row.phases);
  json.unless_default("one_off_seconds", row.one_off);
  json.always("checked_runs", row.checked_runs);
  json.always("reproducible", row.reproducible);
  json.always("error_share", row.error_share);
  json.unless_default("reference", row.reference);
  json.unless_default("tolerance", row.tolerance);
  json.unless_default("bits", row.bits);
  json.unless_default("precision", row.precision);
  json.unless_default("sm_clock_hertz", row.sm_clock_hertz);
  json.unless_default("flags", row.flags);
  json.unless_default("launch", row.launch);
  json.unless_default("host_seconds", row.host_seconds);
  json.unless_default("waits_for_gpu", row.waits_for_gpu);
  json.unless_default("peak_bytes", row.peak_bytes);
  json.unless_default("kernels", row.kernels);
  json.unless_default("counters", row.counters);
  json.unless_default("stopped_by", row.stopped_by);
  json.unless_default("calls_per_sample", row.calls_per_sample, 1);
  json.unless_default("samples_seconds", row.samples_seconds);
}

void fields(auto& json, Failure& failure) {
  json.unless_default("machine", failure.machine);
  json.required("status", failure.status);
  json.unless_default("cause", failure.cause);
  json.always("message", failure.message);
  json.unless_default("reproduce", failure.reproduce);
}

void fields(auto& json, Skip& skip) {
  json.unless_default("machine", skip.machine);
  json.always("reason", skip.reason);
}

void fields(auto& json, Shard& shard) {
  json.always("index", shard.index);
  json.always("count", shard.count);
}

void fields(auto& json, Results& results) {
  json.always("date", results.date);
  json.always("command_line", results.command_line);
  json.always("preset", results.preset);
  json.always("seed", results.seed);
  json.always("partial", results.partial);
  json.unless_default("shard", results.shard);
  json.unless_default("plan", results.plan);
  json.unless_default("build", results.build);
  json.unless_default("notes", results.notes);
  json.always("machines", results.machines);
}

/// A whole number is written without ".0".
Json number(double value) {
  if (!std::isfinite(value)) return 0;
  const bool whole = value == std::floor(value) && std::abs(value) < 0x1p53;
  return whole ? Json(static_cast<std::int64_t>(value)) : Json(value);
}

/// Adds a record's fields to an object. A double gets six significant digits, unless `unrounded`.
struct Writer {
  Json& object;

  static Json value_of(const auto& value) { return value; }
  static Json value_of(double value) { return number(rounded(value)); }
  static Json value_of(const Params& params) { return encode(params); }
  template <class T>
  static Json value_of(const std::optional<T>& value) {
    return value ? Json(*value) : Json();
  }

  void always(const char* key, const auto& value) { object[key] = value_of(value); }
  void required(const char* key, const std::string& value) { always(key, value); }
  void unrounded(const char* key, double value) {
    if (value != 0) object[key] = number(value);
  }
  template <class T>
  void unless_default(const char* key, const T& value, const std::type_identity_t<T>& usual = {}) {
    if (Json json = value_of(value); json != value_of(usual)) object[key] = std::move(json);
  }
};

/// Fills a record from an object. A member whose field is missing or null keeps its value.
struct Reader {
  const Json& object;

  void always(const char* key, auto& value) { take(object, key, value); }
  void always(const char* key, Params& params) { params = decode_params(field(object, key)); }
  template <class T>
  void always(const char* key, std::optional<T>& value) {
    if (!field(object, key).is_null()) take(object, key, value.emplace());
  }
  void required(const char* key, std::string& value) {
    if (field(object, key).is_null()) throw UsageError(std::string("a row has no \"") + key + "\"");
    always(key, value);
  }
  void unrounded(const char* key, double& value) { always(key, value); }
  void unless_default(const char* key, auto& value, auto... /*usual*/) { always(key, value); }
};

template <class T>
concept Record = requires(Reader& reader, T& record) { fields(reader, record); };

/// `json`, with the record's fields added.
Json with_fields(Json json, Record auto record) {
  Writer writer{json};
  fields(writer, record);
  return json;
}

template <Record T>
T decode(const Json& json) {
  T record;
  Reader reader{json};
  if constexpr (requires { record.id; }) record.id = decode_id(json);
  fields(reader, record);
  return record;
}

/// A tool that sorts a file's keys would rename every case, but the stored name keeps their order.
CaseId in_order_of(const std::string& name, const CaseId& id) {
  CaseId ordered = id;
  std::size_t from = 0;
  const auto place = [&](const auto& entry) { return name.find("/" + entry.first + ":", from); };
  for (Params* group : {&ordered.params, &ordered.tuning, &ordered.conditions}) {
    std::ranges::stable_sort(*group, {}, place);
    if (!group->empty()) from = place(group->back()) + 1;
  }
  return ordered.name() == name ? ordered : id;
}

bool is_possible(const KernelRecord& kernel) {
  const auto is_within = [](const std::array<std::int64_t, 3>& extents) {
    return std::ranges::min(extents) >= 0 && extents[0] <= INT32_MAX &&
           std::max(extents[1], extents[2]) <= UINT16_MAX;
  };
  return is_within(kernel.grid) && is_within(kernel.block) && kernel.launches >= 1 &&
         kernel.launches <= INT32_MAX;
}

constexpr std::array<std::string_view, 3> kind_names{"workload", "transfer", "alloc"};

}  // namespace

// The JSON library calls these four for a record or a Kind that is part of another record.

void to_json(Json& json, const Record auto& record) { json = with_fields(Json::object(), record); }
void to_json(Json& json, Kind kind) { json = kind_names[static_cast<std::size_t>(kind)]; }

template <Record T>
void from_json(const Json& json, T& record) {
  record = decode<T>(json);
}

void from_json(const Json& json, Kind& kind) {
  const auto found = std::ranges::find(kind_names, json.get<std::string>());
  if (found == kind_names.end()) throw UsageError("a row is of an unknown \"kind\"");
  kind = static_cast<Kind>(found - kind_names.begin());
}

double rounded(double value) {
  if (!std::isfinite(value)) return 0;
  std::array<char, 32> text{};
  const auto end = std::to_chars(text.begin(), text.end(), value, std::chars_format::scientific, 5);
  std::from_chars(text.data(), end.ptr, value);
  return value;
}

const Json& field(const Json& object, const char* key) {
  static const Json missing;
  if (!object.is_object() && !object.is_null()) {
    throw UsageError(std::string("expected an object that holds \"") + key + "\"");
  }
  const auto found = object.find(key);
  return found == object.end() ? missing : *found;
}

Json encode(const Params& params) {
  Json json = Json::object();
  for (const auto& [name, value] : params) {
    json[name] = std::visit([](const auto& held) { return Json(held); }, value);
    // JSON has no infinity, and its text gives the case the same name.
    const double* real = std::get_if<double>(&value);
    if (real && !std::isfinite(*real)) json[name] = to_text(value);
  }
  return json;
}

Json encode(const CaseId& id) { return with_fields({{"name", id.name()}}, id); }
Json encode(const Ceilings& ceilings) { return ceilings; }
Json encode(const Machine& machine) { return with_fields(Json::object(), machine); }
Json encode(const Failure& failure) { return with_fields(encode(failure.id), failure); }
Json encode(const Skip& skip) { return with_fields(encode(skip.id), skip); }

Json encode(const Row& row) {
  Json json = encode(row.id);
  json["run_type"] = "iteration";
  if (row.repetitions != 1) {
    json["run_name"] = row.id.name();
    json["repetition_index"] = row.repetition;
  }
  Row stored = row;
  std::erase_if(stored.samples_seconds, [](double sample) { return !std::isfinite(sample); });
  for (double& sample : stored.samples_seconds) sample = rounded(sample);
  json = with_fields(std::move(json), stored);
  if (stored.samples_seconds.empty()) return json;

  // The figures come from the rounded values, so that reading and writing a file changes nothing.
  stored = decode<Row>(json);
  const double seconds = median(stored.samples_seconds);
  const Figures figures = figures_of(stored, seconds);
  Writer writer{json};
  writer.always("iterations", stored.samples_seconds.size());
  writer.always("real_time", rounded(seconds) * 1e6);
  writer.always("cpu_time", rounded(row.cpu_seconds) * 1e6);
  writer.always("time_unit", "us");
  writer.always("median_seconds", seconds);
  writer.unless_default("spread", spread(stored.samples_seconds));
  writer.unless_default("bytes_per_second", figures.bytes_per_second);
  writer.unless_default("flops_per_second", figures.flops_per_second);
  writer.unless_default("limit_share", figures.limit_share);
  writer.unless_default("transfer_share", figures.transfer_share);
  return json;
}

Json encode_context(const Results& results) {
  Json json{{"warpgauge_format", results_format}};
  json.update(encode(results.machines.empty() ? Machine{} : results.machines.front()));
  // Bencher's reader of Google Benchmark files needs this field, even if it is empty.
  json.emplace("caches", Json::array());
  return with_fields(std::move(json), results);
}

Params decode_params(const Json& json) {
  if (!json.is_object() && !json.is_null()) throw UsageError("parameters are not an object");
  Params params;
  for (const auto& [name, value] : json.items()) {
    if (value.is_number_integer()) {
      params.emplace_back(name, value.get<std::int64_t>());
    } else if (value.is_number()) {
      params.emplace_back(name, value.get<double>());
    } else if (value.is_string()) {
      params.emplace_back(name, value.get<std::string>());
    } else {
      throw UsageError("a parameter is neither a number nor text");
    }
  }
  return params;
}

CaseId decode_id(const Json& json) {
  const auto id = decode<CaseId>(json);
  const Json& name = field(json, "name");
  return name.is_string() ? in_order_of(name.get<std::string>(), id) : id;
}

Machine decode_machine(const Json& json) { return decode<Machine>(json); }
Failure decode_failure(const Json& json) { return decode<Failure>(json); }
Skip decode_skip(const Json& json) { return decode<Skip>(json); }

Row decode_row(const Json& json) {
  Row row = decode<Row>(json);
  if (!std::ranges::all_of(row.kernels, is_possible)) {
    throw UsageError("a kernel has a grid, a block or a number of launches that no GPU takes");
  }
  double cpu_microseconds = 0;
  take(json, "cpu_time", cpu_microseconds);
  row.cpu_seconds = rounded(cpu_microseconds * 1e-6);
  return row;
}

Results decode_context(const Json& json) {
  auto results = decode<Results>(json);
  // The context's own fields are the first machine's, and are the ones that scripts see.
  if (results.machines.empty()) results.machines.emplace_back();
  results.machines.front() = decode_machine(json);
  return results;
}

void to_json(Json& json, const CaseId& id) { json = encode(id); }
void to_json(Json& json, const Machine& machine) { json = encode(machine); }
void to_json(Json& json, const Row& row) { json = encode(row); }
void from_json(const Json& json, CaseId& id) { id = decode_id(json); }
void from_json(const Json& json, Machine& machine) { machine = decode_machine(json); }
void from_json(const Json& json, Row& row) { row = decode_row(json); }

}  // namespace warpgauge::core
