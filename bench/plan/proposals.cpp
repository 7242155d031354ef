#include "plan/proposals.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "workload/sizes.hpp"

namespace warpgauge::bench {
namespace {

// Host paths are bound by the link, and the CPU is slow: larger cases only make the run longer.
constexpr std::int64_t most_host_bytes = std::int64_t{2} << 30;
constexpr std::int64_t most_verified_host_bytes = 64 << 20;
constexpr int seeds = 3;
// Paths are the same code at every size, so most sizes run on `device` and `cpu` alone.
constexpr int sizes_between_host_paths = 24;

void add_headlines(const WorkloadEntry& workload, std::vector<Proposal>& proposals) {
  for (const Headline& headline : workload.presets.headline) {
    std::vector<std::string> paths = headline.host_paths;
    paths.emplace_back(core::device_path.name);
    proposals.push_back({.given = parse_param_texts(headline.params),
                         .paths = paths,
                         .rivals_stay_on_device = true,
                         .limits = sampling_limits(Scope::headline)});
  }
}

void add_sweeps(const WorkloadEntry& workload, std::vector<Proposal>& proposals) {
  const auto sizes = size_parameters(workload);
  std::vector<Sweep> sweeps = workload.presets.full;
  if (sweeps.empty()) {
    sweeps.push_back({"", 1, sizes.empty() ? 1 : std::get<std::int64_t>(sizes[0]->default_value)});
  }
  for (const Sweep& sweep : sweeps) {
    for (const std::int64_t size : sweep_sizes(sweep.from, sweep.to)) {
      ParamTexts given = parse_param_texts(sweep.params);
      for (const ParameterInfo* parameter : sizes) {
        given.emplace_back(parameter->name, std::to_string(size));
      }
      proposals.push_back({.given = given,
                           .most_host_bytes = most_host_bytes,
                           .rivals_stay_on_device = true,
                           .optional = true,
                           .limits = sampling_limits(Scope::full)});
    }
  }
}

std::set<std::int64_t> edge_sizes(const Verification& plan) {
  std::set<std::int64_t> sizes{0, 1, 2, 3};
  for (const std::int64_t tile : plan.tiles) sizes.insert({tile - 1, tile, tile + 1});
  const std::int64_t widest = *sizes.rbegin() - 1;
  sizes.insert({2 * widest - 1, 2 * widest, 2 * widest + 1});
  return sizes;
}

std::vector<std::int64_t> growing_sizes(std::int64_t largest) {
  std::vector<std::int64_t> sizes;
  for (std::int64_t size = 4; size <= largest; size += std::max<std::int64_t>(1, size / 20)) {
    sizes.push_back(size);
  }
  return sizes;
}

/// Collects proposals, and varies their seeds, offsets and chunks from one to the next.
class VerifyProposals {
 public:
  explicit VerifyProposals(const WorkloadEntry& workload) : sizes_(size_parameters(workload)) {}

  /// Sweeps each size parameter in turn, with the others small and odd.
  void add_size(const std::string& shape, std::int64_t size, bool misaligned, bool every_path) {
    constexpr std::array<std::int64_t, 4> others{33, 1, 64, 7};
    for (const ParameterInfo* swept : sizes_) {
      ParamTexts given = parse_param_texts(shape);
      for (const ParameterInfo* parameter : sizes_) {
        const std::int64_t value = parameter == swept ? size : others[turn_ / 2 % others.size()];
        given = overridden(given, {{parameter->name, std::to_string(value)}});
      }
      add(given, misaligned, every_path).optional = true;
    }
  }

  Proposal& add(const ParamTexts& given, bool misaligned, bool every_path) {
    constexpr std::array chunk_counts{3, 0, 7, 2, 5};
    ++turn_;
    return proposals.emplace_back(
        Proposal{.given = given,
                 .paths = every_path ? std::vector<std::string>{}
                                     : std::vector<std::string>{"device", "cpu"},
                 .most_host_bytes = most_verified_host_bytes,
                 .seed_step = turn_ % seeds,
                 .offset = misaligned ? 1 + static_cast<int>(turn_ / 2 % 4) : 0,
                 .awkward_chunks = chunk_counts[turn_ % chunk_counts.size()]});
  }

  std::vector<Proposal> proposals;

