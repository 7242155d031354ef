#include "workload/open_problem.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include <fmt/format.h>

#include "workload/buffer_files.hpp"

namespace warpgauge::detail {
namespace {

namespace fs = std::filesystem;

/// A folder's arrays, by the name of their buffer.
using FolderArrays = std::map<std::string, formats::NpyArray>;

bool names(const ParamTexts& texts, const std::string& parameter) {
  return std::ranges::count(texts, parameter, &ParamTexts::value_type::first) > 0;
}

ParamTexts with(ParamTexts texts, const std::string& parameter, const std::string& text) {
  texts.emplace_back(parameter, text);
  return texts;
}

std::unique_ptr<WorkloadProblem> open_generated(ProblemTypes types, const ParamTexts& texts) {
  std::unique_ptr<WorkloadProblem> problem = create_problem(types, texts);
  problem->open(texts, {});
  return problem;
}

FolderArrays read_arrays(const WorkloadProblem& problem, const fs::path& folder) {
  FolderArrays arrays;
  for (const BufferSpec& buffer : problem.buffers) {
    const fs::path file = bench::file_of(buffer, folder);
    if (buffer.is_read() && fs::exists(file)) arrays[buffer.name] = formats::read_npy(file);
  }
  return arrays;
}

/// Adds the first value of the parameter `type` that suits all of the arrays, if there is one.
ParamTexts with_type(ProblemTypes types, const ParamTexts& texts, const FolderArrays& arrays) {
  if (names(texts, "type")) return texts;
  const auto suits = [&](const BufferSpec& buffer) {
    const auto array = arrays.find(buffer.name);
    return array == arrays.end() || bench::has_type_of(buffer, array->second);
  };
  const std::vector<std::string> type_names = create_problem(types, {})->type_names;
  for (const std::string& type : type_names) {
    ParamTexts typed = with(texts, "type", type);
    if (std::ranges::all_of(open_generated(types, typed)->buffers, suits)) return typed;
  }
  return texts;
}

/// The extents of the inputs that have an array: as the problem declares them, and as the arrays
/// have them. An array that lacks a dimension gives -1.
struct Dimensions {
  std::vector<std::int64_t> declared;
  std::vector<std::int64_t> found;

