#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "analysis/wording.hpp"
#include "documents/documents.hpp"
#include "documents/palette.hpp"
#include "documents/roofline.hpp"
#include "text.hpp"
#include "warpgauge/core/units.hpp"

namespace warpgauge::reports {
namespace {

constexpr std::size_t most_bars = 16;
constexpr std::size_t most_summary_bars = 8;
constexpr int square = 1;  // the marker that stands for a bar in a legend

const Appearance limit_appearance{.colour = "", .is_limit = true};

/// The rate of whatever binds the case, or of items if the workload declares no work.
Measure measure_for(const PooledCase& entry) {
  if (entry.row().kind == core::Kind::alloc) return Measure::seconds;
  if (entry.is_bound_by_arithmetic()) return Measure::flops_per_second;
  return entry.figures.bytes_per_second > 0 ? Measure::bytes_per_second : Measure::items_per_second;
}

double value_of(Measure measure, const InputResults& problem, const PooledCase& entry,
                double seconds) {
  const core::Row& row = entry.row();
  if (measure == Measure::seconds || seconds <= 0) return seconds;
  if (measure == Measure::flops_per_second) return row.flops / seconds;
  if (measure == Measure::bytes_per_second) return (row.bytes_read + row.bytes_written) / seconds;
  return static_cast<double>(std::max<std::int64_t>(problem.items, 1)) / seconds;
}

/// Each variant's best setting with its interval, fastest first, and then the cases that failed.
Bars variant_bars(const InputResults& problem, const Contest& contest, const Palette& palette) {
  const PooledCase& best = *contest.fastest();
  Bars bars{measure_for(best)};
  for (const PooledCase* entry : contest.ranking) {
    const auto value = [&](double seconds) {
      return value_of(bars.measure, problem, *entry, seconds);
    };
    const auto [low, high] = std::minmax({value(entry->interval.low), value(entry->interval.high)});
    const Segment segment{value(entry->median), palette.variants.at(entry->id->variant),
                          describe_result(*entry, problem.size)};
    bars.bars.push_back(
        {entry->label(), core::format_seconds(entry->median), {segment}, {low, high}});
  }
  for (const PooledCase& entry : contest.cases) {
    if (entry.failure) bars.bars.push_back({entry.label(), entry.verdict()});
  }
  if (bars.measure != Measure::seconds && best.figures.limit_share >= far_from_limit) {
    bars.limit = value_of(bars.measure, problem, best, best.row().limit_seconds);
    bars.legend.push_back({"measured limit", limit_appearance});
  }
  return bars;
}

/// What a chart that draws the limit must add, if a cache brought any of its marks nearer to that.
std::string cache_warning(std::span<const InputResults> problems, const std::string& path) {
  std::vector<std::string> sizes;
  for (const InputResults& problem : problems) {
    const Contest* contest = problem.contest(path);
    if (contest && std::ranges::any_of(contest->ranking, &PooledCase::is_flattered)) {
      sizes.push_back(problem.size.empty() ? "this size" : problem.size);
    }
  }
  if (sizes.empty()) return {};
  const std::string range =
      sizes.size() > 1 ? sizes.front() + " to " + sizes.back() : sizes.front();
  return "(a cache may flatter " + range + ")";
}

/// Collects one workload's charts, dropping those that would have nothing to show.
class ChartMaker {
 public:
  ChartMaker(const WorkloadResults& workload, const Palette& palette)
      : workload_(workload), palette_(palette) {}

  std::vector<Chart> make() && {
    const SizeSweep& main = workload_.main_sweep();
    add_sweep(main);
    for (const SizeSweep& sweep : workload_.sweeps) {
      if (&sweep != &main) add_sweep(sweep);
    }
    return std::move(charts_);
  }

