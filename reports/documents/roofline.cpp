#include "documents/roofline.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/wording.hpp"
#include "warpgauge/core/units.hpp"

namespace warpgauge::reports {
namespace {

/// The rate at which one precision can compute, and the rate at which memory can feed it.
struct Roof {
  std::string_view precision;
  double flops = 0;
  double bytes_per_second = 0;

  /// The FLOPs for each byte at which arithmetic takes over from memory as the limit.
  double ridge() const { return flops / bytes_per_second; }
};

/// Adds the roof of this row's precision, if that is new and was measured.
void add_roof(std::vector<Roof>& roofs, const core::Row& row) {
  const std::string name = row.arithmetic.empty() ? "f32" : row.arithmetic;
  if (std::ranges::count(roofs, name, &Roof::precision) > 0) return;
  for (const core::ArithmeticCeiling& ceiling : core::arithmetic_ceilings) {
    const Roof roof{ceiling.name, row.ceilings.*ceiling.flops, row.ceilings.copy};
    if (ceiling.name == name && roof.flops > 0 && roof.bytes_per_second > 0) roofs.push_back(roof);
  }
}

/// Every roof spans the whole decades that hold all the points and all the ridges.
void draw_roofs(Lines& lines, const std::vector<Roof>& roofs) {
  std::vector<double> intensities;
  for (const Series& series : lines.series) {
    for (const ChartPoint& point : series.points) intensities.push_back(point.x);
  }
  for (const Roof& roof : roofs) intensities.push_back(roof.ridge());
  const auto [least, most] = std::ranges::minmax(intensities);
  const double left = std::pow(10.0, std::floor(std::log10(least / 1.5)));
  const double right = std::pow(10.0, std::ceil(std::log10(most * 1.5)));
  int index = 0;
  for (const Roof& roof : roofs) {
    lines.series.push_back(
        {std::string(roof.precision) + " limit, " + core::format_rate(roof.flops, "FLOP"),
         {.colour = "p" + std::to_string(index++), .is_limit = true},
         {{left, left * roof.bytes_per_second}, {roof.ridge(), roof.flops}, {right, roof.flops}}});
  }
}

}  // namespace

std::optional<Lines> roofline(const SizeSweep& sweep, const std::string& path,
                              const Palette& palette) {
  Lines lines{.measure = Measure::flops_per_second, .across = Across::flops_per_byte};
  std::vector<Roof> roofs;
  for (const InputResults& problem : sweep.problems) {
    const Contest* contest = problem.contest(path);
    if (!contest || !contest->kind().is_resident()) continue;
    for (const PooledCase* entry : contest->ranking) {
      const core::Figures& figures = entry->figures;
      if (figures.flops_per_second <= 0 || figures.bytes_per_second <= 0) continue;
      add_roof(roofs, entry->row());
      lines.add(entry->id->variant, palette.variants.at(entry->id->variant),
                {figures.flops_per_second / figures.bytes_per_second, figures.flops_per_second,
                 describe_result(*entry, problem.size)});
    }
  }
  if (roofs.empty()) return std::nullopt;
  draw_roofs(lines, roofs);
  return lines;
}

}  // namespace warpgauge::reports
