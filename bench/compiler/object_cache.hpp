#pragma once

#include <filesystem>
#include <string>

#include "isolation/process.hpp"

namespace warpgauge::bench {

/// One source's compiled object in a folder, with a record of the command and the files behind it.
class CachedObject {
 public:
  /// Create it before the compiler starts, so that a file which changes meanwhile is noticed.
  CachedObject(const std::filesystem::path& folder, const std::filesystem::path& source,
               const Command& command);

  /// Copies the object to `target`, and returns true, if nothing behind it has changed.
  bool restore(const std::filesystem::path& target) const;
  /// Keeps a new object. `dependencies` is the make rule that the compiler wrote for it.
  void store(const std::filesystem::path& object, const std::filesystem::path& dependencies) const;

 private:
  std::filesystem::path source_;
  std::filesystem::path compiler_;
  std::filesystem::path object_;
  std::filesystem::path record_;
  std::string recipe_;
  std::filesystem::file_time_type start_ = std::filesystem::file_time_type::clock::now();
};

}  // namespace warpgauge::bench
