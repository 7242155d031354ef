#include "problem/written_arguments.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "problem/scans.hpp"
#include "warpgauge/bench/job.hpp"

namespace warpgauge::bench {
namespace {

/// What one run of the reference did with its arguments, by their positions.
struct Effects {
  std::set<std::size_t> changed;
  std::set<std::size_t> returned;
};

Effects effects_on(const ArrayProblem& problem, const RawViews& inputs) {
  const Buffers buffers = problem.buffers_for_reference(inputs);
  const Arrays outputs = problem.run_reference(buffers);
  const ArgumentCopies copies = problem.arguments_in(buffers);

  Effects effects;
  for (std::size_t i = 0; i < copies.size(); ++i) {
    const auto& [after, buffer, storage, role] = copies[i];
    if (after.size() > 0 && std::ranges::count(outputs, after.data, &Array::data) > 0) {
      effects.returned.insert(i);
    }
    // A broadcast array may be far larger than its buffer, so the buffer is looked at first.
    const BufferSpec& spec = problem.buffers[buffer];
    if (same_contents({flat_array(spec, inputs[buffer], problem.kept_in(buffer))},
                      {flat_array(spec, {storage.data(), spec.shape.size}, after.memory)})) {
      continue;
    }
    if (!same_contents({densely(problem.placed(i, inputs))}, {densely(after)})) {
      effects.changed.insert(i);
    }
  }
  return effects;
}

void fill_bytes(const Array& dense, unsigned char byte) {
  MemorySystem::fill(dense.memory, dense.data, dense.bytes(), byte);
}

void fill_with_ones(const Array& dense) {
  Array one = dense;
  one.axes = {};
  one.memory = Memory::pageable;
  one = empty_copy(one, dense.element);
  one.element.set_real(one.data, 1);
  Array everywhere = in_memory(one, dense.memory);
  for (const Shape::Axis& axis : dense.axes) everywhere.axes.push_back({axis.extent, 0});
  copy_elements(everywhere, dense);
}

/// An argument may hold its answer already, so the reference also runs on other values.
std::set<std::size_t> find_written(const ArrayProblem& problem) {
  const Contents inputs = problem.callers_inputs();
  Effects effects = effects_on(problem, inputs.views);
  const Contents moved = NearbyInputs(problem, inputs.views, {}).moved(0);
  const Contents other =
      changed_inputs(problem, moved.views, [&](std::size_t i, const Array& array) {
        if (effects.returned.contains(i) && !holds_fractions(array)) fill_bytes(array, 0);
      });
  try {
    effects.changed.merge(effects_on(problem, other.views).changed);
  } catch (const Interrupted&) {
    throw;
  } catch (const std::exception&) {
    return effects.changed;  // It need not take any input but the caller's.
  }
  return effects.changed;
}

/// Whether the reference gives `answer` whatever that argument holds.
bool is_never_read(const ArrayProblem& problem, const RawViews& inputs, std::size_t argument,
                   const Arrays& answer) {
  // Poison is no valid index, so it comes last.
  const std::array<std::function<void(const Array&)>, 4> fills{
      [](const Array& array) { fill_bytes(array, 0); }, fill_with_ones,
      [](const Array& array) { fill_bytes(array, 0xff); },
      [](const Array& array) { fill_bytes(array, 0x7f); }};
  return std::ranges::all_of(fills, [&](const auto& fill) {
    const Contents filled = changed_inputs(problem, inputs, [&](std::size_t i, const Array& array) {
      if (i == argument) fill(array);
    });
    const auto outputs = attempt(problem.reference(), Precision::as_given, filled.views);
    return outputs && same_contents(*outputs, answer);
  });
}

}  // namespace

ArrayTask with_written_arguments(MemorySystem& memory, ArrayTask task) {
  const std::set<std::size_t> written = find_written(ArrayProblem(memory, task));
  if (written.empty()) return task;

  for (const std::size_t argument : written) task.roles[argument] = Role::in_out;
  // The reference's outputs now include those arguments.
  const ArrayProblem in_place(memory, task);
  const Contents inputs = in_place.callers_inputs();
  const Arrays answer = in_place.reference()(Precision::as_given, inputs.views);
  for (const std::size_t argument : written) {
    if (in_place.fills_its_buffer(argument) &&
        task.arguments[argument].element.set_real != nullptr &&
        is_never_read(in_place, inputs.views, argument, answer)) {
      task.roles[argument] = Role::output;
    }
  }
  return task;
}

}  // namespace warpgauge::bench
