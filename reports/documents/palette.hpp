#pragma once

#include <set>

#include "analysis/runs.hpp"
#include "draw/chart.hpp"

namespace warpgauge::reports {

/// How one workload's variants and paths look, which is the same in all of its charts and runs.
struct Palette {
  Palette(std::span<const Run> runs, const std::string& name) {
    constexpr int variant_colours = 8;  // .c0 to .c7 in chart.css
    constexpr int path_colours = 6;     // .p0 to .p5
    // The usual variants look the same in every report.
    const std::map<std::string, int> usual{
        {"tuned", 0}, {"thrust", 1}, {"cub", 2}, {"naive", 3}, {"reference", 6}};
    std::set<std::string> names;
    std::set<int> taken;
    for (const auto& [run, workload] : runs_with(runs, name)) {
      for (const auto& [problem, contest, entry] : cases_of(workload)) {
        names.insert(entry.id->variant);
        if (usual.contains(entry.id->variant)) taken.insert(usual.at(entry.id->variant));
        if (!contest.kind().on_gpu) continue;
        const auto index = static_cast<int>(paths.size());
        paths.insert({contest.label, {"p" + std::to_string(index % path_colours), index}});
      }
    }
    int unused = 0;
    for (const std::string& variant : names) {
      while (taken.contains(unused)) ++unused;
      const int index = usual.contains(variant) ? usual.at(variant) : unused++;
      variants[variant] = {"c" + std::to_string(index % variant_colours), index};
    }
  }

  std::map<std::string, Appearance> variants;
  std::map<std::string, Appearance> paths;  // by the label of a contest on a GPU path
};

}  // namespace warpgauge::reports
