#pragma once

#include "clusters/partition.hpp"
#include "warpgauge/core/context.hpp"

namespace warpgauge::cluster_group {

/// Whether this GPU can run `group_in_sectors` on the job, and does so faster than `partition`.
bool suits_sectors(const clusters::Partition& job, const Context<Device>& context);

/// Does what `partition` does for a job that has no payloads, no shift and no keys to write. It
/// moves one word for each item, and writes whole 32-byte sectors.
void group_in_sectors(const clusters::Partition& job, const Context<Device>& context);

}  // namespace warpgauge::cluster_group
