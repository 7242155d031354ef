#include <cstdint>
#include <numeric>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "support/harness.hpp"
#include "warpgauge/core/error.hpp"

namespace warpgauge {

void add_cluster_sum(Registry& registry);
void add_cluster_group(Registry& registry);

namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;
using testing::UnorderedElementsAre;

const std::string founding_items = "cluster,value\n0,5\n2,2\n3,9\n2,4\n1,8\n3,11\n1,3\n3,1\n";

formats::Table answer_for(const test::Runner& runner, const std::string& items,
                          const std::string& params = "") {
  const test::TemporaryFolder folder;
  return runner.answer(params, folder.write("items.csv", items));
}

std::vector<std::int64_t> integers(const formats::Table& table, const std::string& name) {
  return test::column<std::int64_t>(table, name);
}

using ClusterSumVariant = test::EveryVariant;
INSTANTIATE_TEST_SUITE_P(All, ClusterSumVariant,
                         testing::ValuesIn(test::runners(add_cluster_sum, "cluster-sum")),
                         test::runner_name);

TEST_P(ClusterSumVariant, SolvesTheFoundingExample) {
  const formats::Table table = answer_for(GetParam(), founding_items);
  EXPECT_THAT(integers(table, "cluster"), ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(integers(table, "count"), ElementsAre(1, 2, 2, 3));
  EXPECT_THAT(integers(table, "sum"), ElementsAre(5, 11, 6, 21));
}

TEST_P(ClusterSumVariant, SumsPast32BitsAndLeavesEmptyClustersAtZero) {
  const formats::Table table = answer_for(
      GetParam(), "cluster,value\n0,2147483647\n2,-2147483648\n0,2147483647\n2,-2147483648\n0,3\n",
      "k=4");
  EXPECT_THAT(integers(table, "count"), ElementsAre(3, 0, 2, 0));
  EXPECT_THAT(integers(table, "sum"), ElementsAre(4294967297, 0, -4294967296, 0));
}

TEST_P(ClusterSumVariant, SumsFloatsAtBothEndsOfTheirRange) {
  const formats::Table table =
      answer_for(GetParam(), "cluster,value\n0,3e38\n1,1e-37\n0,3e38\n1,2e-37\n");
  EXPECT_THAT(test::column<double>(table, "sum"),
              ElementsAre(DoubleNear(6e38, 6e33), DoubleNear(3e-37, 3e-42)));
}

TEST_P(ClusterSumVariant, CountsAddUpToN) {
  for (const std::string keys : {"uniform", "zipf", "hot", "sorted"}) {
    const auto counts = integers(GetParam().answer("n=70001 k=37 keys=" + keys), "count");
    EXPECT_EQ(std::reduce(counts.begin(), counts.end()), 70001) << keys;
  }
}

using ClusterGroupVariant = test::EveryVariant;
INSTANTIATE_TEST_SUITE_P(All, ClusterGroupVariant,
                         testing::ValuesIn(test::runners(add_cluster_group, "cluster-group")),
                         test::runner_name);

TEST_P(ClusterGroupVariant, SolvesTheFoundingExample) {
  const formats::Table table = answer_for(GetParam(), founding_items);
  ASSERT_THAT(integers(table, "cluster"), ElementsAre(0, 1, 1, 2, 2, 3, 3, 3));
  const std::vector<std::int64_t> indices = integers(table, "index");
  const auto between = [&](int first, int end) {
    return std::vector(indices.begin() + first, indices.begin() + end);
  };
  EXPECT_THAT(between(0, 1), UnorderedElementsAre(0));
  EXPECT_THAT(between(1, 3), UnorderedElementsAre(4, 6));
  EXPECT_THAT(between(3, 5), UnorderedElementsAre(1, 3));
  EXPECT_THAT(between(5, 8), UnorderedElementsAre(2, 5, 7));
}

TEST_P(ClusterGroupVariant, PassesOverEmptyClusters) {
  const formats::Table table = answer_for(GetParam(), "cluster,value\n5000,0\n2,0\n", "k=9000");
  EXPECT_THAT(integers(table, "cluster"), ElementsAre(2, 5000));
  EXPECT_THAT(integers(table, "index"), ElementsAre(1, 0));
}

// These inputs are large enough for the passes that write whole sectors. With 200,001 clusters
// they have two segments, and the skewed ones leave many pieces tiny or empty.
TEST(TunedGroup, GroupsLargeInputsInOnePassOrTwo) {
  SKIP_WITHOUT_GPU();
  const test::Runner tuned{add_cluster_group, "cluster-group", "tuned", "device"};
  for (const std::string shape : {"k=1000", "k=129 keys=sorted", "k=2049 keys=hot", "k=200001",
                                  "k=200001 keys=zipf", "k=200001 keys=sorted"}) {
    EXPECT_NO_THROW(tuned.answer("n=9000001 " + shape)) << shape;
  }
}

// On an H100, one count serves both passes of these. The first has counters for all the clusters in
// each block, and the others share them between two. The last two have more than one segment, and
// the last one fills the shared memory.
TEST(TunedGroup, GroupsLargeInputsWithOneCountForTwoPasses) {
  SKIP_WITHOUT_GPU();
  const test::Runner tuned{add_cluster_group, "cluster-group", "tuned", "device"};
  for (const std::string shape :
       {"n=9000001 k=50001", "n=9000001 k=60001 keys=hot", "n=9000001 k=60001 keys=sorted",
        "n=17000001 k=65536 keys=zipf", "n=17000001 k=114176"}) {
    EXPECT_NO_THROW(tuned.answer(shape)) << shape;
  }
}

const test::Runner sum_reference{add_cluster_sum, "cluster-sum", "reference", "cpu"};

TEST(ClusterFiles, AGivenTypeOverridesTheDetectedOne) {
  EXPECT_THAT(test::column<double>(answer_for(sum_reference, founding_items, "type=f32"), "sum"),
              ElementsAre(5, 11, 6, 21));
}

TEST(ClusterFiles, AnIdPastAGivenKIsRefused) {
  EXPECT_THAT([] { answer_for(sum_reference, founding_items, "k=3"); },
              ThrowsMessage<UsageError>(HasSubstr("items.csv")));
}

TEST(ClusterFiles, AnIdPastTheLimitIsRefusedWithTheLimit) {
  EXPECT_THAT([] { answer_for(sum_reference, "cluster,value\n2000000000,1\n"); },
              ThrowsMessage<UsageError>(HasSubstr("268435456")));
}

TEST(ClusterParameters, MoreItemsThanACountHoldsAreRefusedWithTheLimit) {
  EXPECT_THAT([] { sum_reference.answer("n=2^32"); },
              ThrowsMessage<UsageError>(HasSubstr("4294967295")));
}

}  // namespace
}  // namespace warpgauge
