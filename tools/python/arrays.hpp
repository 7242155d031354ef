#pragma once

#include "interpreter.hpp"
#include "problem/array_problem.hpp"

// Arrays from Python to the engine and back, through DLPack. All of this needs the GIL.

namespace warpgauge::python {

/// From a dict of arrays by their names. Nothing is copied.
bench::Arrays to_arrays(nb::handle named);

/// Memory as an array of bytes, which keeps `owner` alive.
nb::object to_block(std::span<std::byte> bytes, const std::shared_ptr<void>& owner,
                    core::Memory memory, int device);

/// For each copy of an array from `to_arrays`, the fields of a `Place` in _arguments.py. The
/// copies of those that `start_late` in their storage do so too.
nb::list to_places(const bench::ArgumentCopies& copies, const bench::Arrays& originals,
                   const std::vector<bool>& start_late, int device);

/// Each array as a block and its extents.
nb::list to_blocks(const bench::Arrays& dense, int device);

}  // namespace warpgauge::python
