#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "isolation/process.hpp"

namespace warpgauge::bench {

struct ProgramBuild {
  std::vector<std::filesystem::path> sources;
  Command flags;  // the user's own, for nvcc
  std::filesystem::path program;
  std::function<void(const std::filesystem::path& source)> compiling;
  /// Called often while nvcc is busy. It may throw, to stop the build.
  std::function<void()> poll;
};

/// Has nvcc compile the sources, and link them with this copy of warpgauge.
/// The objects stay in PROGRAM.objects/, and one is compiled again only if a file that it read or a
/// flag has changed. The compiler's messages go straight to the user, and a failure is a
/// UsageError. Returns whether the sources have a `main` of their own.
bool build_program(const ProgramBuild& build);

}  // namespace warpgauge::bench
