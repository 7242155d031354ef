#pragma once

#include <optional>

#include "problem/allowance.hpp"

// Holds each element of one output to the reference's. The work is done where the arrays live. All
// are dense, of one shape and in one kind of memory.

namespace warpgauge::bench {

/// What is known of one of the reference's outputs.
struct RightOutput {
  Array as_given;
  Array in_float;
  Array exact;
  /// Root sums of squares over nearby inputs, in double: how far `exact` moved for a move of one in
  /// the inputs, and how far `in_float` was from it.
  Array spread{};
  Array noise{};
  int samples = 0;
  bool has_no_samples_to_come = false;
  /// For a reference of one precision: the typical error of each element, in double, and the most
  /// that all its roundings could add up to, as a share of the output.
  Array own_error{};
  double most_own_error = 0;

  /// The outputs for inputs that each moved by about `step` of their value.
  void add_sample(const Array& nearby_exact, const Array& nearby_in_float, double step);
  /// Sets those two from the outputs with every result rounded up, and down.
  void estimate_own_error(const Array& up, const Array& down);
};

enum class ElementMark : std::uint8_t { near, far_off, tie };

/// One output of a variant, and all that it is judged by.
struct OutputCheck {
  Array got;
  const RightOutput* right = nullptr;
  Allowance allowance{};
  std::optional<unsigned char> poison{};
  Array marks{};  // an ElementMark for each element, once ties have been looked for
  Slack slack{};
};

struct OutputErrors {
  bool has_outliers = false;   // Some elements are wrong by themselves.
  bool fail_together = false;  // Their root mean square is too large.
  double error_share = 0;      // over 1 if the output fails
  double tolerance = 0;        // the mean of what its elements are allowed
  double bits = 0;             // zero if no element tells
  double blame_above = 0;      // the share past which an element is to blame for a failure
  /// Set if nearly all of the error is that the values are this many times the right ones.
  std::optional<double> factor{};

  bool passed() const { return !has_outliers && !fail_together; }
};

OutputErrors measure_errors(const OutputCheck& check);
/// The elements to blame for a check that has failed.
Finding find_wrong_elements(const OutputCheck& check, const OutputErrors& errors);
/// Those that are NaN or infinite where `exact` is well within the type's range, less the poison.
Finding find_overflows(const OutputCheck& check);

}  // namespace warpgauge::bench
