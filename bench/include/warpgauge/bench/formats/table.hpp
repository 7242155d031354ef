#pragma once

#include <filesystem>

#include "warpgauge/bench/formats/column.hpp"

namespace warpgauge::formats {

/// Throws UsageError if the name promises another format than `write_table` writes.
void require_table_name(const std::filesystem::path& path);

/// Writes .npy if the name ends so, and otherwise CSV with numbers that read back exactly. The old
/// file stays whole if this throws: UsageError for text in a .npy, another format's name or a path
/// that cannot be written, MachineError for a full disk, and std::invalid_argument for no columns
/// or unequal ones.
void write_table(const std::filesystem::path& path, const Table& table);

}  // namespace warpgauge::formats
