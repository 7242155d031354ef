#pragma once

#include "fronts/array_variations.hpp"

namespace warpgauge::bench {

/// How a variant did on one variation.
struct Attempt {
  Variation variation;
  Case chosen;
  Outcome outcome;
  std::string input{};      // in words
  double largest_step = 0;  // the length of the largest array that the reference made
};

/// Tries single variations on one variant. A failure stands only if nothing excuses it, and `base`
/// has the sizes of the unvaried input that it is set against.
class Attempts {
 public:
  /// Unless it `must_capture`, a variant that cannot be captured has only met a limit.
  Attempts(Variations& variations, const ArrayComparison& comparison, std::string variant,
           bool must_capture);

  /// It must be tried first.
  Attempt on_example(OpenVariation& example);
  Attempt on(const Variation& variation, const Sizes& base);
  Attempt past_32_bits(const Sizes& base);
  /// The same failure at smaller sizes. `own_size` names the size that it is about, if any.
  Attempt shrunk(Attempt failing, const Sizes& base, const std::string& own_size);

  /// Names the example under that kind of variation.
  core::CaseId id_for(std::string_view stress) const;

 private:
  Attempt attempt(const Variation& variation, const Sizes& base, bool explains);
  Outcome check(OpenVariation& open, const Attempt& attempt, bool explains);
  /// Its failure, or a reason not to count that.
  Outcome unless_excused(const Attempt& attempt, OpenVariation& open, const Sizes& base);
  Case case_of(const Variation& variation, const core::Params& params) const;

  Variations& variations_;
  const ArrayComparison& comparison_;
  std::string variant_;
  bool must_capture_;
  core::Params example_params_;
};

}  // namespace warpgauge::bench
