#pragma once

#include "fronts/array_attempts.hpp"

namespace warpgauge::bench {

/// Tries the variations of one source on one variant, until one fails or the budget is spent. Each
/// ends up in `results`.
class VariantSearch {
 public:
  VariantSearch(Variations& variations, const ArrayComparison& comparison,
                const ArrayVerification& verification, ArrayVariant variant,
                core::Results& results);

  void check_example(OpenVariation& example);
  void vary();
  /// The variations on which a wrong kernel is likely to leave the GPU unusable.
  void vary_dangerously();
  /// Does one of those two. What the search itself throws ends it, and leaves the variant
  /// unchecked.
  void guarded(void (VariantSearch::*steps)());

 private:
  void choose_base();
  void vary_gradients();
  void vary_arrays(bool may_fault);
  void vary_state();
  void vary_size(const SizeGroup& size);
  void lengthen(const SizeGroup& size);
  void misalign_ragged_rows();
  void go_past_32_bits();

  /// The base with that change on those arrays, or with none.
  Variation with_change(const ArrayChange& change, const Positions& arrays) const;
  /// The base at other sizes. It gets the change of that name too, if that has passed on the base.
  Variation at_sizes(Variation variation, std::string_view change = {}) const;

  bool wants(std::string_view stress) const;
  /// Whether a variation of that kind is to run now. If only the budget is against it, that is
  /// listed.
  bool may_run(std::string_view stress);
  /// Checks and records it, if it may run. `own_size` names the size that it is about.
  bool passes(const Variation& variation, const std::string& own_size = {});
  void record(const Attempt& attempt);
  void record_skip(std::string_view stress, const std::string& reason);

  Variations& variations_;
  const ArrayComparison& comparison_;
  const ArrayVerification& verification_;
  ArrayVariant variant_;
  core::Results& results_;
  Attempts attempts_;

  bool is_over_ = false;
  double seconds_spent_ = 0;
  Sizes base_;  // Variations start from these, which are small enough to be quick.
  Pass pass_;
  std::map<std::string_view, Positions> passed_changes_;
  std::set<std::string_view> past_budget_;
  std::set<std::string> recorded_;  // the kinds that are in the results
  double latest_largest_step_ = 0;
};

/// The kinds of variation, as `stress` and `skip` name them.
std::vector<std::string> array_stresses();

}  // namespace warpgauge::bench
