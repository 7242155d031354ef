#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace warpgauge::formats {

/// The largest file that is read.
inline constexpr std::uint64_t max_file_bytes = std::uint64_t{16} << 30;

/// A file's contents, with the name that messages give it.
struct Input {
  std::string name;
  std::string bytes;
  /// If set, a reader adds a line for the user here when it leaves a row out or rounds an integer.
  std::vector<std::string>* notes = nullptr;
};

/// Where a reader puts shapes before it rounds them to float32. Far from the origin, float32 is too
/// coarse for a small shape: at 5,000,000 its steps are 0.5.
enum class Placement {
  as_given,
  near_origin,  // moved to an origin of their own, if that saves digits
};

/// Reads a whole file or pipe. Throws UsageError if it cannot be read or is over `max_file_bytes`,
/// and MachineError if it would take over half of the machine's memory. Every `read_` function
/// starts with this call, and refuses faulty contents with a UsageError that names the place.
Input load(const std::filesystem::path& path);

/// The same, for a `parse_` function whose notes are wanted. `notes` must outlive the result.
Input load_with_notes(const std::filesystem::path& path, std::vector<std::string>& notes);

}  // namespace warpgauge::formats
