// What a workload's problem does without its types, and where a hook is left out.

#include "warpgauge/bench/workload_problem.hpp"

#include "warpgauge/bench/problem.hpp"

namespace warpgauge::detail {
namespace {

template <class T>
std::vector<T> converted(RawView view, const ElementInfo& element, auto convert) {
  std::vector<T> values(view.size);
  parallel_for(view.size, [&](std::int64_t i) {
    values[i] = static_cast<T>(convert(view.data + i * element.bytes));
  });
  return values;
}

formats::Column column_of(const BufferSpec& buffer, RawView view) {
  const ElementInfo& element = buffer.element;
  if (element.as_integer != nullptr) {
    return {buffer.name, converted<std::int64_t>(view, element, element.as_integer)};
  }
  if (element.bytes <= 4) return {buffer.name, converted<float>(view, element, element.as_real)};
  return {buffer.name, converted<double>(view, element, element.as_real)};
}

bool has_double_output(const std::vector<BufferSpec>& buffers) {
  return std::ranges::any_of(buffers, [](const BufferSpec& buffer) {
    return buffer.is_written() && buffer.element.name() == "f64";
  });
}

}  // namespace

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

void WorkloadProblem::finish_opening(const Parameters& declared) {
  describe();
  add_counts(buffers, element_info<std::int64_t>());
  record(declared);
  check_buffers();
  if (has_double_output(buffers)) arithmetic = "f64";
  if (type_names.empty()) return;
  const std::string& type = type_names[type_position];
  if (type == "f16" || type == "bf16") arithmetic = type;
}

void WorkloadProblem::generate(const RawViews& views, Random& random) const {
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    if (!buffers[i].is_read()) continue;
    const ElementInfo& element = buffers[i].element;
    if (element.set_real == nullptr) {
      throw UsageError(
          "the input '" + buffers[i].name +
          "' does not hold plain numbers, so the workload needs a generate() function");
    }
    const double largest_integer = element.kind == ElementInfo::Kind::boolean ? 1 : 99;
    random.each(views[i].size, [&](std::int64_t at, Dice& dice) {
      const double value =
          element.is_floating() ? dice.between(-1, 1) : dice.whole_between(0, largest_integer);
      element.set_real(views[i].data + at * element.bytes, value);
    });
  }
}

void WorkloadProblem::fill_from_file(const RawViews& views) const {
  Random random(1);
  read_input(views, random);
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

std::any WorkloadProblem::expect(const RawViews& /*want*/) const { return {}; }

void WorkloadProblem::check(const RawViews& got, const RawViews& want, const std::any& /*expected*/,
                            Checker& checker) const {
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    if (!buffers[i].is_written() || buffers[i].is_count) continue;
    checker.exact_elements(elements_of(buffers[i], got[i]), want[i].data);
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

}  // namespace warpgauge::detail
