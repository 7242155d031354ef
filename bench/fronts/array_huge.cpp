#include "fronts/array_huge.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "gpu/stopwatch.hpp"
#include "problem/case_failure.hpp"
#include "warpgauge/core/units.hpp"

namespace warpgauge::bench {
namespace {

constexpr double huge_elements = 0x1p31 * (1 + 1.0 / 64);
constexpr std::int64_t pilot_share = 64;
constexpr double most_call_seconds = 5;
constexpr std::int64_t repeats_checked = 8;
constexpr unsigned char poison = 0xff;

using Axes = std::vector<std::size_t>;  // one for each output

/// Along which axis each output of two tiles is twice as long as that of one.
std::optional<Axes> doubled_axes(const Arrays& once, const Arrays& twice) {
  if (once.size() != twice.size()) return std::nullopt;
  Axes axes;
  for (std::size_t i = 0; i < once.size(); ++i) {
    std::vector<std::int64_t> extents = once[i].extents();
    const std::vector<std::int64_t> doubled = twice[i].extents();
    const auto differing = std::ranges::mismatch(extents, doubled).in1;
    if (differing == extents.end()) return std::nullopt;
    *differing *= 2;
    if (extents != doubled) return std::nullopt;
    axes.push_back(differing - extents.begin());
  }
  return axes;
}

void check_repeat(const Dataset& tile, const Arrays& outputs, const Axes& axes, std::int64_t number,
                  std::int64_t times, std::string_view precision) {
  const Arrays& answer = tile.answer().outputs();
  Arrays parts = outputs;
  for (std::size_t i = 0; i < std::min(parts.size(), axes.size()); ++i) {
    if (parts[i].axes.size() <= axes[i]) continue;  // The check will name its shape.
    Shape::Axis& axis = parts[i].axes[axes[i]];
    axis.extent /= times;
    parts[i].data = parts[i].at(number * axis.extent * axis.stride);
    parts[i] = in_memory(parts[i], answer[i].memory);
  }
  try {
    tile.answer().check(parts, {.poison = poison, .precision = precision, .slacks = tile.slacks()});
  } catch (const WrongResult& wrong) {
    throw WrongResult(
        fmt::format("in repeat {} of {} of that input, {}", number + 1, times, wrong.what()),
        wrong.cause);
  }
}

/// One call on arrays that are too large for copies, guard bands or a reference.
class BareCall {
 public:
  BareCall(Variations& variations, const OpenVariation& tile, const SizeGroup& size,
           std::int64_t times, const std::string& name) {
    Example on_gpu = tile.specimen.example;
    for (Array& array : on_gpu.arrays) {
      if (variations.framework() == nullptr) array = in_memory(array, Memory::device);
    }
    contest_ = tile.specimen.contest(tiled(on_gpu, size, times), Pass::forward);
    ArgumentCopies copies;
    for (const Array& array : contest_.task.arguments) {
      const Role role = variations.roles()[copies.size()];
      copies.push_back({array, copies.size(), array.footprint(), role});
      if (role == Role::output) spoil(array);
      if (is_written(role)) outputs_.push_back(array);
    }
    const ArrayCall call =
        std::ranges::find(contest_.variants, name, &ArrayVariant::name)->bind(copies);
    const std::shared_ptr<Returned> returned = call(cudaStreamLegacy);
    check(cudaGetLastError(), "launching a kernel");
    drain_device();
    if (returned) outputs_ = returned->arrays();
  }

  const Arrays& outputs() const { return outputs_; }
  double input_bytes() const { return total_bytes(contest_.task.arguments); }

  static void spoil(const Array& array) {
    MemorySystem::fill(array.memory, array.footprint().data(), std::ssize(array.footprint()),
                       poison);
  }

 private:
  ArrayContest contest_;
  Arrays outputs_;
};

double release_cache(const Variations& variations) {
  return variations.framework() != nullptr ? variations.framework()->release_cache() : 0;
}

/// Other programs may share the GPU, so half of its free memory stays free.
void require_room(double bytes) {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "asking for the free memory");
  if (2 * bytes <= static_cast<double>(free)) return;
  throw Unsupported(fmt::format("it would take {}, which is over half of the GPU's free memory",
                                core::format_bytes(bytes)));
}

/// The length of the largest array that grows with the size, for one tile.
double growing_elements(const Arrays& once, const Arrays& twice) {
  std::int64_t most = 0;
  for (std::size_t i = 0; i < once.size(); ++i)
    most = std::max(most, twice[i].size() - once[i].size());
  return static_cast<double>(most);
}

/// Nothing unless the reference's answer for two tiles is twice that for one.
std::optional<Axes> axes_of_repeats(Variations& variations, const OpenVariation& tile,
                                    const Example& two_tiles,
                                    const ArrayComparison& comparison) try {
  tile.specimen.screen(two_tiles);
  ArrayContest contest = tile.specimen.contest(two_tiles, Pass::forward);
  contest.is_brief = true;
  const ArrayRunner runner(variations.session(), variations.framework(), comparison, contest);
  const Arrays& twice = runner.plain_job().first_dataset().answer().outputs();
  std::optional<Axes> axes = doubled_axes(tile.data().answer().outputs(), twice);
  for (int number = 0; axes && number < 2; ++number)
    check_repeat(tile.data(), twice, *axes, number, 2, {});
  return axes;
} catch (const Interrupted&) {
  throw;
} catch (const std::exception&) {
  return std::nullopt;
}

}  // namespace

bool check_past_32_bits(Variations& variations, const OpenVariation& tile, const SizeGroup& size,
                        const std::string& variant, const ArrayComparison& comparison) {
  const Arrays& inputs = tile.specimen.example.arrays;
  const Example two_tiles = tiled(tile.specimen.example, size, 2);
  const auto grows_twofold = [](const Array& once, const Array& twice) {
    return twice.size() <= 2 * once.size();
  };
  if (!std::ranges::equal(inputs, two_tiles.arrays, grows_twofold)) return false;
  const std::optional<Axes> axes = axes_of_repeats(variations, tile, two_tiles, comparison);
  if (!axes) return false;

  double elements = growing_elements(inputs, two_tiles.arrays);
  for (const Array& output : tile.data().answer().outputs()) {
    elements = std::max(elements, static_cast<double>(output.size()));
  }
  const auto times = static_cast<std::int64_t>(std::ceil(huge_elements / elements));
  const std::int64_t pilot_times = ceil_div(times, pilot_share);

  BareCall(variations, tile, size, pilot_times, variant).outputs();  // This one may compile.
  release_cache(variations);
  const Stopwatch watch;
  const double input_bytes = BareCall(variations, tile, size, pilot_times, variant).input_bytes();
  const double growth = static_cast<double>(times) / static_cast<double>(pilot_times);
  if (watch.seconds() * growth > most_call_seconds) {
    throw Unsupported(fmt::format("one call would take over {} s", most_call_seconds));
  }
  require_room((input_bytes + release_cache(variations)) * growth);

  const BareCall call(variations, tile, size, times, variant);
  const auto& options =
      std::ranges::find(tile.contest.variants, variant, &ArrayVariant::name)->options;
  for (std::int64_t step = 0; step <= repeats_checked; ++step) {
    const std::int64_t number = (times - 1) * step / repeats_checked;
    check_repeat(tile.data(), call.outputs(), *axes, number, times, options.tolerance);
  }
  // A later variant that gets this memory must not find right values in it.
  std::ranges::for_each(call.outputs(), BareCall::spoil);
  return true;
}

}  // namespace warpgauge::bench
