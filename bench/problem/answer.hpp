#pragma once

#include <optional>
#include <string_view>

#include "problem/allowance.hpp"
#include "warpgauge/core/results.hpp"
#include "warpgauge/detail/problem.hpp"

namespace warpgauge::bench {

/// How outputs are held to an answer.
struct Judging {
  std::optional<unsigned char> poison{};  // what their memory held before the call
  std::string_view precision{};           // a lower one that the variant is allowed, by its name
  bool keeps_ties = false;                // Integers that come from a tie must be the reference's.
  bool wants_bits = false;                // Those are worth more runs of the reference.
  Slacks slacks{};
};

/// How near right outputs came to the answer.
struct Accuracy {
  double error_share = 0;        // the largest error, as a share of its tolerance
  double tolerance = 0;          // the typical error that a derived tolerance allowed
  double bits = 0;               // of the arithmetic behind them; zero if that is not known
  std::string_view precision{};  // the name of the one that those are like

  /// Keeps the worse of each figure.
  void include(const Accuracy& other);
};

/// What the reference computed from one input, and the check of other outputs against that.
class Answer {
 public:
  virtual ~Answer() = default;

  /// Dense, and in the memory where a variant's are best compared with them.
  virtual const Arrays& outputs() const = 0;
  /// Throws a UsageError if a user's own tolerance or check, or their reference, leaves a verdict
  /// on this input without meaning.
  virtual void require_sound_check() {}
  /// Throws WrongResult unless these dense copies of a variant's outputs are right.
  virtual Accuracy check(const Arrays& got, const Judging& judging) = 0;
  /// For an input so far from the problem's own that no tolerance applies. Only a NaN or an
  /// infinity is wrong.
  virtual void check_finite(const Arrays& got, const Judging& judging) = 0;
  /// The bytes that a call with those outputs must move.
  virtual Traffic traffic(const Arrays& got) const = 0;
  /// How a row names the reference, unless it is the usual one.
  virtual std::string_view source() const { return {}; }
};

}  // namespace warpgauge::bench
