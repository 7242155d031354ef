#pragma once

#include <filesystem>
#include <memory>

#include "warpgauge/detail/typed_problem.hpp"

namespace warpgauge::detail {

/// A problem that is not open yet, of the element type that `texts` names.
std::unique_ptr<WorkloadProblem> create_problem(ProblemTypes types, const ParamTexts& texts);

/// A problem on generated input, a file, or a folder of .npy files. A folder's arrays set the type
/// and the sizes that `texts` leaves open.
std::unique_ptr<WorkloadProblem> open_problem(ProblemTypes types, const ParamTexts& texts,
                                              const std::filesystem::path& input);

}  // namespace warpgauge::detail
