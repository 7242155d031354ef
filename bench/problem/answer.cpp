#include "problem/answer.hpp"

#include "problem/case_failure.hpp"
#include "problem/diagnosis.hpp"
#include "problem/float_faults.hpp"

namespace warpgauge::bench {

double judge(std::span<const BufferSpec> buffers, const RawViews& got, const RawViews& want,
             const Judging& judging, const std::function<void(Checker&)>& compare) {
  if (judging.is_magnified) {
    require_finite(buffers, got, want, judging.poison.value_or(0));
    return 0;
  }
  Checker checker(judging.poison);
  compare(checker);
  if (checker.passed()) return checker.error_share();
  const bool is_unwritten = checker.findings().front().unwritten.count > 0;
  throw WrongResult(diagnose(checker, buffers, got) + precision_hint(buffers, got, want),
                    is_unwritten ? Cause::unwritten : Cause::wrong_value);
}

}  // namespace warpgauge::bench
