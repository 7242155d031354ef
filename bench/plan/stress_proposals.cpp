// The inputs of each kind of stress.

#include <algorithm>
#include <array>
#include <optional>

#include "plan/proposals.hpp"
#include "problem/hard_input.hpp"
#include "workload/preconditions.hpp"
#include "workload/sizes.hpp"

namespace warpgauge::bench {
namespace {

constexpr std::int64_t longest_dimension = std::int64_t{1} << 33;
constexpr std::int64_t most_thin_bytes = std::int64_t{2} << 30;
// Added to a round size, so that the last tile and the last vector are partial.
constexpr std::int64_t ragged = 3;

/// Chooses the sizes that the user has left free.
class Sizer {
 public:
  Sizer(const WorkloadEntry& workload, const ParamTexts& fixed)
      : workload_(workload), fixed_(fixed) {
    for (const ParameterInfo* size : size_parameters(workload)) {
      if (!gives(fixed, size->name)) free_.push_back(size->name);
    }
  }

  const std::vector<std::string>& free_sizes() const { return free_; }

  /// The shape with every free size at `size`, or as near above it as the workload allows.
  ParamTexts all_short(const std::string& shape, std::int64_t size) const {
    ParamTexts given = overridden(parse_param_texts(shape), fixed_);
    for (const std::string& name : free_) {
      given = first_accepted(given, name, {size, 16, 64, 256}).value_or(given);
    }
    return given;
  }

  /// With one size a little past `length`, which is halved until the problem is allowed and fits.
  std::optional<ParamTexts> with_long(const ParamTexts& given, const std::string& name,
                                      std::int64_t length, std::int64_t most_bytes) const {
    for (; length > 0; length /= 2) {
      auto longer = first_accepted(given, name, {length + ragged, length});
      if (longer && total_bytes(*try_problem(workload_, *longer)) <= most_bytes) return longer;
    }
    return std::nullopt;
  }

  /// Grows one size until a buffer is past 2^31 elements. At its limit, the others grow too.
  ParamTexts past_32_bit_indices(ParamTexts given, const std::string& name) const {
    given = grown(given, name);
    for (const std::string& other : free_) {
      if (other != name) given = grown(given, other);
    }
    return given;
  }

 private:
  std::optional<ParamTexts> first_accepted(const ParamTexts& given, const std::string& name,
                                           std::initializer_list<std::int64_t> sizes) const {
    for (const std::int64_t size : sizes) {
      ParamTexts changed = with_size(workload_, given, name, size);
      if (try_problem(workload_, changed)) return changed;
    }
    return std::nullopt;
  }

  std::int64_t elements(const ParamTexts& given) const {
    return most_elements(*workload_.make(given, {}));
  }

  ParamTexts grown(ParamTexts given, const std::string& name) const {
    // Steps of a few percent keep the buffers near the least that will do.
    constexpr std::int64_t steps_per_doubling = 32;
    const std::int64_t start = size_of(workload_.make(given, {})->params, name);
    for (std::int64_t power = steps_per_doubling; power < longest_dimension; power *= 2) {
      for (std::int64_t size = power; size < 2 * power; size += power / steps_per_doubling) {
        const std::int64_t before = elements(given);
        if (before > past_32_bits + past_32_bits / 64) return given;
        if (size <= start) continue;
        const auto longer = first_accepted(given, name, {size + ragged, size, size - 1});
        if (longer && elements(*longer) > before) given = *longer;
      }
    }
    return given;
  }

