#include <algorithm>
#include <bit>
#include <numeric>

#include <fmt/ranges.h>

#include "warpgauge/bench/parameters.hpp"
#include "warpgauge/core/error.hpp"
#include "warpgauge/core/view.hpp"

namespace warpgauge {

std::int64_t SizeRule::rounded_up(std::int64_t size) const {
  const std::int64_t rounded =
      ceil_div(std::max({size, at_least, std::int64_t{power_of_two ? 1 : 0}}), multiple_of) *
      multiple_of;
  if (!power_of_two) return rounded;
  return static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(rounded)));
}

SizeRule SizeRule::joined(const SizeRule& other) const {
  return {std::lcm(multiple_of, other.multiple_of), std::max(at_least, other.at_least),
          power_of_two || other.power_of_two};
}

std::string SizeRule::text() const {
  std::vector<std::string> parts;
  if (power_of_two) parts.emplace_back("a power of two");
  if (multiple_of != 1) parts.push_back(fmt::format("a multiple of {}", multiple_of));
  if (at_least != 0) parts.push_back(fmt::format("at least {}", at_least));
  return fmt::to_string(fmt::join(parts, " and "));
}

void SizeRule::require_sound(const std::string& owner) const {
  constexpr std::int64_t most = std::int64_t{1} << 40;
  const bool is_in_range =
      multiple_of >= 1 && multiple_of <= most && at_least >= 0 && at_least <= most;
  if (is_in_range && rounded_up(1) % multiple_of == 0) return;
  throw UsageError(fmt::format("{} asks for a size that is {}, which is no rule that can be kept",
                               owner, text()));
}

}  // namespace warpgauge
