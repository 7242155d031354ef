#include "warpgauge/core/params.hpp"

#include <fmt/format.h>

#include "warpgauge/core/results.hpp"

namespace warpgauge::core {

std::string to_text(const Value& value) {
  return std::visit([](const auto& held) { return fmt::format("{}", held); }, value);
}

std::string to_text(const Params& params, std::string_view separator) {
  std::string text;
  for (const auto& [name, value] : params) {
    if (!text.empty()) text += separator;
    text += name + "=" + to_text(value);
  }
  return text;
}

const Value* find(const Params& params, std::string_view name) {
  for (const auto& [candidate, value] : params) {
    if (candidate == name) return &value;
  }
  return nullptr;
}

std::string subject_of(const CaseId& id) {
  const std::string tuning = id.tuning.empty() ? "" : " " + to_text(id.tuning);
  return fmt::format("{} {}{} on {}", id.workload, id.variant, tuning, id.path);
}

std::string CaseId::name() const {
  std::string text = workload + "/" + variant + "/" + path;
  for (const Params* group : {&params, &tuning, &conditions}) {
    for (const auto& [key, value] : *group) text += "/" + key + ":" + to_text(value);
  }
  if (!input.empty()) text += "/input:" + input;
  if (cache != "cold") text += "/cache:" + cache;
  return text;
}

std::string launch_of(const Row& row) {
  if (!row.launch.empty()) return row.launch;
  const Value* named = find(row.id.conditions, "launch");
  return named != nullptr ? to_text(*named) : "single";
}

}  // namespace warpgauge::core
