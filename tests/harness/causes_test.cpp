// The search for a failure's cause, with a stand-in for the GPU.

#include "run/causes.hpp"

#include <random>

#include <gtest/gtest.h>

#include "warpgauge/bench/catalogue.hpp"
#include "warpgauge/bench/plan.hpp"

namespace warpgauge::bench {
namespace {

using FailsWhen = std::function<bool(const Job&, const Case&)>;

Cause cause(const std::string& stress, const FailsWhen& fails, int offset = 0,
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
  return find_cause(registry.workload(job.experiment), run, {job, job.cases.front(), failure});
}

bool when_stressed(const Job& job, const Case& /*chosen*/) { return job.stress != Stress::none; }

TEST(Causes, EachConditionIsToldFromTheOthers) {
  EXPECT_EQ(cause("stray", [](auto&, const Case& each) { return each.dirty_shared_memory; }),
            Cause::unset_shared_memory);
  EXPECT_EQ(cause("ties", [](auto&, const Case& each) { return each.dirty_variables; }),
            Cause::unset_variable);
  const auto when_misaligned = [](const Job& job, auto&) { return job.offset != 0; };
  EXPECT_EQ(cause("ties", when_misaligned, 2), Cause::misaligned);
  EXPECT_EQ(cause("stray", when_stressed), Cause::read_past_end);
  EXPECT_EQ(cause("huge", when_stressed), Cause::index_overflow);
}

TEST(Causes, ALargeCaseIsExplainedByHowItEnded) {
  EXPECT_EQ(cause("thin", when_stressed, 0, {Verdict::crashed, "", Cause::cannot_launch}),
            Cause::launch_limit);
  EXPECT_EQ(cause("thin", when_stressed, 0, {Verdict::timeout, "", Cause::timeout}),
            Cause::deadlock);
}

TEST(Causes, AreNeverReadFromAMessage) {
  const Outcome failure{Verdict::crashed, "invalid argument. Seen: x", Cause::exception};
  EXPECT_EQ(cause("huge", when_stressed, 0, failure), Cause::index_overflow);
}

TEST(Causes, AKernelThatIsAlwaysWrongGetsNone) {
  for (const char* stress : {"stray", "ties", "huge", "magnitude"}) {
    EXPECT_EQ(cause(stress, [](auto&, auto&) { return true; }), Cause::none) << stress;
  }
}

TEST(Causes, AFailureThatComesAndGoesIsNotPutDownToACondition) {
  int calls = 0;
  EXPECT_EQ(cause("ties", [&](auto&, auto&) { return ++calls % 3 == 0; }), Cause::race);
  EXPECT_EQ(cause("ties", [](auto&, auto&) { return false; }), Cause::race);
}

TEST(Causes, ARaceIsSeldomPutDownToACondition) {
  for (const int percent : {20, 50}) {
    std::mt19937 random(percent);
    std::bernoulli_distribution shows(percent / 100.0);
    int misled = 0;
    for (int trial = 0; trial < 150; ++trial) {
      const Cause found = cause("ties", [&](auto&, auto&) { return shows(random); });
      if (found != Cause::race && found != Cause::none) ++misled;
    }
    EXPECT_LE(misled, 4) << percent << "% of the calls fail";
  }
}

}  // namespace
}  // namespace warpgauge::bench
