#pragma once

#include <any>
#include <cstdint>
#include <optional>

#include "validation/answer.hpp"
#include "validation/derived_check.hpp"
#include "validation/hard_input.hpp"
#include "warpgauge/core/results.hpp"

namespace warpgauge::bench {

/// One input and the reference's answer for it, shared by every variant and path.
class Dataset {
 public:
  /// Read from the problem's file or folder if it has one, and otherwise generated from the seed.
  /// A hard input that cannot be made, or that has no finite answer, is Unsupported.
  Dataset(const Referee& referee, std::uint64_t seed, const Hardness& hardness = {});
  /// A fresh input for the same buffers. It is generated, but keeps the constants of `first`.
  Dataset(const Dataset& first, std::uint64_t seed);
  Dataset(const Dataset&) = delete;
  Dataset& operator=(const Dataset&) = delete;

  /// The inputs, and the starting values of the in-out buffers.
  const RawViews& inputs() const { return inputs_.views(); }
  /// The inputs and the right outputs, cut to their valid length.
  const RawViews& answer() const { return answer_.views(); }
  Traffic traffic() const;

  /// Whether it is so far from the workload's own inputs that no tolerance applies.
  bool is_magnified() const { return stress_ == Stress::magnitude; }

  /// Holds outputs to the answer, with the workload's check or a derived tolerance.
  void check(const RawViews& got, Checker& checker) const;
  /// Adds which reference was used, and the derived tolerance.
  void describe(core::Row& row) const;

 private:
  Dataset(const Referee& referee, HostCopies inputs, Stress stress);

  Referee referee_;
  Stress stress_;
  HostCopies inputs_;
  Answer answer_;
  std::any expected_;
  mutable std::optional<DerivedCheck> derived_;  // It samples more inputs when it needs them.
};

}  // namespace warpgauge::bench
