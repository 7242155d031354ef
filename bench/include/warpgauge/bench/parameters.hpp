#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <limits>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "warpgauge/core/params.hpp"

namespace warpgauge {

/// Parameters as the user typed them.
using ParamTexts = std::vector<std::pair<std::string, std::string>>;

/// Reads "n=2^20 keep=0.5". A word with no = is a UsageError.
ParamTexts parse_param_texts(std::string_view text);

/// Reads 1000000, 1e6 or 2^20. `what` names the value in the error.
std::int64_t parse_integer(std::string_view text, std::string_view what);

/// A whole number, another number, or else the text itself.
core::Value parse_value(std::string_view text);

/// The values that a size may have.
struct SizeRule {
  std::int64_t multiple_of = 1;
  std::int64_t at_least = 0;
  bool power_of_two = false;

  /// The first such value from `size` on.
  std::int64_t rounded_up(std::int64_t size) const;
  bool allows(std::int64_t size) const { return rounded_up(size) == size; }
  /// The values that both allow.
  SizeRule joined(const SizeRule& other) const;
  /// Such as "a multiple of 128 and at least 1".
  std::string text() const;
  /// Throws a UsageError that starts with `owner` if no size could meet it.
  void require_sound(const std::string& owner) const;

  bool operator==(const SizeRule&) const = default;
};

/// One member of a workload's Params, as the command line and the results know it.
struct Parameter {
  enum class Type { size, integer, number, choice };

  std::string name;
  std::string help;
  Type type = Type::number;
  std::function<core::Value()> get{};
  std::function<void(const core::Value&)> set{};
  std::vector<std::string> choices{};
  double low = std::numeric_limits<double>::lowest();
  double high = std::numeric_limits<double>::max();
  bool shapes_generator = false;
  SizeRule rule{};

  /// A value outside these limits, which are included, is a UsageError that gives them.
  Parameter& between(double least, double most) {
    low = least;
    high = most;
    return *this;
  }
  // These three restrict a size. Another value is a UsageError, and the sizes that the harness
  // chooses are rounded up.
  Parameter& multiple_of(std::int64_t step) {
    rule.multiple_of = step;
    return *this;
  }
  Parameter& at_least(std::int64_t least) {
    rule.at_least = least;
    return *this;
  }
  Parameter& power_of_two() {
    rule.power_of_two = true;
    return *this;
  }
  /// It only shapes generated input, so it has no meaning beside `--input`.
  Parameter& generator_only() {
    shapes_generator = true;
    return *this;
  }
  /// Parses, checks and stores the user's text.
  void assign(std::string_view text) const;
};

/// A workload's `parameters` function declares the members of its Params here. Each call takes
/// the name on the command line, the member, whose value is the default, and a line for `list`.
class Parameters {
 public:
  /// A length that `verify` and the `full` preset sweep. With `--input`, the file sets it.
  Parameter& size(std::string name, std::int64_t& value, std::string help);
  Parameter& integer(std::string name, std::int64_t& value, std::string help);
  Parameter& integer(std::string name, int& value, std::string help);
  Parameter& number(std::string name, double& value, std::string help);
  Parameter& number(std::string name, float& value, std::string help);

  /// `names` are those of the enumerators, in their order.
  template <class Enum>
  Parameter& choice(std::string name, Enum& value, std::vector<std::string> names,
                    std::string help) {
    return add_choice(
        std::move(name), std::move(help), std::move(names),
        [&value] { return static_cast<std::size_t>(value); },
        [&value](std::size_t index) { value = static_cast<Enum>(index); });
  }

  const std::deque<Parameter>& all() const { return declared_; }
  /// An unknown name is a UsageError that gives the nearest.
  const Parameter& named(std::string_view name) const;

 private:
  Parameter& add_choice(std::string name, std::string help, std::vector<std::string> names,
                        const std::function<std::size_t()>& get,
                        const std::function<void(std::size_t)>& set);

  std::deque<Parameter> declared_;
};

}  // namespace warpgauge
