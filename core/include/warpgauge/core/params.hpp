#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace warpgauge::core {

/// The value of one parameter.
using Value = std::variant<std::int64_t, double, std::string>;

/// Named values, in the order in which the workload declares them.
using Params = std::vector<std::pair<std::string, Value>>;

/// The shortest text that reads back as the same value: "1048576", "0.5", "zipf".
std::string to_text(const Value& value);
/// "n=1048576 keep=0.5".
std::string to_text(const Params& params, std::string_view separator = " ");

/// Null if there is no such name.
const Value* find(const Params& params, std::string_view name);

}  // namespace warpgauge::core
