#include <cmath>
#include <vector>

#include <gmock/gmock.h>

#include "support/harness.hpp"

namespace warpgauge {
void add_compact(Registry& registry);

namespace {

using test::column;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::IsNan;

class Compaction : public test::EveryVariant {
 protected:
  formats::Table kept(const std::string& rows, const std::string& params = "") {
    return GetParam().answer(params, folder_.write("points.csv", "x,y,z\n" + rows));
  }

 private:
  test::TemporaryFolder folder_;
};

TEST_P(Compaction, TenPointsOnTheDiagonalLeaveFiveToNine) {
  const auto table = kept("0,0,0\n1,1,1\n2,2,2\n3,3,3\n4,4,4\n5,5,5\n6,6,6\n7,7,7\n8,8,8\n9,9,9\n");
  for (const char* axis : {"x", "y", "z"}) {
    EXPECT_THAT(column<double>(table, axis), ElementsAre(5, 6, 7, 8, 9));
  }
}

TEST_P(Compaction, OneHighCoordinateKeepsAPointAndOrderIsStable) {
  const auto table = kept("0,0,3\n1,1,1\n0,2,0\n4,0,0\n", "threshold=2");
  EXPECT_THAT(column<double>(table, "x"), ElementsAre(0, 0, 4));
  EXPECT_THAT(column<double>(table, "y"), ElementsAre(0, 2, 0));
  EXPECT_THAT(column<double>(table, "z"), ElementsAre(3, 0, 0));
}

TEST_P(Compaction, NanIsNotBelowAnything) {
  EXPECT_THAT(column<double>(kept("nan,0,0\n-inf,0,0\ninf,0,0\n"), "x"),
              ElementsAre(IsNan(), HUGE_VALF));
}

TEST_P(Compaction, NoneKeptAndNoneGivenAreEmpty) {
  EXPECT_THAT(column<double>(kept("1,2,3\n"), "x"), IsEmpty());
  EXPECT_THAT(column<double>(kept(""), "x"), IsEmpty());
}

TEST_P(Compaction, KeepIsTheShareOfGeneratedPointsThatStay) {
  const auto count = [](const char* params) {
    return static_cast<float>(column<float>(GetParam().answer(params), "x").size());
  };
  EXPECT_EQ(count("n=10000 keep=0"), 0);
  EXPECT_EQ(count("n=10000 keep=1 threshold=-1e30"), 10000);
  EXPECT_NEAR(count("n=100000 keep=0.3"), 30000, 600);  // four standard deviations
}

INSTANTIATE_TEST_SUITE_P(, Compaction, testing::ValuesIn(test::runners(add_compact, "compact")),
                         test::runner_name);

}  // namespace
}  // namespace warpgauge
