#pragma once

#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "isolation/worker.hpp"
#include "warpgauge/internal/json.hpp"

// What crosses the socket between a supervisor and its worker process. A request is a line of JSON
// whose "ask" names a method of Worker, with that method's arguments beside it. The reply holds
// either "answer", or "error" with a "message".

// nlohmann/json finds each to_json and from_json by its name, in the namespace of its type.

namespace warpgauge {

inline void to_json(core::Json& json, const Tunable& tunable) {
  json = {{"name", tunable.name}, {"values", tunable.values}};
}
inline void from_json(const core::Json& json, Tunable& tunable) {
  json.at("name").get_to(tunable.name);
  json.at("values").get_to(tunable.values);
}

}  // namespace warpgauge

namespace warpgauge::bench {

using core::Json;

/// A file's name may be any bytes, and JSON's text takes only UTF-8, so it travels as numbers.
struct FileName {
  std::string& name;

  friend void to_json(Json& json, const FileName& file) {
    json = std::vector<unsigned char>(file.name.begin(), file.name.end());
  }
  friend void from_json(const Json& json, FileName& file) {
    const auto bytes = json.get<std::vector<unsigned char>>();
    file.name.assign(bytes.begin(), bytes.end());
  }
};

// Each of these names the fields that travel, for both directions.

void each_field(Settings& settings, auto&& field) {
  field("mode", settings.mode);
  field("wants_gpu", settings.wants_gpu);
  field("device", settings.device);
  field("cold_cache", settings.cold_cache);
  field("device_memory", settings.device_memory);
  field("shared_memory", settings.shared_memory);
  field("exact_buffers", settings.exact_buffers);
  field("measures_ceilings", settings.measures_ceilings);
  field("lists_kernels", settings.lists_kernels);
  field("gallery", settings.gallery);
  field("output", FileName{settings.output});
}

void each_field(Request& request, auto&& field) {
  Selection& selection = request.selection;
  field("workloads", selection.workloads);
  field("variants", selection.variants);
  field("paths", selection.paths);
  field("params", selection.params);
  field("tune", selection.tune);
  field("input", FileName{selection.input});
  field("seed", selection.seed);
  field("offset", selection.offset);
  field("chunk_items", selection.chunk_items);
  field("generates_missing_inputs", selection.generates_missing_inputs);
  field("stress", selection.stress);
  field("usual_paths", selection.usual_paths);
  field("scope", request.scope);
  field("cold_cache", request.cold_cache);
  field("largest", request.largest);
}

void each_field(SamplingLimits& limits, auto&& field) {
  field("cap_seconds", limits.cap_seconds);
  field("cap_samples", limits.cap_samples);
}

void each_field(Job& job, auto&& field) {
  field("experiment", job.experiment);
  field("params", job.given);
  field("input", FileName{job.input});
  field("seed", job.seed);
  field("offset", job.offset);
  field("limits", job.limits);
  field("size_was_named", job.size_was_named);
  field("size_params", job.size_params);
  field("notes", job.notes);
  field("cases", job.cases);
  field("input_digest", job.input_digest);
  field("stress", job.stress);
  field("most_seconds", job.most_seconds);
}

void each_field(Case& chosen, auto&& field) {
  field("id", chosen.id);
  field("chunk_items", chosen.chunk_items);
  field("needs_gpu", chosen.needs_gpu);
  field("device_bytes", chosen.device_bytes);
  field("host_bytes", chosen.host_bytes);
  field("seconds", chosen.seconds);
  field("launch", chosen.launch);
  field("at_best", chosen.at_best);
  field("kind", chosen.kind);
  field("dirty_shared_memory", chosen.dirty_shared_memory);
  field("dirty_variables", chosen.dirty_variables);
  field("overlaps_calls", chosen.overlaps_calls);
  field("chunk_unit", chosen.chunk_unit);
}

void each_field(Turn& turn, auto&& field) {
  field("slot", turn.slot);
  field("samples", turn.samples);
  field("checked", turn.checked);
  field("repetition", turn.repetition);
  field("follows_rival", turn.follows_rival);
}

void each_field(Inventory& inventory, auto&& field) {
  field("machine", inventory.machine);
  field("no_gpu_reason", inventory.no_gpu_reason);
  field("gpus", inventory.gpus);
  field("free_device_bytes", inventory.free_device_bytes);
  field("free_host_bytes", inventory.free_host_bytes);
  field("instrumented", inventory.instrumented);
  field("gpu_is_unusable", inventory.gpu_is_unusable);
  field("shares_memory", inventory.shares_memory);
}

template <class T>
concept Message = requires(T& message) { each_field(message, nullptr); };

template <Message T>
void to_json(Json& json, T message) {
  each_field(message, [&](const char* name, const auto& value) { json[name] = value; });
}

template <Message T>
void from_json(const Json& json, T& message) {
  each_field(message, [&](const char* name, auto&& value) {
    // The two programs that `compare --programs` runs may come from other releases.
    if (json.contains(name)) json.at(name).get_to(value);
  });
}

}  // namespace warpgauge::bench