 private:
  void add_sweep(const SizeSweep& sweep) {
    const auto [problem, contest] = sweep.main_contest();
    if (!contest) return;
    if (workload_.kind != core::Kind::workload) return add_experiment(sweep);
    add_variant_lines("Throughput on ", sweep, contest->label, measure_for(*contest->fastest()));
    if (std::optional<Lines> lines = roofline(sweep, contest->label, palette_)) {
      charts_.push_back(
          {"Roofline on " + contest->label, subtitle_of(sweep, contest->label), std::move(*lines)});
    }
    add_speed_up_lines(sweep);
    const bool is_on_card =
        &sweep == &workload_.main_sweep() && contest->cases.size() <= most_summary_bars;
    if (!is_on_card) add_variant_bars(*problem, *contest);
    add_path_bars(sweep.problem_with_most_paths());
  }

  /// Transfers and allocations have no main path: each path is an experiment of its own.
  void add_experiment(const SizeSweep& sweep) {
    const std::vector<std::string> paths = sweep.contest_labels();
    for (const std::string& path : paths) {
      if (workload_.kind == core::Kind::transfer) {
        add_variant_lines("Bandwidth on ", sweep, path, Measure::bytes_per_second);
      }
    }
    for (const std::string& path : paths) {
      if (add_variant_lines("Time on ", sweep, path, Measure::seconds)) continue;
      for (const InputResults& problem : sweep.problems) {
        const Contest* contest = problem.contest(path);
        if (contest && contest->fastest()) add_variant_bars(problem, *contest);
      }
    }
  }

  std::string subtitle_of(const SizeSweep& sweep, const std::string& path) const {
    return join({workload_.name, sweep.label, cache_warning(sweep.problems, path)}, " ");
  }

  /// Only if some series has two sizes.
  bool add_lines(const std::string& title, const std::string& subtitle, Lines lines, Series limit) {
    const auto is_line = [](const Series& series) {
      return !series.points.empty() && series.points.front().x != series.points.back().x;
    };
    if (std::ranges::none_of(lines.series, is_line)) return false;
    if (is_line(limit)) lines.series.push_back(std::move(limit));
    charts_.push_back({title, subtitle, std::move(lines)});
    return true;
  }

  Lines empty_lines(const SizeSweep& sweep, Measure measure) const {
    if (workload_.kind == core::Kind::workload) return {measure, "items"};
    const std::string& size = sweep.problems.front().size;
    const std::string name = shorten(size.substr(0, size.find('=')), 16);
    return {measure, name, name == "bytes" ? Across::bytes : Across::count};
  }

  bool add_variant_lines(const std::string& title, const SizeSweep& sweep, const std::string& path,
                         Measure measure) {
    Lines lines = empty_lines(sweep, measure);
    Series limit{"measured limit", limit_appearance};
    for (const InputResults& problem : sweep.problems) {
      const Contest* contest = problem.contest(path);
      if (!contest || !contest->fastest() || problem.items <= 0) continue;
      const auto size = static_cast<double>(problem.items);
      for (const PooledCase* entry : contest->ranking) {
        lines.add(entry->id->variant, palette_.variants.at(entry->id->variant),
                  {size, value_of(measure, problem, *entry, entry->median),
                   describe_result(*entry, problem.size)});
      }
      const PooledCase& best = *contest->fastest();
      if (measure != Measure::seconds && best.row().limit_seconds > 0) {
        limit.points.push_back({size, value_of(measure, problem, best, best.row().limit_seconds)});
      }
    }
    std::ranges::sort(lines.series, {}, &Series::label);
    return add_lines(title + path, subtitle_of(sweep, path), std::move(lines), std::move(limit));
  }

  void add_speed_up_lines(const SizeSweep& sweep) {
    Lines lines = empty_lines(sweep, Measure::ratio);
    Series even{"break-even", limit_appearance};
    for (const InputResults& problem : sweep.problems) {
      const PooledCase* cpu = problem.fastest_on(core::cpu_path);
      if (!cpu || problem.items <= 0) continue;
      const auto size = static_cast<double>(problem.items);
      even.points.push_back({size, 1});
      for (const Contest& contest : problem.contests) {
        const PooledCase* gpu = contest.fastest();
        if (!gpu || !contest.kind().on_gpu) continue;
        const double ratio = cpu->median / gpu->median;
        lines.add(contest.label, palette_.paths.at(contest.label),
                  {size, ratio,
                   fmt::format("{} on {} · {} · {} against {} for {} on cpu · {}", gpu->label(),
                               contest.label, problem.size, core::format_seconds(gpu->median),
                               core::format_seconds(cpu->median), cpu->label(),
                               core::format_ratio(ratio))});
      }
    }
    add_lines("Each path's best variant against the CPU", join({workload_.name, sweep.label}, " "),
              std::move(lines), std::move(even));
  }

