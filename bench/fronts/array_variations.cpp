#include "fronts/array_variations.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "problem/case_failure.hpp"
#include "problem/changes.hpp"
#include "problem/fresh_input.hpp"
#include "problem/indices.hpp"
#include "problem/scans.hpp"
#include "problem/slack.hpp"

namespace warpgauge::bench {
namespace {

constexpr double quick_elements = 1 << 22;

/// A tolerance in numbers was chosen for the example, and lives on in the slack. Zero means exact
/// anywhere.
void derive_tolerances(ArrayTask& task) {
  for (Allowance& allowance : task.allowances) {
    const Tolerance given = allowance.tolerance.value_or(Tolerance{});
    if (given.absolute + given.relative + given.ulps > 0) allowance.tolerance.reset();
  }
}

/// What a pure output holds tells nothing, though an earlier result there may look like a bound on
/// an input.
Example with_blank_outputs(Example example, std::span<const Role> roles) {
  for (std::size_t i = 0; i < roles.size(); ++i) {
    Array& array = example.arrays[i];
    if (roles[i] == Role::output) array = zeros_like(array, array.element);
  }
  return example;
}

std::vector<Positions> choices_in(const Example& dense, const ArrayChange& change,
                                  std::span<const Role> roles) {
  if (change.make_scalar == nullptr) return change.choices(dense.arrays, roles);
  std::vector<Positions> scalars(dense.scalars.size());
  for (std::size_t i = 0; i < scalars.size(); ++i) scalars[i] = {i};
  return scalars;
}

/// The outputs that change when the items along that axis of that argument come in reverse, with
/// whatever else is only read and has that extent there.
std::optional<std::set<std::string>> order_dependent(const OpenVariation& open,
                                                     std::size_t argument, std::size_t axis) {
  const ArrayProblem& problem = open.runner->problem();
  const std::int64_t extent = problem.task().arguments[argument].axes[axis].extent;
  std::vector<Role> roles = problem.task().roles;
  std::erase(roles, Role::output);
  std::vector<std::int64_t> backwards(extent);
  std::iota(backwards.rbegin(), backwards.rend(), 0);
  const RawViews& inputs = open.data().inputs();
  const Contents reversed = changed_inputs(problem, inputs, [&](std::size_t i, const Array& array) {
    if (roles[i] == Role::input && axis < array.axes.size() && array.axes[axis].extent == extent) {
      store(taken_along(array, axis, backwards), array);
    }
  });
  // In a short type, the order of a sum would show too.
  for (const Precision precision : {Precision::in_double, Precision::as_given}) {
    const auto before = attempt(problem.reference(), precision, inputs);
    const auto after = attempt(problem.reference(), precision, reversed.views);
    if (!before || !after || !same_shapes(*before, *after)) continue;
    std::set<std::string> names;
    for (std::size_t i = 0; i < before->size(); ++i) {
      const Array& output = (*before)[i];
      const double rounding = output.element.bytes == sizeof(double) ? 0x1p-20 : 0x1p-6;
      if (any_differs(output, (*after)[i], rounding)) names.insert(output.name);
    }
    return names;
  }
  return std::nullopt;
}

}  // namespace

std::int64_t ragged_below(std::int64_t extent) {
  return static_cast<std::int64_t>(static_cast<double>(extent) / std::numbers::phi) | 1;
}

Variations::Variations(Session& session, Framework* framework, const ArrayComparison& comparison,
                       const ArrayVerification& verification, const ArraySource& source)
    : session_(session),
      framework_(framework),
      comparison_(comparison),
      verification_(verification),
      source_(source) {}

std::unique_ptr<OpenVariation> Variations::open_example() {
  const Specimen& given = source_.given;
  auto open = std::make_unique<OpenVariation>(
      OpenVariation{given, given.contest(given.example, source_.pass)});
  is_on_gpu_ = open->contest.task.is_on_gpu();
  if (is_on_gpu_) drain_device();
  open->runner = std::make_unique<ArrayRunner>(session_, framework_, comparison_, open->contest);
  const ArrayTask& task = open->runner->problem().task();
  roles_ = task.roles;
  slacks_ = slacks_for(open->data(), task.allowances);
  return open;
}

Specimen Variations::specimen_for(const Variation& variation) const {
  Specimen specimen = source_.given;
  if (source_.make && !variation.sizes.empty()) {
    specimen = source_.make(variation.sizes);
    if (is_on_gpu_) drain_device();
  } else {
    specimen.example = resized(specimen.example, variation.sizes);
  }
  if (variation.change != nullptr) {
    specimen.example =
        changed(specimen.example, *variation.change, variation.arrays, verification_.domain);
  }
  return specimen;
}

std::unique_ptr<OpenVariation> Variations::open_unguarded(const Variation& variation,
                                                          const std::set<std::string>& open) {
  const Specimen specimen = specimen_for(variation);
  const double largest_step = specimen.screen(specimen.example);
  auto varied = std::make_unique<OpenVariation>(OpenVariation{
      specimen, specimen.contest(specimen.example, variation.pass), {}, largest_step});
  if (is_on_gpu_) drain_device();  // Upstream gradients are made on the framework's stream.
  ArrayContest& contest = varied->contest;
  // Gradients are new outputs, so this is their example.
  const bool is_example = variation.adds_gradients();
  if (!is_example) {
    derive_tolerances(contest.task);
    contest.demand = variation.change != nullptr ? variation.change->demand : Demand::right;
    contest.slacks = slacks_;
    // The other variations need the checks on fresh input.
    contest.is_brief = variation.varied == Varied::arguments;
  }
  for (const std::string& name : open) contest.slacks[name].is_open = true;
  varied->runner = std::make_unique<ArrayRunner>(session_, framework_, comparison_, contest);
  if (is_example) {
    slacks_.merge(slacks_for(varied->data(), contest.task.allowances));
  } else if (const auto flaw = flaw_in_answer(varied->data())) {
    throw Unsupported(*flaw);
  }
  return varied;
}

std::unique_ptr<OpenVariation> Variations::open(const Variation& variation,
                                                const std::set<std::string>& open) try {
  comparison_.poll();
  require_usable_gpu(session_);
  return open_unguarded(variation, open);
} catch (const UsageError& refusal) {
  throw CaseFailure(Verdict::unsupported, refusal.what());
} catch (...) {
  const Outcome outcome = current_failure({}).outcome();
  if (!outcome.failed()) throw CaseFailure(outcome);
  throw CaseFailure(Verdict::unsupported, "the reference rejects it: " + outcome.message);
}

bool Variations::takes(const Sizes& sizes) try {
  open({.sizes = sizes});
  return true;
} catch (const CaseFailure&) {
  return false;
}

/// An extent of one would prove nothing, since it broadcasts against a weight of any length.
bool Variations::find_if_free(const SizeGroup& size, Sizes& smallest) {
  constexpr std::int64_t few = 5;
  for (const std::int64_t extent :
       {few, ragged_below(size.extent), size.extent / 2, 2 * size.extent}) {
    if (extent < 3 || extent == size.extent || (extent > size.extent && !size.may_grow)) continue;
    Sizes tried = smallest;
    tried[size.name] = extent;
    if (!takes(tried)) continue;
    if (!is_small(smallest) && extent < size.extent) smallest = tried;
    free_sizes_->push_back(size);
    return true;
  }
  return false;
}

const std::vector<SizeGroup>& Variations::free_sizes() {
  if (free_sizes_) return *free_sizes_;
  free_sizes_.emplace();
  const Example example = with_blank_outputs(source_.given.example, roles_);
  Sizes smallest;
  for (const SizeGroup& size : source_.make ? source_.sizes : sizes_of(example)) {
    if (!size.may_change || std::ranges::count(verification_.fixed, size.extent) > 0) {
      refused_sizes_.push_back(size.name);
      continue;
    }
    if (find_if_free(size, smallest)) continue;
    // They may be equal by chance, as a batch and the channels that a module's weights fix.
    const std::vector<SizeGroup> parts =
        source_.make ? std::vector<SizeGroup>{} : parts_of(example, size);
    if (parts.empty()) refused_sizes_.push_back(size.name);
    for (const SizeGroup& part : parts) {
      if (!find_if_free(part, smallest)) refused_sizes_.push_back(part.name);
    }
  }
  return *free_sizes_;
}

bool Variations::is_small(const Sizes& sizes) const {
  const Example& example = source_.given.example;
  double elements = most_elements(example, source_.make ? Sizes{} : sizes);
  for (const SizeGroup& size : source_.sizes) {
    if (!sizes.contains(size.name)) continue;
    // A size of the caller's that is no extent is taken for a factor of one.
    const Sizes alone{{std::to_string(size.extent), 2 * size.extent}};
    const double power =
        std::max(1.0, std::log2(most_elements(example, alone) / most_elements(example, {})));
    elements *= std::pow(
        static_cast<double>(sizes.at(size.name)) / static_cast<double>(size.extent), power);
  }
  return elements <= quick_elements * 1.02;
}

Sizes Variations::made_small(Sizes sizes, const std::string& kept) {
  for (const SizeGroup& size : free_sizes()) {
    if (size.name == kept || is_small(sizes)) continue;
    Sizes halved = sizes;
    std::int64_t& extent = halved.try_emplace(size.name, size.extent).first->second;
    // With a long size to make room for, a batch may well be one.
    const std::int64_t least = kept.empty() ? 4 : 1;
    const std::int64_t before = extent;
    while (extent / 2 >= least && !is_small(halved)) extent /= 2;
    Sizes probe = halved;
    probe.erase(kept);
    if (extent != before && takes(probe)) sizes = std::move(halved);
  }
  return sizes;
}

const std::vector<Positions>& Variations::choices_for(const ArrayChange& change) {
  if (choices_.empty()) {
    Example example = with_blank_outputs(source_.given.example, roles_);
    for (Array& array : example.arrays) array = densely(array);
    for (const ArrayChange& each : all_changes())
      choices_[&each] = choices_in(example, each, roles_);
  }
  return choices_.at(&change);
}

bool Variations::may_break_a_relation(const Variation& variation, const Variation& plain,
                                      const std::function<bool(OpenVariation&)>& fails_on) {
  const bool keeps_values = variation.change == nullptr || (variation.change->stress == "layouts" &&
                                                            variation.change->name != "broadcast");
  const bool keeps_sizes = source_.make || variation.sizes.empty();
  if (keeps_values && keeps_sizes) return false;
  const std::unique_ptr<OpenVariation> usual = open(plain);
  const auto only_variant_reads = [&](const Positions& scalar) {
    Variation other = plain;
    other.change = &change_named("other-scalar");
    other.arrays = scalar;
    try {
      const std::unique_ptr<OpenVariation> there = open(other);
      return have_same_answer(there->data(), usual->data()) && fails_on(*there);
    } catch (const CaseFailure&) {
      return false;
    }
  };
  // A scalar that follows from a size, as a softmax's scale does, holds for any values.
  const bool may_be_stale = !keeps_sizes || variation.cause == Cause::ignored_scalar;
  return ignores_an_input(usual->data()) ||
         (may_be_stale &&
          std::ranges::any_of(choices_for(change_named("other-scalar")), only_variant_reads));
}

std::set<std::string> Variations::outputs_left_open(const OpenVariation& varied,
                                                    const Variation& plain) {
  std::set<std::string> names;
  std::unique_ptr<OpenVariation> control;
  const Arrays& arrays = source_.given.example.arrays;
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    if (!has_index_type(arrays[i]) || roles_[i] != Role::input) continue;
    if (holds_offsets(densely(arrays[i]), arrays)) continue;
    for (std::size_t axis = 0; axis < arrays[i].axes.size(); ++axis) {
      const auto there = order_dependent(varied, i, axis);
      if (!there || there->empty()) continue;
      // A variant may rely on a permutation, unless the reference shows that it only collects.
      const Array before = densely(arrays[i]);
      const bool was_permutation =
          is_distinct(before) &&
          finite_range(before).high == static_cast<double>(before.size() - 1);
      if (was_permutation && !is_distinct(densely(varied.specimen.example.arrays[i])))
        names.insert(there->begin(), there->end());
      if (!control) control = open(plain);
      const auto here = order_dependent(*control, i, axis).value_or(*there);
      std::ranges::set_difference(*there, here, std::inserter(names, names.end()));
    }
  }
  return names;
}

}  // namespace warpgauge::bench
