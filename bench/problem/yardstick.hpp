#pragma once

#include <span>

#include "problem/answer.hpp"
#include "problem/nearby.hpp"
#include "problem/ties.hpp"

namespace warpgauge::bench {

/// A reference's outputs for one input, in each Precision. One of another shape than `as_given`
/// counts as missing, and that one stands in.
struct ReferenceOutputs {
  Arrays as_given;
  Arrays in_float;
  Arrays in_double;
  bool has_one_precision = false;  // It is compiled code, which works as given whatever is asked.
};

/// Judges each element of each output by how far its exact value moves when the inputs move, and by
/// the error that the reference itself makes there. The reference only runs on nearby inputs once
/// that could change a verdict, or a row needs its bits.
class Yardstick {
 public:
  /// The memory behind `inputs` and `outputs` must outlive it.
  Yardstick(const Problem& problem, const RawViews& inputs, ReferenceIn reference,
            const ReferenceOutputs& outputs);

  /// Throws WrongResult unless each output is within its allowance. They are dense, have the
  /// reference's shapes, and are floating-point where the reference's are.
  Accuracy check(const Arrays& got, std::span<const Allowance> allowances, const Judging& judging);
  /// Whether that output passes, with no regard for ties.
  bool passes(std::size_t output, const Array& got, const Allowance& allowance);

 private:
  struct KnownTies {
    const NamedPrecision* allowed = nullptr;  // A flip that this hides is no tie.
    bool loosens = false;
    Array marks{};     // of the elements that flip
    Array searched{};  // the latest output that needed a search
    Array searched_marks{};
  };

  OutputCheck check_of(std::size_t output, const Array& got, const Allowance& allowance) const;
  OutputErrors errors_of(const OutputCheck& check);
  void sample(double most_seconds);
  void estimate_own_errors();
  /// The output among those that the reference returned, if it is fit to compare.
  std::optional<Array> output_among(std::size_t output, const std::optional<Arrays>& all) const;
  std::optional<NudgedOutput> with_ties_broken(std::size_t output, int number) const;
  /// Whether the output stays the same for `NearbyInputs::loosened`.
  bool follows_from_order(std::size_t output) const;
  /// Marks the elements that are far off but have a tie's other answer. Returns whether it did.
  bool excuse_ties(std::size_t output, OutputCheck& check, bool takes_any_value);
  void search_for_ties(std::size_t output, OutputCheck& check) const;

  ReferenceIn reference_;
  RawViews inputs_;
  bool has_one_precision_;
  bool has_estimated_own_errors_ = false;
  NearbyInputs nearby_;
  std::vector<RightOutput> rights_;
  std::vector<KnownTies> ties_;
  int inputs_tried_ = 0;
  bool has_sampled_for_bits_ = false;
};

}  // namespace warpgauge::bench