  void add_variant_bars(const InputResults& problem, const Contest& contest) {
    const std::string warning = cache_warning({&problem, 1}, contest.label);
    add_bars("Variants on " + contest.label, join({problem.label, warning}, " "),
             variant_bars(problem, contest, palette_));
  }

  static Bar path_bar(const InputResults& problem, const Contest& contest) {
    const PooledCase& best = *contest.fastest();
    Bar bar{contest.label, core::format_seconds(best.median)};
    if (!best.row().phases) {
      const Appearance appearance{contest.kind().is_resident() ? "kernel" : "whole", square};
      bar.segments = {{best.median, appearance, describe_result(best, problem.size)}};
      return bar;
    }
    const core::Phases& phases = *best.row().phases;
    for (const auto& [name, seconds] : {std::pair{"h2d", phases.h2d},
                                        {"kernel", phases.kernel},
                                        {"d2h", phases.d2h},
                                        {"rest", phases.rest}}) {
      if (seconds <= 0) continue;
      const Appearance appearance{name, square};
      bar.segments.push_back(
          {seconds, appearance,
           fmt::format("{} on {} · {}: {} of {}", best.label(), contest.label, name,
                       core::format_seconds(seconds), core::format_seconds(best.median))});
    }
    return bar;
  }

  void add_path_bars(const InputResults& problem) {
    Bars bars{Measure::seconds};
    std::vector<std::string> shown;
    for (const Contest& contest : problem.contests) {
      if (!contest.fastest()) continue;
      bars.bars.push_back(path_bar(problem, contest));
      for (const Segment& segment : bars.bars.back().segments) {
        add_once(shown, segment.appearance.colour);
      }
    }
    for (const std::string name : {"h2d", "kernel", "d2h", "rest", "whole"}) {
      if (std::ranges::count(shown, name) == 0) continue;
      bars.legend.push_back({name == "whole" ? "whole call" : name, Appearance{name, square}});
    }
    const bool has_phases = std::ranges::count(shown, "h2d") + std::ranges::count(shown, "d2h") > 0;
    if (bars.bars.size() > 1 || has_phases) {
      add_bars("Where each path's best variant spends its time", problem.label, std::move(bars));
    }
  }

  void add_bars(const std::string& title, const std::string& input, Bars bars) {
    std::string subtitle = join({workload_.name, input}, " ");
    if (bars.bars.size() > most_bars) {
      subtitle += fmt::format(" ({} of {} bars)", most_bars, bars.bars.size());
      bars.bars.resize(most_bars);
    }
    charts_.push_back({title, subtitle, std::move(bars)});
  }

  const WorkloadResults& workload_;
  const Palette& palette_;
  std::vector<Chart> charts_;
};

}  // namespace

std::optional<Chart> summary_chart(std::span<const Run> runs, const WorkloadResults& workload) {
  const auto [problem, contest] = workload.main_sweep().main_contest();
  if (!contest) return std::nullopt;
  Bars bars = variant_bars(*problem, *contest, Palette(runs, workload.name));
  bars.bars.resize(std::min(bars.bars.size(), most_summary_bars));
  return Chart{.title = "Variants on " + contest->label,
               .subtitle = join({workload.name, problem->label}, " "),
               .plot = std::move(bars),
               .shows_heading = false};
}

std::vector<Chart> charts_of(std::span<const Run> runs, const std::string& name) {
  const Palette palette(runs, name);
  std::vector<Chart> all;
  for (const auto& [run, workload] : runs_with(runs, name)) {
    for (Chart& chart : ChartMaker(workload, palette).make()) {
      if (runs.size() > 1) chart.run = run.label;
      all.push_back(std::move(chart));
    }
  }
  const auto subject = [](const Chart& chart) { return chart.title + chart.subtitle; };
  return gathered(std::move(all), subject);
}

}  // namespace warpgauge::reports
