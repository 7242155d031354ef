#pragma once

#include <optional>

#include "fronts/arrays.hpp"
#include "problem/array_changes.hpp"

// Looks for latent bugs from one example of a call: other shapes, layouts, values and state.

namespace warpgauge::bench {

/// What one call covers.
enum class Pass { forward, backward, backward_with_gaps };  // in the upstream gradient

/// An example, with the way to call the functions on arguments like it.
struct Specimen {
  Example example;
  std::function<ArrayContest(const Example&, Pass)> contest;
  /// Throws if the reference rejects such arguments, where it would otherwise fault the GPU.
  /// Returns the length of the largest array that it made on the way, or zero if that is not known.
  std::function<double(const Example&)> screen = [](const Example&) { return 0.0; };
};

/// One of the caller's inputs.
struct ArraySource {
  std::string name;  // may be empty
  Specimen given;
  Pass pass = Pass::forward;
  bool has_gradients = false;  // They are checked too, if a variant has them.
  /// If set, the caller makes the arguments for these sizes.
  std::function<Specimen(const Sizes&)> make{};
  std::vector<SizeGroup> sizes{};
};

/// What a variation changes: the arguments, what a call covers, or the conditions that it runs in.
enum class Varied { arguments, pass, state };

/// How an input differs from the example.
struct Variation {
  std::string_view stress{};  // empty for the example itself
  Cause cause = Cause::none;  // of a failure that needs it
  Sizes sizes{};
  const ArrayChange* change = nullptr;
  Positions arrays{};  // those that the change is made on
  Pass pass = Pass::forward;
  Varied varied = Varied::arguments;

  bool adds_gradients() const { return varied == Varied::pass && pass == Pass::backward; }
};

struct ArrayVerification {
  std::vector<ArraySource> sources{};
  double budget_seconds = default_budget_seconds;  // for each variant, on each source
  Domain domain{};
  std::vector<std::int64_t> fixed{};                 // extents that must not change
  std::optional<std::vector<std::string>> stress{};  // if set, only these kinds
  std::vector<std::string> skip{};
  /// Returns code that shows a failure again.
  std::function<std::string(const core::Failure&, const Variation&)> reproduce{};
};

/// Checks each variant on each example, and then on variations of it up to its first failure. Of
/// `comparison`, only what is not about contests and timing applies. Exceptions are as for
/// `compare_arrays`.
core::Results verify_arrays(const ArrayComparison& comparison,
                            const ArrayVerification& verification, Framework* framework);

}  // namespace warpgauge::bench
