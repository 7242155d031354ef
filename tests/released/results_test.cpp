// These files were written by version 0.1.0, and must open whole in every later release.

#include <fstream>

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "warpgauge/reports/compare.hpp"
#include "warpgauge/reports/json.hpp"

namespace warpgauge::reports {
namespace {

using namespace core;

TEST(ReleasedResults, LoseNoValueWhenTheyAreReadAndWrittenAgain) {
  for (const char* file : {STORED_RESULTS, FIRST_RUN}) {
    const nlohmann::json stored = nlohmann::json::parse(std::ifstream(file));
    const nlohmann::json again = nlohmann::json::parse(results_text(read_results(file)));
    for (const nlohmann::json& change : nlohmann::json::diff(stored, again)) {
      EXPECT_EQ(change["op"], "add") << file << change;  // later releases may only add fields
    }
  }
}

TEST(ReleasedResults, KeepTheirCasesAndTheirNames) {
  const Results results = read_results(STORED_RESULTS);
  EXPECT_EQ(results.machines.size(), 3U);
  ASSERT_EQ(results.rows.size(), 8U);
  EXPECT_EQ(results.rows.front().id.name(),
            "compact/tuned/device/n:67108864/threshold:5/keep:0.5/values:finite");
  EXPECT_EQ(
      results.rows.back().id.name(),
      "compact/thrust/cpu/n:2/threshold:5/offset:1/chunk-items:1/input:points.csv/cache:warm");
  ASSERT_EQ(results.failures.size(), 1U);
  EXPECT_EQ(results.failures.front().status, "timeout");
  EXPECT_TRUE(compare_results(results, results, {}).passed);
}

}  // namespace
}  // namespace warpgauge::reports
