#pragma once

#include <map>
#include <memory>

#include "arrays/array_problem.hpp"
#include "validation/dataset.hpp"

namespace warpgauge::bench {

/// What the reference returns for one content of the inputs, and the check of outputs against it.
class RightAnswer {
 public:
  /// `given` is what it returned. Arrays that cannot be compared are a UsageError.
  RightAnswer(const ArrayReference& reference, Arrays contents, Arrays given);

  const Arrays& contents() const { return contents_; }
  const Arrays& given() const { return given_; }
  /// The mean size of the floating-point outputs, which a tolerance can be held against.
  double typical_size() const { return typical_size_; }

  /// Throws WrongResult unless these copies of a variant's outputs are right. Otherwise it adds
  /// their error and its tolerance to `row`. `poison` is what their memory held before the call.
  /// A derived tolerance that is too wide to mean anything is a UsageError.
  void check(const Arrays& got, std::optional<unsigned char> poison, core::Row& row);

 private:
  struct Check {
    Check(const RightAnswer& answer, const std::vector<ElementInfo>& types);
    ArrayProblem problem;
    Dataset data;
  };

  ElementInfo type_to_compare(const Array& got, const Array& wanted) const;

  const ArrayReference* reference_;
  Arrays contents_;
  Arrays given_;
  double typical_size_;
  std::map<std::string, Check> checks_;  // one for each list of types that a variant has returned
};

/// Other contents for the same arrays, which show a variant that replays an earlier answer.
struct FreshInput {
  RightAnswer answer;
  /// False if a right variant might fail on it. Then only an unchanged output counts as wrong.
  bool is_safe;
};

/// Those that change the reference's answer, which may be none.
std::vector<FreshInput> fresh_inputs(const ArrayReference& reference, const RightAnswer& first);

}  // namespace warpgauge::bench
