#include "draw/chart.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "draw/svg.hpp"
#include "text.hpp"
#include "warpgauge/core/units.hpp"

namespace warpgauge::reports {
namespace {

/// Keeps absurd values from a damaged file within what an axis can draw.
double bounded(double value) { return value > 1e-15 ? std::min(value, 1e18) : 1e-15; }

struct Tick {
  double value = 0;
  std::string label;
};

struct ChartAxis {
  std::string title;
  double low = 0;
  double high = 1;
  bool logarithmic = false;
  std::vector<Tick> ticks{};

  /// From 0 at `low` to 1 at `high`.
  double share(double value) const {
    const double place =
        logarithmic ? std::log(bounded(value) / low) / std::log(high / low) : bounded(value) / high;
    return std::clamp(place, 0.0, 1.0);
  }
};

struct Unit {
  std::string name;
  double size = 1;
};

Unit unit_for(Measure measure, double value) {
  if (measure == Measure::ratio) return {"x", 1};
  if (measure == Measure::seconds) {
    for (const Unit& unit : {Unit{"s", 1}, Unit{"ms", 1e-3}, Unit{"us", 1e-6}}) {
      if (value >= unit.size) return unit;
    }
    return {"ns", 1e-9};
  }
  if (measure == Measure::bytes_per_second) {
    return value >= 1e9 ? Unit{"GB/s", 1e9} : Unit{"MB/s", 1e6};
  }
  if (measure == Measure::flops_per_second) {
    if (value >= 1e12) return {"TFLOP/s", 1e12};
    return value >= 1e9 ? Unit{"GFLOP/s", 1e9} : Unit{"MFLOP/s", 1e6};
  }
  return value >= 1e9 ? Unit{"billion items/s", 1e9} : Unit{"million items/s", 1e6};
}

std::string quantity_of(Measure measure) {
  if (measure == Measure::seconds) return "time";
  return measure == Measure::ratio ? "speed-up" : "throughput";
}

ChartAxis linear_axis(Measure measure, double largest, int most_steps) {
  largest = bounded(largest);
  const Unit unit = unit_for(measure, largest);
  const double rough = largest / most_steps;
  const double decade = std::pow(10.0, std::floor(std::log10(rough)));
  double step = 10 * decade;
  for (const double multiple : {5, 2, 1}) {
    if (rough <= multiple * decade) step = multiple * decade;
  }
  const int steps = static_cast<int>(std::ceil(largest / step));
  ChartAxis axis{.title = quantity_of(measure) + ", " + unit.name, .high = steps * step};
  for (int i = 0; i <= steps; ++i) {
    axis.ticks.push_back({i * step, fmt::format("{:g}", i * step / unit.size)});
  }
  return axis;
}

ChartAxis decade_axis(Measure measure, double smallest, double largest) {
  const int first = static_cast<int>(std::floor(std::log10(bounded(smallest))));
  const int last = std::max(first + 1, static_cast<int>(std::ceil(std::log10(bounded(largest)))));
  ChartAxis axis{quantity_of(measure) + ", log scale", std::pow(10.0, first), std::pow(10.0, last),
                 true};
  for (int power = first; power <= last; power += 1 + (last - first) / 9) {
    const double value = std::pow(10.0, power);
    const Unit unit = unit_for(measure, value * 1.001);
    const std::string_view gap = measure == Measure::ratio ? "" : " ";
    axis.ticks.push_back({value, fmt::format("{:g}{}{}", value / unit.size, gap, unit.name)});
  }
  return axis;
}

/// Ticks stand at the sizes that were measured, or on a roofline at the powers of ten.
ChartAxis size_axis(const Lines& lines) {
  std::set<double> sizes;
  for (const Series& series : lines.series) {
    for (const ChartPoint& point : series.points) sizes.insert(bounded(point.x));
  }
  if (lines.across == Across::flops_per_byte) {
    ChartAxis axis = decade_axis(Measure::ratio, *sizes.begin() * 1.001, *sizes.rbegin() / 1.001);
    axis.title = "FLOPs for each byte, log scale";
    for (Tick& tick : axis.ticks) tick.label = fmt::format("{:g}", tick.value);
    return axis;
  }
  const double padding = std::pow(*sizes.rbegin() / *sizes.begin(), 0.03) * 1.0001;
  ChartAxis axis{lines.size_title + ", log scale", *sizes.begin() / padding,
                 *sizes.rbegin() * padding, true};
  for (const double size : sizes) {
    axis.ticks.push_back({size, lines.across == Across::bytes
                                    ? core::format_bytes(size)
                                    : core::format_count(std::llround(size))});
  }
  return axis;
}

ChartAxis value_axis(const Lines& lines) {
  double smallest = HUGE_VAL;
  double largest = 0;
  double largest_measured = 0;
  for (const Series& series : lines.series) {
    for (const ChartPoint& point : series.points) {
      smallest = std::min(smallest, point.y);
      largest = std::max(largest, point.y);
      if (!series.appearance.is_limit) largest_measured = std::max(largest_measured, point.y);
    }
  }
  const bool is_rate = lines.measure != Measure::seconds && lines.measure != Measure::ratio;
  const bool is_roofline = lines.across == Across::flops_per_byte;
  return is_rate && !is_roofline && largest_measured >= far_from_limit * largest
             ? linear_axis(lines.measure, largest, 7)
             : decade_axis(lines.measure, smallest, largest);
}

struct Frame {
  double left = 0;
  double right = 0;
  double top = 0;
  double bottom = 0;

