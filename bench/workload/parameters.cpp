#include "warpgauge/bench/parameters.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <sstream>

#include <fmt/format.h>

#include "warpgauge/internal/nearest.hpp"

namespace warpgauge {
namespace {

// Far past any memory, and small enough that no buffer's length in bytes overflows.
constexpr double largest_size = 0x1p44;

template <class T>
std::optional<T> parse_whole(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

std::optional<double> parse_number(std::string_view text) {
  const std::size_t caret = text.find('^');
  if (caret == std::string_view::npos) return parse_whole<double>(text);
  const auto base = parse_whole<unsigned>(text.substr(0, caret));
  const auto exponent = parse_whole<int>(text.substr(caret + 1));
  return base && exponent ? std::optional(std::pow(*base, *exponent)) : std::nullopt;
}

template <class Stored, class T>
Parameter bound_to(T& value, std::string&& name, std::string&& help, Parameter::Type type) {
  return {.name = std::move(name),
          .help = std::move(help),
          .type = type,
          .get = [&value] { return core::Value(static_cast<Stored>(value)); },
          .set = [&value](const core::Value& to) { value = static_cast<T>(get<Stored>(to)); },
          .low = static_cast<double>(std::numeric_limits<T>::lowest()),
          .high = static_cast<double>(std::numeric_limits<T>::max())};
}

}  // namespace

ParamTexts parse_param_texts(std::string_view text) {
  ParamTexts given;
  std::istringstream words{std::string(text)};
  for (std::string word; words >> word;) {
    const std::size_t equals = word.find('=');
    if (equals == std::string::npos) throw UsageError(fmt::format("'{}' is not NAME=VALUE", word));
    given.emplace_back(word.substr(0, equals), word.substr(equals + 1));
  }
  return given;
}

std::int64_t parse_integer(std::string_view text, std::string_view what) {
  if (const auto exact = parse_whole<std::int64_t>(text)) return *exact;
  const auto value = parse_number(text);
  if (!value || *value != std::floor(*value)) {
    throw UsageError(fmt::format("{} must be a whole number such as 1000000, 1e6 or 2^20, not '{}'",
                                 what, text));
  }
  if (std::abs(*value) >= 0x1p63) throw UsageError(fmt::format("{}={} is too large", what, text));
  return static_cast<std::int64_t>(*value);
}

core::Value parse_value(std::string_view text) {
  const auto number = parse_number(text);
  if (!number) return std::string(text);
  if (*number == std::floor(*number) && std::abs(*number) < 0x1p63) return parse_integer(text, "");
  return *number;
}

void Parameter::assign(std::string_view text) const {
  const auto require_in_range = [&](double value) {
    if (value >= low && value <= high) return;
    throw UsageError(fmt::format("{} must be from {} to {}, not {}", name, low, high, text));
  };
  if (type == Type::choice) {
    if (std::ranges::find(choices, text) == choices.end()) throw unknown_name(name, text, choices);
    set(std::string(text));
  } else if (type == Type::number) {
    const auto value = parse_number(text);
    if (!value) throw UsageError(fmt::format("{} must be a number, not '{}'", name, text));
    require_in_range(*value);
    set(*value);
  } else {
    const std::int64_t value = parse_integer(text, name);
    require_in_range(static_cast<double>(value));
    set(value);
  }
}

Parameter& Parameters::size(std::string name, std::int64_t& value, std::string help) {
  Parameter& parameter = integer(std::move(name), value, std::move(help));
  parameter.type = Parameter::Type::size;
  return parameter.between(0, largest_size);
}

Parameter& Parameters::integer(std::string name, std::int64_t& value, std::string help) {
  return declared_.emplace_back(
      bound_to<std::int64_t>(value, std::move(name), std::move(help), Parameter::Type::integer));
}

Parameter& Parameters::integer(std::string name, int& value, std::string help) {
  return declared_.emplace_back(
      bound_to<std::int64_t>(value, std::move(name), std::move(help), Parameter::Type::integer));
}

Parameter& Parameters::number(std::string name, double& value, std::string help) {
  return declared_.emplace_back(
      bound_to<double>(value, std::move(name), std::move(help), Parameter::Type::number));
}

Parameter& Parameters::number(std::string name, float& value, std::string help) {
  Parameter& parameter = declared_.emplace_back(
      bound_to<double>(value, std::move(name), std::move(help), Parameter::Type::number));
  // Through its shortest text, so that 0.6 is reported as 0.6 and not as 0.6000000238418579.
  parameter.get = [&value] { return core::Value(*parse_number(fmt::format("{}", value))); };
  return parameter;
}

Parameter& Parameters::add_choice(std::string name, std::string help,
                                  std::vector<std::string> names,
                                  const std::function<std::size_t()>& get,
                                  const std::function<void(std::size_t)>& set) {
  Parameter& parameter = declared_.emplace_back(Parameter{.name = std::move(name),
                                                          .help = std::move(help),
                                                          .type = Parameter::Type::choice,
                                                          .choices = std::move(names)});
  parameter.get = [get, choices = parameter.choices] { return core::Value(choices.at(get())); };
  parameter.set = [set, choices = parameter.choices](const core::Value& to) {
    set(std::ranges::find(choices, std::get<std::string>(to)) - choices.begin());
  };
  return parameter;
}

const Parameter& Parameters::named(std::string_view name) const {
  return find_named(declared_, "parameter", name);
}

}  // namespace warpgauge
