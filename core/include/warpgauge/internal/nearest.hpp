#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "warpgauge/core/error.hpp"

namespace warpgauge {

/// "; did you mean 'tuned'?", or nothing if no known name is near.
std::string suggestion(std::string_view name, const std::vector<std::string>& known);

/// "unknown variant 'tund'; did you mean 'tuned'? (known: naive, tuned)"
UsageError unknown_name(std::string_view kind, std::string_view name,
                        const std::vector<std::string>& known);

/// The element whose `name` member matches, or that error.
template <class Entries>
auto& find_named(Entries& entries, std::string_view kind, std::string_view name) {
  std::vector<std::string> known;
  for (auto& entry : entries) {
    if (entry.name == name) return entry;
    known.emplace_back(entry.name);
  }
  throw unknown_name(kind, name, known);
}

}  // namespace warpgauge
