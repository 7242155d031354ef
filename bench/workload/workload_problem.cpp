// What a workload's problem does without its types, and where a hook is left out.

#include "warpgauge/detail/workload_problem.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "problem/random_values.hpp"
#include "warpgauge/bench/input_file.hpp"
#include "workload/buffer_rules.hpp"
#include "workload/workload_answer.hpp"

namespace warpgauge {
namespace {

using detail::ElementInfo;

template <class T>
std::vector<T> values_of(RawView view, const ElementInfo& element, auto convert) {
  std::vector<T> values(view.size);
  parallel_for(view.size, [&](std::int64_t i) {
    values[i] = static_cast<T>(convert(view.data + i * element.bytes));
  });
  return values;
}

formats::Column column_of(const BufferSpec& buffer, RawView view) {
  const ElementInfo& element = buffer.element;
  if (element.as_integer != nullptr) {
    return {buffer.name, values_of<std::int64_t>(view, element, element.as_integer)};
  }
  if (element.bytes <= 4) return {buffer.name, values_of<float>(view, element, element.as_real)};
  return {buffer.name, values_of<double>(view, element, element.as_real)};
}

void require_allowed_sizes(const Parameters& declared) {
  for (const Parameter& parameter : declared.all()) {
    if (parameter.rule == SizeRule{}) continue;
    const auto size = std::get<std::int64_t>(parameter.get());
    if (parameter.rule.allows(size)) continue;
    throw UsageError(
        fmt::format("{} must be {}, not {}", parameter.name, parameter.rule.text(), size));
  }
}

bool has_double_output(const std::vector<BufferSpec>& buffers) {
  return std::ranges::any_of(buffers, [](const BufferSpec& buffer) {
    return buffer.is_written() && buffer.element.name() == "f64";
  });
}

}  // namespace

bool InputFile::was_given(std::string_view parameter) const {
  return std::ranges::any_of(given, [&](const auto& entry) { return entry.first == parameter; });
}

WorkloadProblem::WorkloadProblem() = default;
WorkloadProblem::~WorkloadProblem() = default;

Parameters WorkloadProblem::parameters() {
  Parameters declared;
  declare_parameters(declared);
  if (!type_names.empty()) declared.choice("type", type_position, type_names, "the element type");
  return declared;
}

void WorkloadProblem::open(const ParamTexts& texts, const std::string& input) {
  from_file = !input.empty();
  const Parameters declared = parameters();
  assign(declared, texts);
  if (from_file) {
    InputFile file{.path = input, .given = texts};
    load(file);
    notes = std::move(file.notes);
    outputs_are_moved = file.outputs_are_moved;
  }
  finish_opening(declared);
}

void WorkloadProblem::open_folder(const ParamTexts& texts, const ParamTexts& sizes,
                                  std::function<void(const RawViews&)> copy_arrays) {
  const Parameters declared = parameters();
  assign(declared, sizes);
  // The generator's parameters keep their meaning while it makes any of the inputs.
  from_file = missing_inputs.empty();
  assign(declared, texts);
  finish_opening(declared);
  from_file = true;
  copy_arrays_ = std::move(copy_arrays);
}

void WorkloadProblem::assign(const Parameters& declared, const ParamTexts& given) const {
  for (const auto& [name, text] : given) {
    const Parameter& parameter = declared.named(name);
    if (from_file && parameter.type == Parameter::Type::size) {
      throw UsageError(fmt::format("the file sets {}, so it cannot go with --input", name));
    }
    if (from_file && parameter.shapes_generator) {
      throw UsageError(
          fmt::format("{} shapes generated input, so it cannot go with --input", name));
    }
    parameter.assign(text);
  }
}

void WorkloadProblem::record(const Parameters& declared) {
  for (const Parameter& parameter : declared.all()) {
    if (from_file && parameter.shapes_generator) continue;
    params.emplace_back(parameter.name, parameter.get());
    if (parameter.type == Parameter::Type::size) size_params.push_back(parameter.name);
  }
}

void WorkloadProblem::finish_opening(const Parameters& declared) {
  require_allowed_sizes(declared);
  describe();
  detail::add_counts(buffers, detail::element_info<std::int64_t>());
  record(declared);
  bench::require_sound_buffers(*this);
  if (has_double_output(buffers)) arithmetic = "f64";
  if (type_names.empty()) return;
  const std::string& type = type_names[type_position];
  if (type == "f16" || type == "bf16") arithmetic = type;
}

void WorkloadProblem::generate(const RawViews& views, Random& random) const {
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    if (!buffers[i].is_read()) continue;
    if (buffers[i].element.set_real == nullptr) {
      throw UsageError(
          "the input '" + buffers[i].name +
          "' does not hold plain numbers, so the workload needs a generate() function");
    }
    bench::fill_at_random(bench::flat_array(buffers[i], views[i]), random);
  }
}

void WorkloadProblem::read_input(const RawViews& views, Random& random) const {
  if (copy_arrays_) {
    if (!missing_inputs.empty()) generate(views, random);
    copy_arrays_(views);
  } else {
    fill(views, random);
  }
  check_input(views);
}

void WorkloadProblem::reference(const RawViews& views) const {
  reference_in(has_double_output(buffers), views);
}

void WorkloadProblem::gpu_reference_in(bool /*in_double*/, const RawViews& /*views*/,
                                       Context<Device>& /*context*/) const {
  throw std::logic_error("the workload has no gpu_reference");
}

bool WorkloadProblem::is_small() const {
  std::int64_t bytes = 0;
  for (const BufferSpec& buffer : buffers) {
    bytes += buffer.bytes();
  }
  return bytes <= 1 << 20 && flops <= 0x1p28;
}

std::unique_ptr<bench::Answer> WorkloadProblem::solve(const RawViews& inputs,
                                                      const GpuTraits* gpu) const {
  return std::make_unique<bench::WorkloadAnswer>(bench::WorkloadReference{this, gpu}, inputs);
}

std::any WorkloadProblem::expect(const RawViews& /*want*/) const { return {}; }

void WorkloadProblem::check(const RawViews& got, const RawViews& want, const std::any& /*expected*/,
                            Checker& checker) const {
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    if (!buffers[i].is_written() || buffers[i].is_count) continue;
    checker.exact_elements(bench::elements_of(buffers[i], got[i]), want[i].data);
  }
}

formats::Table WorkloadProblem::answer(const RawViews& views) const {
  formats::Table table;
  std::int64_t rows = 0;
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    if (!buffers[i].is_written() || buffers[i].is_count) continue;
    if (buffers[i].element.as_real == nullptr || (!table.empty() && views[i].size != rows)) {
      throw UsageError("these outputs make no table, so the workload needs an answer() function");
    }
    rows = views[i].size;
    table.push_back(column_of(buffers[i], views[i]));
  }
  return table;
}

}  // namespace warpgauge
