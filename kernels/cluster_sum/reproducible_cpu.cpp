#include <bit>
#include <cstdint>

#include "cluster_sum/exact_outputs.hpp"
#include "clusters/tables.hpp"
#include "warpgauge/core/parallel.hpp"
#include "warpgauge/kernels/cpu.hpp"

namespace warpgauge::cluster_sum {
namespace {

/// Each thread adds its share of the items to sums of its own, and then those are added up.
void in_tables(const Io<Host>& io, const ExactOutputs<Host>& outputs, Context<Host>& context) {
  using Tables = clusters::Tables<ExactSum>;
  const Tables tables(io.clusters, outputs.size(), context);
  tables.for_each_run_balanced([io](ExactSum* table, std::int64_t first, std::int64_t last) {
    cpu::prefetch(io.float_values, first + Tables::lead, Tables::run_length);
    for (std::int64_t i = first; i < last; ++i) __builtin_prefetch(&table[io.clusters[i]]);
    for (std::int64_t i = first; i < last; ++i) {
      table[io.clusters[i]].add(std::bit_cast<std::uint32_t>(io.float_values[i]));
    }
  });
  parallel_for(outputs.size(), [&](std::int64_t cluster) {
    ExactSum sum = tables[0][cluster];
    for (std::int64_t i = 1; i < tables.count(); ++i) sum.add(tables[i][cluster]);
    outputs.write(cluster, sum);
  });
}

/// Groups the items first, so that a thread needs only one sum at a time.
void in_groups(const Io<Host>& io, const ExactOutputs<Host>& outputs, const Params& params,
               Context<Host>& context) {
  const auto offsets = context.scratch<std::uint32_t>(outputs.size() + 1);
  const auto indices = context.scratch<std::uint32_t>(io.clusters.size());
  cluster_group::tuned_on_cpu({io.clusters, offsets, indices}, params, context);
  parallel_for(outputs.size(), [&](std::int64_t cluster) {
    ExactSum sum{};
    for (std::uint32_t place = offsets[cluster]; place < offsets[cluster + 1]; ++place) {
      sum.add(std::bit_cast<std::uint32_t>(io.float_values[indices[place]]));
    }
    outputs.write(cluster, sum);
  });
}

}  // namespace

void reproducible_on_cpu(Io<Host> io, const Params& params, Context<Host>& context) {
  if (params.type == ClusterSum::Type::i32) {
    tuned_on_cpu(io, params, context);  // Its integer sums are exact already.
    return;
  }
  // With fewer items than this, the tables would be larger than the input.
  constexpr std::int64_t least_items_per_cluster = 6;
  const ExactOutputs<Host> outputs(io, params, context);
  if (io.clusters.size() >= least_items_per_cluster * params.k) {
    in_tables(io, outputs, context);
  } else {
    in_groups(io, outputs, params, context);
  }
}

}  // namespace warpgauge::cluster_sum
