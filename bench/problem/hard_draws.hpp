#pragma once

#include <memory>

#include "problem/hard_input.hpp"

namespace warpgauge::bench {

/// How many values most elements share under the `ties` stress.
inline constexpr int coarse_levels = 8;

/// The draws of that stress. They throw Unsupported once a generator has taken far more than the
/// problem has elements, since it may be waiting for a value that never comes.
std::unique_ptr<detail::Draws> hard_draws(const Problem& problem, const Hardness& hardness);

}  // namespace warpgauge::bench
