#pragma once

#include <cstdint>

#include "formats/cluster_items.hpp"
#include "warpgauge/bench/input_file.hpp"
#include "warpgauge/core/problems/clusters.hpp"

// The parameters, the generated ids and the files that the two cluster workloads share.

namespace warpgauge {

void declare_cluster_parameters(ClusterParams& params, Parameters& declare);

void generate_clusters(View<const std::int32_t, Host> clusters, const ClusterParams& params,
                       Random& random);

/// Reads the file, and sets n, and k unless it was given.
formats::ClusterItems load_cluster_items(InputFile& file, formats::ClusterValues values,
                                         ClusterParams& params);

}  // namespace warpgauge
