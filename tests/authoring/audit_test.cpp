#include "warpgauge/audit.hpp"

#include "authoring/support.hpp"

namespace warpgauge::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

using Check = void (*)(View<float, Host> got, View<float, Host> want, Checker& checker);

/// y = x / 1000, with a check of the test's choice.
struct Thousandths {
  static inline Check compare = nullptr;

  struct Params {
    std::int64_t n = 1003;
  };
  template <class Space>
  struct Io {
    View<const float, Space> x;
    View<float, Space> y;
  };
  static void reference(const Io<Host>& io, const Params& params) {
    for (std::int64_t i = 0; i < params.n; ++i) io.y[i] = io.x[i] / 1000;
  }
  static void check(const Io<Host>& got, const Io<Host>& want, const Params&, Checker& checker) {
    compare(got.y, want.y, checker);
  }
};

class Audit : public Authoring {
 protected:
  CheckAudit audit_of(Check compare) {
    Thousandths::compare = compare;
    add_workload<Thousandths>(registry, "mine");
    return audit({}, options()).at(0);
  }

  static std::vector<std::string> passing(const CheckAudit& found) {
    std::vector<std::string> faults;
    for (const SpoiledAnswer& answer : found.answers) {
      if (answer.passed) faults.push_back(answer.fault);
    }
    return faults;
  }
};

TEST_F(Audit, ATightCheckCatchesAllTenFaults) {
  const CheckAudit found =
      audit_of([](auto got, auto want, Checker& checker) { checker.near(got, want, {.ulps = 4}); });
  EXPECT_TRUE(found.is_sound());
  EXPECT_EQ(found.answers.size(), 10);
  EXPECT_THAT(passing(found), ElementsAre());
  EXPECT_EQ(found.right_share, 0);
  EXPECT_EQ(found.one_step_share, 0.25);
}

TEST_F(Audit, SmallFaultsThatPassAreReportedButNotGross) {
  const CheckAudit found = audit_of([](auto got, auto want, Checker& checker) {
    checker.near(got, want, {.absolute = 1e-7, .relative = 1e-2});
  });
  EXPECT_TRUE(found.is_sound());
  EXPECT_THAT(passing(found),
              ElementsAre("rounding to half", "rounding to TF32", "a scale of 1.001"));
}

TEST_F(Audit, AToleranceThatLetsZerosThroughIsUnsound) {
  const CheckAudit found = audit_of(
      [](auto got, auto want, Checker& checker) { checker.near(got, want, {.absolute = 1e-2}); });
  EXPECT_FALSE(found.is_sound());
  EXPECT_THAT(passing(found), Contains("zeros"));
}

TEST_F(Audit, AToleranceThatSuitsOnlyTheLargestValuesIsUnsound) {
  const CheckAudit found = audit_of(
      [](auto got, auto want, Checker& checker) { checker.near(got, want, {.absolute = 6e-4}); });
  const auto is_gross_and_passed = [&](std::string_view fault) {
    const SpoiledAnswer& answer = *std::ranges::find(found.answers, fault, &SpoiledAnswer::fault);
    return answer.is_gross && answer.passed;
  };
  EXPECT_FALSE(found.is_sound());
  EXPECT_FALSE(is_gross_and_passed("zeros"));
  EXPECT_TRUE(is_gross_and_passed("zeros in the smaller half"));
}

TEST_F(Audit, ACheckThatSkipsTheTailIsUnsound) {
  const CheckAudit found = audit_of([](auto got, auto want, Checker& checker) {
    checker.exact(got.subview(0, got.size() / 4 * 4), want.subview(0, got.size() / 4 * 4));
  });
  EXPECT_FALSE(found.is_sound());
  EXPECT_THAT(passing(found), ElementsAre("a wrong tail"));
}

TEST_F(Audit, AComparisonThatANanSlipsThroughIsUnsound) {
  const CheckAudit found = audit_of([](auto got, auto want, Checker& checker) {
    checker.holds(
        got, [&](std::int64_t i) { return !(std::abs(got[i] - want[i]) > 1e-9F); },
        [](std::int64_t) { return "the reference's"; });
  });
  EXPECT_FALSE(found.is_sound());
  EXPECT_THAT(passing(found), ElementsAre("a NaN"));
}

TEST_F(Audit, ACheckThatFailsTheRightAnswerIsUnsound) {
  const CheckAudit found = audit_of([](auto got, auto /*want*/, Checker& checker) {
    checker.holds(
        got, [](std::int64_t) { return false; }, [](std::int64_t) { return "the impossible"; });
  });
  EXPECT_FALSE(found.is_sound());
  EXPECT_THAT(found.objection, HasSubstr("the impossible"));
}

TEST_F(Audit, ADerivedToleranceRefusesTf32) {
  add_workload<Product<float>>(registry, "mine");
  const CheckAudit found = audit({}, options()).at(0);
  EXPECT_THAT(passing(found), ElementsAre());
  EXPECT_GT(found.one_step_share, 0);
}

}  // namespace
}  // namespace warpgauge::test
