#pragma once

#include <cstdint>
#include <string>

#include "problem/array.hpp"

namespace warpgauge::bench {

/// Says what is wrong with a buffer: how many elements, the first, and their pattern. The finding's
/// element 0 is the buffer's element `first`.
std::string diagnose(const Finding& finding, const BufferSpec& buffer, std::int64_t first = 0);

/// The same for the first few of a checker's findings, which are about `got`, a view of each
/// buffer.
std::string diagnose(const Checker& checker, std::span<const BufferSpec> buffers,
                     const RawViews& got);

/// Joins the first few of several diagnoses, and counts the rest.
std::string first_few(std::vector<std::string> parts);

/// "[7]", or for a matrix "(row 1, column 3)", or with more dimensions "(2, 1, 3)".
std::string position_text(const BufferSpec& buffer, std::int64_t index);

}  // namespace warpgauge::bench
