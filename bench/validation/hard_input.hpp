#pragma once

#include <cstdint>
#include <memory>

#include "validation/answer.hpp"
#include "warpgauge/bench/stress.hpp"

namespace warpgauge::bench {

/// What makes an input hard, if anything does.
struct Hardness {
  Stress stress = Stress::none;
  std::shared_ptr<const detail::Draws> draws{};
};

/// The `plain` input of this seed, generated again with hard draws. Without any, it stays as it is.
HostCopies hardened(HostCopies plain, const Problem& problem, std::uint64_t seed,
                    const Hardness& hardness);

}  // namespace warpgauge::bench
