#pragma once

#include <variant>

#include "warpgauge/core/params.hpp"
#include "warpgauge/core/statistics.hpp"

namespace warpgauge::reports {

/// In the page, marks carry tips. A file carries its own style sheet and background.
enum class Medium { page, file };

/// How a series looks: a colour class of chart.css, and a marker for those who cannot tell colours.
struct Appearance {
  std::string colour;
  int marker = 0;
  bool is_limit = false;  // a dashed line with no markers, which is grey if it has no colour
};

struct LegendEntry {
  std::string label;
  Appearance appearance;
};

/// Under this share of their limit, marks would be squashed on a linear axis that reaches it.
inline constexpr double far_from_limit = 0.15;

/// What an axis measures. Line charts are logarithmic, except for rates that near their limit.
enum class Measure { bytes_per_second, flops_per_second, items_per_second, seconds, ratio };

/// What a line chart has along its bottom. FLOPs for each byte make it a roofline, whose measured
/// points are not joined.
enum class Across { count, bytes, flops_per_byte };

struct ChartPoint {
  double x = 0;
  double y = 0;
  std::string tip{};
};

struct Series {
  std::string label;
  Appearance appearance;
  std::vector<ChartPoint> points{};
};

/// Values against size, on a logarithmic axis.
struct Lines {
  Measure measure = Measure::seconds;
  std::string size_title{};
  Across across = Across::count;
  std::vector<Series> series{};

  /// Adds a point to the series of that name. Points that are not positive are dropped, and so
  /// are series past the twelfth.
  void add(const std::string& name, const Appearance& appearance, ChartPoint point);
};

struct Segment {
  double value = 0;
  Appearance appearance;
  std::string tip;
};

struct Bar {
  std::string label;
  std::string note;                 // printed after the bar
  std::vector<Segment> segments{};  // none for a failed case
  core::Interval whisker{};
};

/// Horizontal bars, stacked where one has several segments.
struct Bars {
  Measure measure = Measure::seconds;
  std::vector<Bar> bars{};
  std::vector<LegendEntry> legend{};
  double limit = 0;
};

struct Chart {
  std::string title;
  std::string subtitle;
  std::variant<Lines, Bars> plot;
  std::string run{};  // named before the subtitle, if the report has several
  bool shows_heading = true;
};

std::string draw(const Chart& chart, Medium medium);

}  // namespace warpgauge::reports
