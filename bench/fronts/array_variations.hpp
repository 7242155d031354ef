#pragma once

#include <set>

#include "fronts/array_runner.hpp"
#include "fronts/array_verification.hpp"

namespace warpgauge::bench {

/// A varied input with the reference's answer, ready for any variant.
struct OpenVariation {
  Specimen specimen;
  ArrayContest contest;
  std::unique_ptr<ArrayRunner> runner{};
  double largest_step = 0;  // the length of the largest array that the reference made

  const Dataset& data() const { return runner->plain_job().first_dataset(); }
};

/// What the reference tells about one source: which variations it takes, and how to judge them.
class Variations {
 public:
  Variations(Session& session, Framework* framework, const ArrayComparison& comparison,
             const ArrayVerification& verification, const ArraySource& source);

  /// It must be opened first. The reference's exceptions come through.
  std::unique_ptr<OpenVariation> open_example();
  /// Throws a CaseFailure with the reason to skip it, if the reference gives no answer to judge by.
  /// The outputs in `open` are not judged.
  std::unique_ptr<OpenVariation> open(const Variation& variation,
                                      const std::set<std::string>& open = {});

  /// The sizes that the reference lets change, leading ones first.
  const std::vector<SizeGroup>& free_sizes();
  /// The names of the others.
  const std::vector<std::string>& refused_sizes() const { return refused_sizes_; }
  /// `sizes`, with the free ones but `kept` halved until the arrays are quick to check.
  Sizes made_small(Sizes sizes, const std::string& kept = {});
  bool is_small(const Sizes& sizes) const;
  /// Each choice of the example's arrays for that change.
  const std::vector<Positions>& choices_for(const ArrayChange& change);

  /// Whether a right variant may rely on something that this variation has broken.
  bool may_break_a_relation(const Variation& variation, const Variation& plain,
                            const std::function<bool(OpenVariation&)>& fails_on);
  /// The outputs that depend on the order of the items there, and do not on the `plain` input.
  std::set<std::string> outputs_left_open(const OpenVariation& varied, const Variation& plain);

  Session& session() const { return session_; }
  Framework* framework() const { return framework_; }
  const ArraySource& source() const { return source_; }
  const std::vector<Role>& roles() const { return roles_; }
  bool is_on_gpu() const { return is_on_gpu_; }

 private:
  Specimen specimen_for(const Variation& variation) const;
  std::unique_ptr<OpenVariation> open_unguarded(const Variation& variation,
                                                const std::set<std::string>& open);
  bool takes(const Sizes& sizes);
  bool find_if_free(const SizeGroup& size, Sizes& smallest);

  Session& session_;
  Framework* framework_;
  const ArrayComparison& comparison_;
  const ArrayVerification& verification_;
  const ArraySource& source_;

  bool is_on_gpu_ = false;
  std::vector<Role> roles_;
  Slacks slacks_;
  std::optional<std::vector<SizeGroup>> free_sizes_;
  std::vector<std::string> refused_sizes_;
  std::map<const ArrayChange*, std::vector<Positions>> choices_;
};

/// An odd extent well below that one, which leaves much of a last block empty.
std::int64_t ragged_below(std::int64_t extent);

}  // namespace warpgauge::bench
