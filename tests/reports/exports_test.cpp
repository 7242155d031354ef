// The formats that other programs read.

#include <gmock/gmock.h>

#include "fixtures.hpp"
#include "warpgauge/reports/render.hpp"

namespace warpgauge::reports {
namespace {

using namespace core;

using fixtures::markdown;
using fixtures::results_of;
using fixtures::row;
using testing::HasSubstr;

TEST(Csv, HasALineForEachCase) {
  const Results results = fixtures::troubled_run();
  const std::string text = render_csv({&results, 1}, {});
  EXPECT_EQ(std::ranges::count(text, '\n'),
            1 + results.rows.size() + results.failures.size() + results.skipped.size());
  EXPECT_THAT(text, HasSubstr(",compact,thrust,device,n=1000 keep=0.5,,,,cold,ok,1000,2.01e-05,"));
  EXPECT_THAT(text, HasSubstr(",\"'=1+1|<script>window.hacked=1</script>\"\"'"));
}

TEST(Csv, EachParameterHasAColumnInWhichNumbersStayNumbers) {
  Results results = results_of({row("tuned", "device", 8, 1)});
  results.rows[0].id.params = {{"threshold", -0.5}, {"keys", "-x"}};
  const std::string text = render_csv({&results, 1}, {});
  EXPECT_THAT(text, HasSubstr(",param_threshold,param_keys\n"));
  EXPECT_THAT(text, testing::EndsWith(",-0.5,'-x\n"));
}

TEST(Junit, CountsEveryOutcomeAndTakesRowsWithoutSamples) {
  Results results = fixtures::troubled_run();
  for (Row& entry : results.rows) entry.samples_seconds.clear();
  EXPECT_THAT(
      render_junit(results),
      HasSubstr(
          R"(<testsuites name="warpgauge" tests="22" failures="1" errors="2" time="0.000">)"));
  EXPECT_THAT(
      render_junit(results),
      HasSubstr(R"("compact" tests="8" failures="1" errors="0" time="0.000" skipped="1">)"));
  results.partial = false;
  EXPECT_THAT(render_junit(results), HasSubstr(R"(tests="21" failures="1" errors="1")"));
  EXPECT_THAT(markdown({results}),
              HasSubstr("6 cases passed, untimed, but 1 case of naive failed."));
}

}  // namespace
}  // namespace warpgauge::reports
