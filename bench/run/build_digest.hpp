#pragma once

#include <string>

namespace warpgauge::bench {

/// Changes whenever this program's code does, also in a shared library of the user's own. The
/// commit that results name is warpgauge's, and says nothing about a user's kernels.
const std::string& build_digest();

}  // namespace warpgauge::bench
