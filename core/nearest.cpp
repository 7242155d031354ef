#include "warpgauge/internal/nearest.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <numeric>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace warpgauge {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string suggestion(std::string_view name, const std::vector<std::string>& known) {
  std::string typed(name);
  std::ranges::transform(typed, typed.begin(), [](unsigned char c) { return std::tolower(c); });
  // By spelling alone, `gpu` would suggest `cpu`, which is its opposite.
  constexpr std::array<std::pair<std::string_view, std::string_view>, 7> synonyms{
      {{"gpu", "device"},
       {"cuda", "device"},
       {"host", "cpu"},
       {"half", "f16"},
       {"float", "f32"},
       {"double", "f64"},
       {"int", "i32"}}};
  for (const auto& [word, meaning] : synonyms) {
    if (typed == word && std::ranges::count(known, meaning) > 0) typed = meaning;
  }
  const auto distance = [&](const std::string& candidate) {
    const bool is_abbreviation = candidate.starts_with(typed) && candidate != typed;
    return is_abbreviation ? 1 : edit_distance(typed, candidate);
  };
  const auto nearest = std::ranges::min_element(known, {}, distance);
  const std::size_t most_edits = std::max<std::size_t>(2, typed.size() / 2);
  if (nearest == known.end() || distance(*nearest) > most_edits) return {};
  return fmt::format("; did you mean '{}'?", *nearest);
}

UsageError unknown_name(std::string_view kind, std::string_view name,
                        const std::vector<std::string>& known) {
  if (known.empty()) return UsageError{fmt::format("unknown {} '{}'; there are none", kind, name)};
  return UsageError{fmt::format("unknown {} '{}'{} (known: {})", kind, name,
                                suggestion(name, known), fmt::join(known, ", "))};
}

}  // namespace warpgauge