  Dimensions(const WorkloadProblem& problem, const FolderArrays& arrays) {
    for (const BufferSpec& buffer : problem.buffers) {
      const auto array = arrays.find(buffer.name);
      if (array == arrays.end()) continue;
      const std::vector<Shape::Axis> axes = buffer.axes();
      const std::vector<std::int64_t>& shape = array->second.shape;
      for (std::size_t i = 0; i < axes.size(); ++i) {
        declared.push_back(axes[i].extent);
        found.push_back(i < shape.size() ? shape[i] : -1);
      }
    }
  }
};

/// How the declared extents move when one size parameter does.
struct Response {
  std::string parameter;
  std::int64_t value = 0;
  std::int64_t step = 0;
  std::vector<std::int64_t> moved;
};

std::optional<Response> response_to(const std::string& parameter, ProblemTypes types,
                                    const ParamTexts& texts, const WorkloadProblem& base,
                                    const FolderArrays& arrays) {
  const auto value = std::get<std::int64_t>(*core::find(base.params, parameter));
  Response response{parameter, value, 0, Dimensions(base, arrays).declared};
  for (const std::int64_t other : {2 * value, value / 2, value + 1}) {
    try {
      const Dimensions changed(
          *open_generated(types, with(texts, parameter, std::to_string(other))), arrays);
      if (other == value || changed.declared.size() != response.moved.size()) continue;
      std::ranges::transform(changed.declared, response.moved, response.moved.begin(),
                             std::minus{});
      response.step = other - value;
      return response;
    } catch (const UsageError&) {
      continue;  // The workload refuses that size, and may take the next.
    }
  }
  return std::nullopt;
}

/// Finds the sizes that give the arrays' shapes. `buffers` is code and cannot be solved, so each
/// size is changed in turn, and read off an extent that follows it alone along a straight line.
ParamTexts with_sizes(ProblemTypes types, ParamTexts texts, const FolderArrays& arrays) {
  const std::unique_ptr<WorkloadProblem> base = open_generated(types, texts);
  std::vector<Response> responses;
  for (const std::string& size : base->size_params) {
    if (names(texts, size)) continue;
    if (auto response = response_to(size, types, texts, *base, arrays)) {
      responses.push_back(std::move(*response));
    }
  }
  const Dimensions extents(*base, arrays);
  const std::size_t known = texts.size();
  for (std::size_t i = 0; i < extents.found.size(); ++i) {
    const auto moves_it = [&](const Response& response) { return response.moved[i] != 0; };
    if (extents.found[i] < 0 || std::ranges::count_if(responses, moves_it) != 1) continue;
    const Response& only = *std::ranges::find_if(responses, moves_it);
    if (names(texts, only.parameter)) continue;
    const double slope = static_cast<double>(only.moved[i]) / static_cast<double>(only.step);
    const auto gap = static_cast<double>(extents.found[i] - extents.declared[i]);
    const std::int64_t size = std::max<std::int64_t>(0, only.value + std::llround(gap / slope));
    texts.emplace_back(only.parameter, std::to_string(size));
  }
  // An extent that followed several sizes may now follow only one.
  const std::size_t solved = texts.size() - known;
  return solved > 0 && solved < responses.size() ? with_sizes(types, texts, arrays) : texts;
}

std::unique_ptr<WorkloadProblem> open_folder(ProblemTypes types, const ParamTexts& given,
                                             const fs::path& folder, FolderArrays arrays) {
  const ParamTexts all = with_sizes(types, with_type(types, given, arrays), arrays);
  const std::unique_ptr<WorkloadProblem> sized = open_generated(types, all);
  std::unique_ptr<WorkloadProblem> problem = create_problem(types, all);
  for (const BufferSpec& buffer : sized->buffers) {
    if (!buffer.is_read()) continue;
    if (arrays.contains(buffer.name)) {
      bench::require_match(buffer, arrays.at(buffer.name));
    } else {
      problem->missing_inputs.push_back(fmt::format("{} is missing: the input '{}' wants {}",
                                                    bench::file_of(buffer, folder).string(),
                                                    buffer.name, bench::wanted_array_text(buffer)));
    }
  }
  ParamTexts sizes;
  ParamTexts others;
  for (const auto& entry : all) {
    const bool is_size = std::ranges::count(sized->size_params, entry.first) > 0;
    ParamTexts& kind = is_size ? sizes : others;
    kind.push_back(entry);
  }
  auto copy_arrays = [buffers = sized->buffers, arrays = std::move(arrays)](const RawViews& views) {
    for (std::size_t i = 0; i < buffers.size(); ++i) {
      const auto array = arrays.find(buffers[i].name);
      if (array != arrays.end()) bench::copy_to_buffer(array->second, buffers[i], views[i]);
    }
  };
  problem->open_folder(others, sizes, std::move(copy_arrays));
  return problem;
}

}  // namespace

std::unique_ptr<WorkloadProblem> create_problem(ProblemTypes types, const ParamTexts& texts) {
  std::vector<std::string> type_names;
  std::size_t position = 0;
  for (const ProblemType& type : types) {
    if (type.element == nullptr) continue;
    const std::pair<std::string, std::string> choice{"type", type.element().name()};
    if (std::ranges::count(texts, choice) > 0) position = type_names.size();
    type_names.push_back(choice.second);
  }
  std::unique_ptr<WorkloadProblem> problem(types[position].create());
  problem->type_names = std::move(type_names);
  problem->type_position = position;
  return problem;
}

std::unique_ptr<WorkloadProblem> open_problem(ProblemTypes types, const ParamTexts& texts,
                                              const fs::path& input) {
  std::unique_ptr<WorkloadProblem> problem = create_problem(types, texts);
  if (fs::is_directory(input)) {
    FolderArrays arrays = read_arrays(*open_generated(types, texts), input);
    // A workload's own `load` may read folders of another kind.
    if (!arrays.empty() || !problem->reads_files()) {
      return open_folder(types, texts, input, std::move(arrays));
    }
  } else if (!input.empty() && !problem->reads_files()) {
    throw UsageError(fmt::format(
        "{} is not a folder. This workload's --input is a folder with NAME.npy for each input",
        input.string()));
  }
  problem->open(texts, input);
  return problem;
}

}  // namespace warpgauge::detail
