#pragma once

#include <string>

#include <nlohmann/json.hpp>

#include "warpgauge/core/error.hpp"
#include "warpgauge/internal/json.hpp"

namespace warpgauge::core {

/// Six significant digits. Zero for what JSON cannot hold.
double rounded(double value);

/// The field, or null if it is missing. Throws a UsageError if `object` is some other value.
const Json& field(const Json& object, const char* key);

/// Reads the field into `value`, which stays as it is if the field is missing or null. Throws a
/// UsageError if the field holds another type.
template <class T>
void take(const Json& object, const char* key, T& value) {
  try {
    if (const Json& found = field(object, key); !found.is_null()) found.get_to(value);
  } catch (const Json::type_error&) {
    throw UsageError(std::string("\"") + key + "\" holds the wrong type of value");
  } catch (const Json::out_of_range&) {
    throw UsageError(std::string("\"") + key + "\" holds too few values");
  }
}

}  // namespace warpgauge::core
