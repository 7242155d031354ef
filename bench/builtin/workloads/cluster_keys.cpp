#include "cluster_keys.hpp"

#include <algorithm>
#include <bit>
#include <optional>

#include <fmt/format.h>

#include "warpgauge/core/error.hpp"

namespace warpgauge {
namespace {

constexpr double hot_share = 0.9;

/// Draws cluster c with a chance in proportion to 1 / (c + 1). It draws a power of two, and then a
/// rank from there up to the next power. That favours the higher ranks, so some are drawn again.
std::int64_t zipf(std::int64_t k, Dice& dice) {
  const auto octaves = static_cast<std::int64_t>(std::bit_width(static_cast<std::uint64_t>(k)));
  for (;;) {
    const std::int64_t lowest = std::int64_t{1} << dice.below(octaves);
    const std::int64_t rank = lowest + dice.below(lowest);
    if (rank <= k && dice.below(rank) < lowest) return rank - 1;
  }
}

}  // namespace

void declare_cluster_parameters(ClusterParams& params, Parameters& declare) {
  declare.size("n", params.n, "items").between(0, ClusterParams::most_items);
  declare.integer("k", params.k, "clusters; for a file, the largest id + 1")
      .between(1, formats::max_cluster_count);
  declare
      .choice("keys", params.keys, {"uniform", "zipf", "hot", "sorted"},
              "how items fall into clusters; hot puts 90% in one")
      .generator_only();
}

void generate_clusters(View<const std::int32_t, Host> clusters, const ClusterParams& params,
                       Random& random) {
  const std::int64_t n = clusters.size();
  const std::int64_t k = params.k;
  const auto fill = [&](const auto& cluster_of) {
    random.each(n, [&](std::int64_t i, Dice& dice) {
      writable(clusters)[i] = static_cast<std::int32_t>(cluster_of(i, dice));
    });
  };
  switch (params.keys) {
    case ClusterParams::Keys::uniform:
      return fill([&](std::int64_t, Dice& dice) { return dice.below(k); });
    case ClusterParams::Keys::zipf:
      return fill([&](std::int64_t, Dice& dice) { return zipf(k, dice); });
    case ClusterParams::Keys::hot:
      return fill([&, hot = random.dice().below(k)](std::int64_t, Dice& dice) {
        return dice.chance(hot_share) ? hot : dice.below(k);
      });
    case ClusterParams::Keys::sorted:
      // The seed moves the boundaries, so that fresh input differs from the last.
      return fill([&, phase = random.dice().below(n)](std::int64_t i, Dice&) {
        return std::min(k - 1, (i * k + phase) / n);
      });
  }
}

formats::ClusterItems load_cluster_items(InputFile& file, formats::ClusterValues values,
                                         ClusterParams& params) {
  const auto k = file.was_given("k") ? std::optional(params.k) : std::nullopt;
  formats::ClusterItems items =
      formats::parse_cluster_items(formats::load_with_notes(file.path, file.notes), k, values);
  params.n = std::ssize(items.clusters);
  params.k = items.k;
  if (params.n > ClusterParams::most_items) {
    throw UsageError(fmt::format("{}: {} items are past the limit of {}", file.path.string(),
                                 params.n, ClusterParams::most_items));
  }
  return items;
}

}  // namespace warpgauge
