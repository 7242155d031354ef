#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "warpgauge/bench/formats/table.hpp"
#include "warpgauge/detail/workload_problem.hpp"

// <filesystem> is a quarter of the time that a workload's headers take to compile, so
// warpgauge/workload.hpp leaves it to this header.

namespace warpgauge {

/// What a workload's `load` gets.
struct InputFile {
  std::filesystem::path path;
  ParamTexts given;
  std::vector<std::string> notes{};  // shown to the user
  /// The outputs are in other coordinates than the file, and only `answer` moves them back.
  bool outputs_are_moved = false;

  /// Whether the user set this parameter, so that the file should not.
  bool was_given(std::string_view parameter) const;
};

}  // namespace warpgauge