 private:
  std::vector<const ParameterInfo*> sizes_;
  std::size_t turn_ = 0;
};

void add_sweep(const Verification& plan, std::int64_t largest, VerifyProposals& list) {
  std::size_t turn = 0;
  for (const std::int64_t size : edge_sizes(plan)) {
    for (const std::string& shape : plan.shapes) {
      const bool travels =
          (size <= 1 || turn % 3 == 0) && &shape == &plan.shapes[turn / 3 % plan.shapes.size()];
      list.add_size(shape, size, false, travels);
      list.add_size(shape, size, true, false);
    }
    ++turn;
  }
  for (const std::int64_t size : growing_sizes(largest)) {
    // The shape shifts once a round, so that none is tied to one alignment or set of paths.
    const std::size_t shape = (turn + turn / sizes_between_host_paths) % plan.shapes.size();
    list.add_size(plan.shapes[shape], size, turn % 3 == 0, turn % sizes_between_host_paths == 0);
    ++turn;
  }
}

/// A sanitizer is a hundred times slower, so each shape gets just a partial tile and several.
void add_sanitizer_sizes(const Verification& plan, VerifyProposals& list) {
  const std::int64_t widest = plan.tiles.empty() ? 1024 : std::ranges::max(plan.tiles);
  const std::int64_t several_tiles = std::min<std::int64_t>(3 * widest + 5, 1 << 16);
  for (const std::string& shape : plan.shapes) {
    list.add_size(shape, 37, true, false);
    list.add_size(shape, several_tiles, false, false);
  }
  list.add_size(plan.shapes.front(), 0, false, false);
}

}  // namespace

bool picks(const std::vector<std::string>& list, std::string_view name) {
  return list.empty() || std::ranges::find(list, name) != list.end();
}

std::vector<std::int64_t> sweep_sizes(std::int64_t from, std::int64_t to) {
  std::vector<std::int64_t> sizes;
  for (std::int64_t size = to; size > std::max<std::int64_t>(from, 1); size = ceil_div(size, 8)) {
    sizes.push_back(size);
  }
  sizes.push_back(from);
  std::ranges::reverse(sizes);
  return sizes;
}

SamplingLimits sampling_limits(Scope scope) {
  if (scope == Scope::full) return {.cap_seconds = 0.04, .cap_samples = 40};
  if (scope == Scope::headline) return {.cap_seconds = 0.3, .cap_samples = 200};
  return {.cap_seconds = 0.04, .cap_samples = 200};
}

bool gives(const ParamTexts& given, const std::string& name) {
  return std::ranges::count(given, name, &ParamTexts::value_type::first) > 0;
}

std::vector<Proposal> preset_proposals(const WorkloadEntry& workload, Scope scope) {
  std::vector<Proposal> proposals;
  if (scope == Scope::defaults) proposals.push_back({.limits = sampling_limits(scope)});
  if (scope == Scope::full) add_sweeps(workload, proposals);
  if (scope == Scope::full || scope == Scope::headline) add_headlines(workload, proposals);
  if (scope == Scope::quick) {
    for (const std::string& params : workload.presets.quick) {
      proposals.push_back({.given = parse_param_texts(params), .limits = sampling_limits(scope)});
    }
  }
  return proposals;
}

std::vector<Proposal> verify_proposals(const WorkloadEntry& workload, const Request& request,
                                       const ParamTexts& fixed) {
  const auto sizes = size_parameters(workload);
  const auto is_fixed = [&](const ParameterInfo* size) { return gives(fixed, size->name); };
  const bool sanitizing = request.scope == Scope::sanitize;
  VerifyProposals list(workload);
  if (!request.selection.input.empty() ||
      (!sizes.empty() && std::ranges::all_of(sizes, is_fixed))) {
    for (std::uint64_t step = 0; step < (sanitizing ? 1 : seeds); ++step) {
      list.proposals.push_back({.seed_step = step});
    }
  } else {
    const Verification& plan = workload.verification;
    if (sanitizing) {
      add_sanitizer_sizes(plan, list);
    } else {
      add_sweep(plan, sizes.size() > 1 ? plan.largest / 32 : plan.largest, list);
    }
    for (const std::string& params : sizes.empty() ? plan.shapes : std::vector<std::string>{}) {
      list.add(parse_param_texts(params), false, true);
    }
    for (const std::string& params : plan.cases) {
      const ParamTexts given = parse_param_texts(params);
      const auto contradicts = [&](const auto& entry) {
        return gives(fixed, entry.first) && std::ranges::count(fixed, entry) == 0;
      };
      if (std::ranges::none_of(given, contradicts)) list.add(given, false, true);
    }
  }
  for (Proposal& proposal : list.proposals) {
    if (sanitizing) proposal.paths = {"device"};
  }
  return list.proposals;
}

}  // namespace warpgauge::bench
