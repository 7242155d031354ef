#pragma once

#include <functional>
#include <optional>
#include <span>

#include "problem/array.hpp"
#include "warpgauge/core/results.hpp"
#include "warpgauge/detail/problem.hpp"

namespace warpgauge::bench {

/// How outputs are held to an answer.
struct Judging {
  std::optional<unsigned char> poison{};  // what their memory held before the call
  /// The input is so far from the problem's own that no tolerance applies. Only a NaN or an
  /// infinity is wrong.
  bool is_magnified = false;
};

/// What the reference computed from one input, and the check of other outputs against that.
class Answer {
 public:
  virtual ~Answer() = default;

  /// Dense, and on the host.
  virtual const Arrays& outputs() const = 0;
  /// Throws WrongResult unless these dense copies of a variant's outputs are right. Returns their
  /// largest error, as a share of its tolerance.
  virtual double check(const Arrays& got, const Judging& judging) = 0;
  /// The bytes that a call with those outputs must move.
  virtual Traffic traffic(const Arrays& got) const = 0;
  /// Adds which reference was used, and the derived tolerance.
  virtual void describe(core::Row& row) const = 0;
};

/// What every `Answer::check` ends with. `compare` holds `got` to `want`, which both have a view
/// for each of the buffers.
double judge(std::span<const BufferSpec> buffers, const RawViews& got, const RawViews& want,
             const Judging& judging, const std::function<void(Checker&)>& compare);

}  // namespace warpgauge::bench
