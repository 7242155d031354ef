#include "warpgauge/kernels/compact.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <filesystem>
#include <limits>
#include <vector>

#include "formats/points.hpp"
#include "warpgauge/bench/registry.hpp"
#include "warpgauge/bench/workload.hpp"
#include "warpgauge/kernels/cpu.hpp"
#include "warpgauge/reference/compact.hpp"

namespace warpgauge {
namespace {

using Coordinates = std::array<float, 3>;

/// A point that stays, through one coordinate alone or through several, or else one that goes.
Coordinates finite_point(bool stays, float threshold, Dice& dice) {
  const double span = std::max(1.0, std::abs(double{threshold}));
  const float just_below = std::nextafter(threshold, -HUGE_VALF);
  const std::int64_t high_axes = stays ? 1 + dice.below(7) : 0;
  Coordinates point{};
  for (int axis = 0; axis < 3; ++axis) {
    const double distance = dice.between(0, span);
    const std::array sides{std::min(just_below, static_cast<float>(threshold - distance)),
                           static_cast<float>(threshold + distance)};
    point[axis] = sides[high_axes >> axis & 1];
  }
  return point;
}

/// Values on which a comparison is easily got wrong.
float special_value(float threshold, Dice& dice) {
  using Limits = std::numeric_limits<float>;
  const std::array values{Limits::quiet_NaN(),
                          Limits::infinity(),
                          -Limits::infinity(),
                          Limits::denorm_min(),
                          -0.0F,
                          threshold,
                          std::nextafter(threshold, -HUGE_VALF)};
  return values[dice.below(values.size())];
}

struct PointsFile {
  std::filesystem::path path;
  std::filesystem::file_time_type written;
  formats::Points points;
};

/// The index of each kept point. Equal points stay or go together, so the first match is right.
std::vector<std::int64_t> kept_rows(const Compact::Io<Host>& io) {
  const auto bits = [](const Coordinates& point) {
    return std::bit_cast<std::array<std::uint32_t, 3>>(point);
  };
  std::vector<std::int64_t> rows;
  for (std::int64_t row = 0; row < io.x.size() && std::ssize(rows) < io.kept_x.size(); ++row) {
    const std::int64_t next = std::ssize(rows);
    if (bits({io.x[row], io.y[row], io.z[row]}) ==
        bits({io.kept_x[next], io.kept_y[next], io.kept_z[next]})) {
      rows.push_back(row);
    }
  }
  return rows;
}

struct CompactWorkload : Compact {
  static void parameters(Params& params, Parameters& declare) {
    declare.size("n", params.n, "points");
    declare.number("threshold", params.threshold, "a point goes if x, y and z are all below it");
    declare.number("keep", params.keep, "the share of points that stay")
        .between(0, 1)
        .generator_only();
    declare.choice("values", params.values, {"finite", "special"}, "special adds NaN, infinities")
        .generator_only();
  }

  static void generate(const Io<Host>& io, const Params& params, Random& random) {
    random.each(params.n, [&](std::int64_t i, Dice& dice) {
      Coordinates point = finite_point(dice.chance(params.keep), params.threshold, dice);
      if (params.values == Values::special) {
        point[dice.below(3)] = special_value(params.threshold, dice);
      }
      writable(io.x)[i] = point[0];
      writable(io.y)[i] = point[1];
      writable(io.z)[i] = point[2];
    });
  }

  static constexpr auto reference = reference::compact;

  static PointsFile load(InputFile& file, Params& params) {
    formats::Points points = formats::parse_points(formats::load_with_notes(file.path, file.notes));
    params.n = std::ssize(points.x);
    return {file.path, std::filesystem::last_write_time(file.path), std::move(points)};
  }

  static void fill(const PointsFile& file, const Io<Host>& io, const Params& /*params*/) {
    std::ranges::copy(file.points.x, writable(io.x).begin());
    std::ranges::copy(file.points.y, writable(io.y).begin());
    std::ranges::copy(file.points.z, writable(io.z).begin());
  }

  /// The kernels saw a file's points rounded to float32, so the kept ones are read from it again.
  static formats::Table answer(const Io<Host>& io, const Params& /*params*/,
                               const PointsFile* file) {
    if (file == nullptr) {
      return {to_column("x", io.kept_x), to_column("y", io.kept_y), to_column("z", io.kept_z)};
    }
    formats::Table kept = formats::read_points_as_stored(file->path, kept_rows(io));
    if (std::filesystem::last_write_time(file->path) != file->written) {
      throw UsageError(file->path.string() + " has changed since the run began");
    }
    return kept;
  }

  static Presets presets() {
    return {.quick = {"n=2^22"},
            .headline = {{"n=2^26 keep=0.01"},
                         {"n=2^26 keep=0.5",
                          {"pageable", "pinned-pipelined", "pageable-pipelined", "cpu"}},
                         {"n=2^26 keep=0.99"}},
            .full = {{"keep=0.5", 10, 1 << 26}}};
  }

  static Verification verification() {
    return {.shapes = {"keep=0.5", "keep=0", "keep=1", "values=special"},
            .tiles = {32, 256, 1024, 4096},
            .largest = 1 << 20,
            .cases = {"n=3000001 keep=0.001", "n=3000001 keep=0.999", "n=10000001", "n=2^19",
                      "n=524289 keep=1", "n=2^20 keep=0", "n=600001 threshold=0 values=special",
                      "n=70001 threshold=0 values=special", "n=70001 threshold=-1e30"}};
  }
};

}  // namespace

void add_compact(Registry& registry) {
  add_workload<CompactWorkload, Compact>(registry, "compact",
                                         "drop the points below a threshold, and keep the order")
      .variant("naive", compact::naive,
               {.about = "flag, scan and scatter in separate launches", .for_comparison = true})
      .variant("thrust", {compact::with_thrust<Device>, compact::with_thrust<Host>},
               {.about = "remove_copy_if on zip iterators", .can_be_captured = false})
      .variant("thrust-copying", compact::with_thrust_copying,
               {.about = "the same through six temporary device_vectors",
                .for_comparison = true,
                .can_be_captured = false})
      .variant("cub", compact::with_cub, {.about = "DeviceSelect::If", .for_comparison = true})
      .variant("tuned", {compact::tuned, compact::tuned_on_cpu},
               {.about = "one pass with a decoupled look-back, or two on a small input"});
}

}  // namespace warpgauge
