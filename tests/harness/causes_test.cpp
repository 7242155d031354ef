// The search for a failure's cause, with a stand-in for the GPU.

#include "runner/causes.hpp"

#include <gmock/gmock.h>

#include "warpgauge/bench/catalogue.hpp"
#include "warpgauge/bench/plan.hpp"

namespace warpgauge::bench {
namespace {

using testing::HasSubstr;
using FailsWhen = std::function<bool(const Job&, const Case&)>;

std::string cause(const std::string& stress, const FailsWhen& fails, int offset = 0,
                  const Outcome& failure = {Verdict::wrong, "wrong"}) {
  Registry registry;
  add_builtins(registry);
  const Selection selection{.workloads = {"compact"},
                            .variants = {"tuned"},
                            .paths = {"device"},
                            .offset = offset,
                            .stress = {stress}};
  const Job job = make_plan(registry, {selection, Scope::verify}).front();
  const RunCase run = [&](const Job& changed, const Case& chosen) {
    return fails(changed, chosen) ? failure : Outcome{};
  };
  return find_cause(registry, run, {job, job.cases.front(), failure});
}

bool when_stressed(const Job& job, const Case& /*chosen*/) { return job.stress != Stress::none; }

TEST(Causes, EachConditionIsToldFromTheOthers) {
  EXPECT_THAT(cause("stray", [](auto&, const Case& each) { return each.dirty_shared_memory; }),
              HasSubstr("shared memory that it never wrote"));
  EXPECT_THAT(cause("ties", [](auto&, const Case& each) { return each.dirty_variables; }),
              HasSubstr("never set"));
  const auto when_misaligned = [](const Job& job, auto&) { return job.offset != 0; };
  EXPECT_THAT(cause("ties", when_misaligned, 2), HasSubstr("assumes an alignment"));
  EXPECT_THAT(cause("stray", when_stressed), HasSubstr("past the end of a buffer"));
  EXPECT_THAT(cause("huge", when_stressed), HasSubstr("overflows 32 bits"));
}

TEST(Causes, ALargeCaseIsExplainedByHowItEnded) {
  EXPECT_THAT(cause("thin", when_stressed, 0, {Verdict::crashed, "invalid configuration argument"}),
              HasSubstr("65,535"));
  EXPECT_THAT(cause("thin", when_stressed, 0, {Verdict::timeout, ""}), HasSubstr("cannot start"));
}

TEST(Causes, AKernelThatIsAlwaysWrongGetsNone) {
  for (const char* stress : {"stray", "ties", "huge", "magnitude"}) {
    EXPECT_EQ(cause(stress, [](auto&, auto&) { return true; }), "") << stress;
  }
}

TEST(Causes, AFailureThatComesAndGoesIsNotPutDownToACondition) {
  int calls = 0;
  EXPECT_THAT(cause("ties", [&](auto&, auto&) { return ++calls % 3 == 0; }), HasSubstr("a race"));
  EXPECT_THAT(cause("ties", [](auto&, auto&) { return false; }), HasSubstr("a race"));
}

}  // namespace
}  // namespace warpgauge::bench