  double x(double share) const { return std::lerp(left, right, share); }
  double y(double share) const { return std::lerp(bottom, top, share); }
};

/// Where a tick's label is centred: at the tick, unless that would cut it off.
double label_centre(const Frame& frame, const ChartAxis& axis, const Tick& tick) {
  const double half = Svg::text_width(tick.label) / 2;
  return std::clamp(frame.x(axis.share(tick.value)), half + 4, Svg::width - half - 4);
}

/// Every k-th tick, with the smallest k at which no labels touch.
std::vector<Tick> spaced_ticks(const Frame& frame, const ChartAxis& axis) {
  const auto touch = [&](const Tick& left, const Tick& right) {
    const double distance = label_centre(frame, axis, right) - label_centre(frame, axis, left);
    return distance < Svg::text_width(left.label + right.label) / 2 + 6;
  };
  for (std::size_t stride = 1;; ++stride) {
    std::vector<Tick> ticks;
    // Sizes end on the largest, and a linear axis starts at zero.
    const std::size_t first = axis.logarithmic ? (axis.ticks.size() - 1) % stride : 0;
    for (std::size_t i = first; i < axis.ticks.size(); i += stride) ticks.push_back(axis.ticks[i]);
    if (std::ranges::adjacent_find(ticks, touch) == ticks.end()) return ticks;
  }
}

void draw_bottom_axis(Svg& svg, const Frame& frame, const ChartAxis& axis) {
  const double y = svg.reserve(22) + 14;
  for (const Tick& tick : spaced_ticks(frame, axis)) {
    const double x = frame.x(axis.share(tick.value));
    svg.rule("grid", x, frame.top, x, frame.bottom + 4);
    svg.text(label_centre(frame, axis, tick), y, tick.label, Anchor::middle, "soft");
  }
  svg.text(frame.x(0.5), svg.reserve(20) + 9, axis.title, Anchor::middle, "soft");
}

void draw_plot(Svg& svg, const Lines& lines) {
  const ChartAxis sizes = size_axis(lines);
  const ChartAxis values = value_axis(lines);
  double labels = 0;
  for (const Tick& tick : values.ticks) labels = std::max(labels, Svg::text_width(tick.label));

  svg.text(Svg::margin, svg.reserve(26) + 8, values.title, Anchor::start, "soft");
  constexpr double height = 170;
  const double top = svg.reserve(height);
  const Frame frame{Svg::margin + labels + 6, Svg::width - Svg::margin - 6, top, top + height};
  for (const Tick& tick : values.ticks) {
    const double y = frame.y(values.share(tick.value));
    svg.rule("grid", frame.left, y, frame.right, y);
    svg.text(frame.left - 6, y, tick.label, Anchor::end, "soft");
  }
  svg.reserve(2);
  draw_bottom_axis(svg, frame, sizes);

  std::vector<LegendEntry> legend;
  const auto x = [&](const ChartPoint& point) { return frame.x(sizes.share(point.x)); };
  const auto y = [&](const ChartPoint& point) { return frame.y(values.share(point.y)); };
  for (const Series& series : lines.series) {
    std::string outline;
    for (const ChartPoint& point : series.points) {
      outline += fmt::format("{}{:.1f} {:.1f}", outline.empty() ? 'M' : 'L', x(point), y(point));
    }
    if (series.appearance.is_limit) {
      svg.path("limit " + series.appearance.colour, outline);
    } else if (lines.across != Across::flops_per_byte) {
      svg.path("line " + series.appearance.colour, outline);
    }
    legend.push_back({series.label, series.appearance});
  }
  for (const Series& series : lines.series) {
    if (series.appearance.is_limit) continue;
    for (const ChartPoint& point : series.points) {
      svg.marker(series.appearance, x(point), y(point), point.tip);
    }
  }
  svg.legend(legend);
}

void draw_bar(Svg& svg, const Frame& frame, const ChartAxis& axis, const Bar& bar, double y) {
  const auto x = [&](double value) { return frame.x(axis.share(value)); };
  double start = 0;
  for (const Segment& segment : bar.segments) {
    const double width = std::max(x(start + segment.value) - x(start), 1.0);
    svg.box(segment.appearance, x(start), y - 8, width, 16, segment.tip);
    start += segment.value;
  }
  if (bar.whisker.high > 0) {
    svg.path("whisker", fmt::format("M{:.1f} {:.1f}v8m0-4H{:.1f}m0-4v8", x(bar.whisker.low), y - 4,
                                    x(bar.whisker.high)));
  }
}

void draw_plot(Svg& svg, const Bars& bars) {
  constexpr double label_room = 170;
  constexpr double note_room = 80;
  constexpr double pitch = 25;
  double labels = 0;
  double notes = 0;
  double largest = bars.limit;
  for (const Bar& bar : bars.bars) {
    labels = std::max(labels, Svg::text_width(Svg::fit(bar.label, label_room)));
    notes = std::max(notes, Svg::text_width(Svg::fit(bar.note, note_room)));
    double total = 0;
    for (const Segment& segment : bar.segments) total += segment.value;
    largest = std::max({largest, total, bar.whisker.high});
  }
  const ChartAxis axis = linear_axis(bars.measure, largest, 6);
  const double height = pitch * static_cast<double>(bars.bars.size());
  const double top = svg.reserve(height);
  const Frame frame{Svg::margin + labels + 8, Svg::width - Svg::margin - notes - 8, top,
                    top + height};
  draw_bottom_axis(svg, frame, axis);

  double y = top + pitch / 2;
  for (const Bar& bar : bars.bars) {
    const std::string_view style = bar.segments.empty() ? "bad" : "";
    svg.text(frame.left - 8, y, Svg::fit(bar.label, label_room), Anchor::end, style);
    svg.text(Svg::width - Svg::margin, y, Svg::fit(bar.note, note_room), Anchor::end, style);
    draw_bar(svg, frame, axis, bar, y);
    y += pitch;
  }
  if (bars.limit > 0) {
    const double x = frame.x(axis.share(bars.limit));
    svg.rule("limit", x, frame.top, x, frame.bottom);
  }
  svg.legend(bars.legend);
}

}  // namespace

void Lines::add(const std::string& name, const Appearance& appearance, ChartPoint point) {
  constexpr std::size_t most_series = 12;
  if (!(point.x > 0 && point.y > 0)) return;
  auto found = std::ranges::find(series, name, &Series::label);
  if (found == series.end()) {
    if (series.size() == most_series) return;
    found = series.insert(found, {name, appearance});
  }
  found->points.push_back(std::move(point));
}

std::string draw(const Chart& chart, Medium medium) {
  const std::string subtitle = join({chart.run, chart.subtitle}, " · ");
  Svg svg(medium, chart.title + ". " + subtitle);
  if (chart.shows_heading) svg.heading(chart.title, subtitle);
  std::visit([&](const auto& plot) { draw_plot(svg, plot); }, chart.plot);
  return svg.finish();
}

}  // namespace warpgauge::reports
