#include "problem/fresh_input.hpp"

#include <algorithm>

#include "problem/changes.hpp"
#include "problem/scans.hpp"
#include "problem/structure.hpp"

namespace warpgauge::bench {
namespace {

bool holds_numbers(const Array& array) { return array.element.as_real != nullptr; }

/// Sorted whole numbers stay sorted. As offsets, they keep their ends and the lengths between them.
void shuffle_gaps(const Array& array) {
  const Array before = on_host(array);
  const Array after = dense_copy(before);
  const Shuffle shuffle(array.size() - 1);
  for (std::int64_t i = 1; i < array.size(); ++i) {
    const std::int64_t gap = shuffle(i - 1);
    after.set_exact(i, after.exact_at(i - 1) + (before.exact_at(gap + 1) - before.exact_at(gap)));
  }
  store(after, array);
}

bool has_order(const Array& array) { return holds_numbers(array) && has_ordered_rows(array); }

bool holds_whole_numbers(const Array& array) {
  return holds_numbers(array) && !holds_fractions(array);
}

bool is_index_vector(const Array& array) {
  return rows_of(array) == array.size() && holds_whole_numbers(array);
}

/// Sorted whole numbers mark segments, within which another ordered array may be sorted. Several
/// lists of offsets have their gaps shuffled in step.
bool may_move_segments(const Arrays& all) {
  return std::ranges::count_if(all, has_order) == 1 ||
         std::ranges::all_of(all, [](const Array& array) {
           return !has_order(array) ||
                  (is_index_vector(array) && is_sorted(array) && value_at(array, 0) == 0);
         });
}

/// `before` is the same array among `all` the first inputs.
void reorder(const Array& array, const Array& before, const Arrays& all) {
  if (array.size() < 2) return;
  if (!holds_numbers(array)) return shuffle_rows(array, rows_of(array));
  if (has_order(array)) {
    if (is_index_vector(array) && is_sorted(array) && may_move_segments(all)) shuffle_gaps(array);
    return;
  }
  // Beside other whole numbers, its own may be parts of keys that must be distinct.
  if (is_index_vector(array) && std::ranges::count_if(all, holds_whole_numbers) == 1 &&
      may_repeat_values(before, all)) {
    repeat_neighbours(array, 4);  // A shuffle alone keeps how often each value occurs.
  }
  if (is_index_vector(array) && points_one_way(before)) return;
  const bool is_one_matrix = 2 * rows_of(array) * rows_of(array) >= array.size() &&
                             array.size() % (rows_of(array) * rows_of(array)) == 0;
  if (!is_one_matrix || !has_special_matrices(array)) shuffle_rows(array, rows_of(array));
}

/// Halving is exact, and keeps zeros, infinities and symmetry. Whole numbers stay, since they may
/// be indices or masks.
void rescale(const Array& array, const Array& before, const Arrays& all) {
  if (!holds_fractions(array) || is_normalised(before)) return;
  const bool may_flip = has_both_signs(array) && !has_ordered_rows(array) &&
                        !has_ordered_columns(array) && !has_special_matrices(array) &&
                        !bounds_another(before, all);
  scale(array, may_flip ? -0.5 : 0.5);
}

/// Each element takes two places, and floats are halved. Indices stay in range and offsets in
/// order, but whatever else a variant relies on may break.
void repeat_first_half(const Array& array) {
  stretch_first_half(array);
  scale(array, 0.5);
}

bool answers_differ_clearly(const Arrays& first, const Arrays& second) {
  constexpr double share = 0.1;  // more than any tolerance that makes sense
  const auto is_close = [](const Array& ours, const Array& theirs) {
    return ours.element.name() == theirs.element.name() && !any_differs(ours, theirs, share);
  };
  return !same_shapes(first, second) || !std::ranges::equal(first, second, is_close);
}

/// Whether that array among the inputs lies in a buffer with that role.
bool has_role(const Array& array, const Dataset& data, Role role) {
  const auto buffer = buffer_holding(data.problem(), data.inputs(), array.data);
  return buffer && data.problem().buffers[*buffer].role == role;
}

bool has_nan_in_answer(const Dataset& data) {
  return std::ranges::any_of(data.answer().outputs(), holds_nan);
}

/// Nothing if no array changes, or if the reference rejects the result. It need not take any input
/// but the first.
std::optional<Dataset> try_change(const Dataset& first, const ChangeArray& change, Demand demand) {
  const Problem& problem = first.problem();
  Contents inputs = changed_inputs(problem, first.inputs(), change);
  if (same_contents(dense_inputs(problem, inputs.views), dense_inputs(problem, first.inputs()))) {
    return std::nullopt;
  }
  try {
    Dataset changed = first.with(std::move(inputs), demand);
    // A new NaN shows that the change has left the reference's domain.
    if (has_nan_in_answer(changed) && !has_nan_in_answer(first)) return std::nullopt;
    return changed;
  } catch (const Interrupted&) {
    throw;
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

bool is_ignored(const Dataset& data, std::size_t tried,
                const std::function<void(const Array&)>& change) {
  const auto change_one = [&](std::size_t position, const Array& array) {
    if (position == tried) change(array);
  };
  const std::optional<Dataset> changed = try_change(data, change_one, Demand::right);
  return changed && have_same_answer(*changed, data);
}

std::optional<Dataset> with_structure_kept(const Dataset& first) {
  const Arrays all = dense_inputs(first.problem(), first.inputs());
  for (const auto& [reorders, rescales] : {std::pair(true, true), {true, false}, {false, true}}) {
    const auto change = [&](std::size_t position, const Array& array) {
      if (reorders) reorder(array, all[position], all);
      if (rescales) rescale(array, all[position], all);
    };
    if (auto changed = try_change(first, change, Demand::right_if_unrelated)) return changed;
  }
  return std::nullopt;
}

}  // namespace

bool have_same_answer(const Dataset& first, const Dataset& second) {
  return same_contents(first.answer().outputs(), second.answer().outputs());
}

std::vector<Dataset> derive_fresh_datasets(const Dataset& first) {
  std::vector<Dataset> found;
  if (std::optional<Dataset> gentle = with_structure_kept(first))
    found.push_back(std::move(*gentle));
  const bool tells_enough = !found.empty() && answers_differ_clearly(found[0].answer().outputs(),
                                                                     first.answer().outputs());

  if (tells_enough && may_move_segments(dense_inputs(first.problem(), first.inputs())))
    return found;

  // If it told enough, only the sorted indices that it had to leave alone still need a change.
  const auto change = [&](std::size_t /*position*/, const Array& array) {
    if (!tells_enough || (has_order(array) && is_index_vector(array))) repeat_first_half(array);
  };
  std::optional<Dataset> rough = try_change(first, change, Demand::another_output);
  if (rough && !have_same_answer(*rough, first)) found.push_back(std::move(*rough));
  return found;
}

std::optional<Dataset> with_zeros_filled(const Dataset& first) {
  const Problem& problem = first.problem();
  if (std::ranges::count(problem.buffers, Role::in_out, &BufferSpec::role) == 0)
    return std::nullopt;
  const Arrays arrays = problem.input_arrays(first.inputs());
  const auto fill = [&](std::size_t position, const Array& array) {
    constexpr std::int64_t fewest = 8;  // A shorter one may count steps.
    if (!array.element.is_floating() || array.size() < fewest ||
        !has_role(arrays[position], first, Role::in_out))
      return;
    const ValueRange range = finite_range(array);
    if (range.low != 0 || range.high != 0) return;
    replace_zeros(array, 0.375);
    nudge(array, {.step = 0.25, .seed = position});
  };
  return try_change(first, fill, Demand::right_if_unrelated);
}

bool ignores_an_input(const Dataset& data) {
  const Arrays arrays = data.problem().input_arrays(data.inputs());
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    if (has_role(arrays[i], data, Role::input) && holds_fractions(densely(arrays[i])) &&
        is_ignored(data, i, repeat_first_half)) {
      return true;
    }
  }
  return false;
}

std::optional<Dataset> with_ignored_arrays_restored(const Dataset& first, const Dataset& fresh) {
  const Arrays before = dense_inputs(first.problem(), first.inputs());
  const Arrays after = dense_inputs(first.problem(), fresh.inputs());
  const auto restore_if_ignored = [&](std::size_t i, const Array& array) {
    // A reference that sorts an array, or sums it, reads it although a new order changes nothing.
    if (is_ignored(first, i, std::bind_front(store, after[i])) &&
        is_ignored(first, i, repeat_first_half)) {
      store(before[i], array);
    }
  };
  return try_change(fresh, restore_if_ignored, Demand::another_output);
}

}  // namespace warpgauge::bench
