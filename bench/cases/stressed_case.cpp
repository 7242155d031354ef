#include "cases/stressed_case.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "gpu/graph.hpp"
#include "validation/case_failure.hpp"
#include "validation/float_faults.hpp"

namespace warpgauge::bench {
namespace {

constexpr const char* breaks_capture =
    "right when called, but it cannot be captured in a CUDA graph. Take memory from "
    "context.scratch() and do not wait for the GPU, or register it with .can_be_captured = false";
constexpr const char* breaks_in_replay =
    "right when called and wrong when replayed from a CUDA graph: it relies on host code that a "
    "replay does not run, or on host memory that is gone. Keep its state on the GPU, and pass "
    "values as kernel arguments";
constexpr const char* has_race =
    "right at first and wrong when repeated, alone or beside a competing kernel: it has a race. "
    "Look for a missing __syncthreads() around shared memory, or __threadfence() before a flag or "
    "a ticket";

class BlamingCase final : public OpenCase {
  auto blaming(const auto& step) {
    try {
      return step();
    } catch (const Uncapturable& refusal) {
      throw WrongResult(breaks_capture + (before_evidence + refusal.how));
    } catch (...) {
      const CaseFailure failure = current_failure({});
      if (!Outcome{failure.verdict}.failed()) throw;
      throw CaseFailure(failure.verdict, cause_ + before_evidence + failure.what(),
                        failure.symptom);
    }
  }

 public:
  BlamingCase(std::unique_ptr<OpenCase> opened, const char* cause)
      : opened_(std::move(opened)), cause_(cause) {}

  Sample call(bool checked) override {
    return blaming([&] { return opened_->call(checked); });
  }
  void finish() override {
    blaming([&] { opened_->finish(); });
  }
  void describe(core::Row& row) const override { opened_->describe(row); }
  double link_bytes() const override { return opened_->link_bytes(); }

 private:
  std::unique_ptr<OpenCase> opened_;
  std::string cause_;
};

}  // namespace

void require_applies(const WorkloadEntry& workload, const Problem& problem, Stress stress) {
  for (const Verification::Exemption& exemption : workload.verification.exemptions) {
    if (includes_stress({exemption.stress}, stress)) throw Unsupported(exemption.reason);
  }
  if (stress == Stress::magnitude && std::ranges::none_of(problem.buffers, is_float_output)) {
    throw Unsupported("no output can hold a NaN or an infinity");
  }
}

void require_accepts(const VariantEntry& variant, const Problem& problem, Stress stress) {
  const VariantOptions& options = variant.options;
  if (options.most_items > 0 && problem.items > options.most_items) {
    throw Unsupported(fmt::format("it takes at most {} items", options.most_items));
  }
  if (stress == Stress::graph && !options.can_be_captured) {
    throw Unsupported("it says that it cannot be captured");
  }
}

std::unique_ptr<OpenCase> blaming_stress(std::unique_ptr<OpenCase> opened, Stress stress) {
  if (!starts_plainly(stress)) return opened;
  return std::make_unique<BlamingCase>(std::move(opened),
                                       stress == Stress::graph ? breaks_in_replay : has_race);
}

}  // namespace warpgauge::bench
