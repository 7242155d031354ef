#pragma once

#include <string_view>

#include "arrays/array_calls.hpp"
#include "arrays/right_answer.hpp"
#include "cases/experiment.hpp"

namespace warpgauge::bench {

/// What the variants of one task share.
struct ArraySetup {
  Session& session;
  InputArrays& inputs;
  RightAnswer& answer;
  std::vector<FreshInput>& fresh;
  std::optional<cudaStream_t> stream;  // none on the `cpu` path
};

/// One variant on the caller's arrays, with every defence that needs no memory of the harness's
/// own.
class ArrayCase final : public OpenCase {
 public:
  /// Makes the first calls, each of which meets one defence.
  ArrayCase(const ArraySetup& setup, const ArrayVariant& variant, const Case& chosen);

  Sample call(bool checked) override;
  void finish() override;
  void describe(core::Row& row) const override;
  double link_bytes() const override { return 0; }

 private:
  void check_first_calls();
  void check_on_gpu();
  void blame_on_chip_memory();
  void check_nothing_comes_late();
  void check_on_fresh_input(FreshInput& fresh, const Arrays& earlier_outputs);

  void queue_poison();
  void poison();
  bool outputs_met_poison();
  void undo_poison();

  /// The diagnosis, if the outputs are wrong.
  std::optional<std::string> objection(RightAnswer& answer);
  void require_right(std::string_view when);

  ArraySetup setup_;
  ArrayCalls calls_;
  core::Row findings_;  // what the checks add to a row
  Arrays latest_;       // copies of the outputs that were checked last
  std::optional<unsigned char> poison_;
  std::vector<const std::byte*> poisoned_;  // for each output, where it was; null if it was spared
};

}  // namespace warpgauge::bench