  const WorkloadEntry& workload_;
  const ParamTexts& fixed_;
  std::vector<std::string> free_;
};

/// The parameters of each input that the stress runs on.
std::vector<ParamTexts> inputs_for(Stress stress, const Verification& plan, const Sizer& sizer,
                                   std::int64_t most_items) {
  if (sizer.free_sizes().empty()) return {{}};
  std::int64_t largest = plan.largest / (sizer.free_sizes().size() > 1 ? 32 : 1);
  if (most_items > 0) largest = std::min(largest, most_items - ragged);
  const std::int64_t widest_tile = plan.tiles.empty() ? 1024 : std::ranges::max(plan.tiles);

  std::vector<ParamTexts> inputs;
  for (const std::string& name : sizer.free_sizes()) {
    const auto add = [&](const std::string& shape, std::int64_t others, std::int64_t length) {
      const ParamTexts given = sizer.all_short(shape, others);
      if (auto longer = sizer.with_long(given, name, length, most_thin_bytes)) {
        inputs.push_back(*longer);
      }
    };
    if (stress == Stress::huge) {
      // With much shorter sizes beside it, there would be few items to share among the cores.
      inputs.push_back(sizer.past_32_bit_indices(sizer.all_short(plan.shapes.front(), 257), name));
      continue;
    }
    for (const std::string& shape : plan.shapes) {
      if (stress == Stress::thin) {
        // A grid's y and z end at 65,535 blocks, which may take one item each or 256.
        add(shape, 3, 1 << 16);
        add(shape, 3, 1 << 24);
      } else {
        add(shape, 33, stress == Stress::races ? largest : std::min(largest, 2 * widest_tile));
      }
    }
  }
  return inputs;
}

void require_sound_statements(const WorkloadEntry& workload) {
  const Verification& plan = workload.verification;
  const std::string where = "in the verification() of " + workload.name + ": ";
  if (!(plan.domain.low < plan.domain.high)) {
    throw UsageError(where + "the domain's low end must be below its high end");
  }
  try {
    for (const auto& exemption : plan.exemptions) includes_stress({exemption.stress}, Stress::none);
  } catch (const UsageError& error) {
    throw UsageError(where + error.what());
  }
}

/// A buffer that ends at a page starts on a boundary only if its length is a multiple of that.
WorkloadEntry with_aligned_lengths(WorkloadEntry workload) {
  const SizeRule aligned{.multiple_of = alignment_for(workload)};
  for (ParameterInfo& parameter : workload.parameters) {
    parameter.rule = parameter.rule.joined(aligned);
  }
  return workload;
}

/// How many seeds it takes to meet each form of the stress.
int forms_of(Stress stress) {
  if (changes_values(stress)) return value_forms(stress);
  return stress == Stress::stray ? 2 : 1;
}

}  // namespace

std::vector<Proposal> stress_proposals(const WorkloadEntry& workload, const Request& request,
                                       const ParamTexts& fixed) {
  require_sound_statements(workload);
  const Selection& selection = request.selection;
  const Sizer sizer(workload, fixed);
  const WorkloadEntry aligned = with_aligned_lengths(workload);
  const Sizer at_edges(aligned, fixed);
  const bool reads_file = !selection.input.empty();
  const bool is_one_input = reads_file || sizer.free_sizes().empty();
  const auto is_wanted = [&](const StressKind& kind) {
    if (std::ranges::count(selection.stress, kind.name) > 0) return true;
    // Every ordinary case meets `unset`, and an input that is given cannot be made larger.
    if (kind.stress == Stress::unset || (is_large(kind.stress) && is_one_input)) return false;
    // Beside the few ordinary cases of one input, even the cheap kinds would cost much.
    if (selection.stress.empty()) return !is_one_input;
    return includes_stress(selection.stress, kind.stress);
  };

  std::vector<Proposal> proposals;
  for (const StressKind& kind : stress_kinds) {
    if (!is_wanted(kind) || (reads_file && is_large(kind.stress))) continue;
    const std::vector<ParamTexts> inputs =
        reads_file ? std::vector<ParamTexts>(1)
                   : inputs_for(kind.stress, workload.verification,
                                kind.stress == Stress::stray ? at_edges : sizer, request.largest);
    for (const ParamTexts& given : inputs) {
      for (int form = 0; form < forms_of(kind.stress); ++form) {
        proposals.push_back({.given = given,
                             .paths = changes_values(kind.stress)
                                          ? std::vector<std::string>{"device", "cpu"}
                                          : std::vector<std::string>{"device"},
                             .seed_step = static_cast<std::uint64_t>(form),
                             .stress = kind.stress});
      }
    }
  }
  return proposals;
}

}  // namespace warpgauge::bench
