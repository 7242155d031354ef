#include <cmath>
#include <limits>
#include <numeric>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "fixtures.hpp"
#include "warpgauge/core/error.hpp"
#include "warpgauge/core/statistics.hpp"
#include "warpgauge/core/units.hpp"
#include "warpgauge/internal/atomic_file.hpp"
#include "warpgauge/internal/json.hpp"
#include "warpgauge/reports/json.hpp"

namespace warpgauge::reports {
namespace {

using namespace core;

using fixtures::results_of;
using fixtures::row;
using testing::HasSubstr;

Results read_text(const std::string& text) {
  const fixtures::ScratchFolder folder;
  write_atomically(folder.path / "results.json", text);
  return read_results(folder.path);
}

std::string refusal(const std::string& text) {
  try {
    read_text(text);
  } catch (const UsageError& error) {
    return error.what();
  }
  return "accepted";
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

std::vector<double> one_to(std::size_t count) {
  std::vector<double> values(count);
  std::iota(values.rbegin(), values.rend(), 1.0);
  return values;
}

TEST(Statistics, MedianAndSpreadInterpolate) {
  EXPECT_EQ(median({}), 0);
  EXPECT_EQ(median(one_to(4)), 2.5);
  EXPECT_DOUBLE_EQ(spread(one_to(5)), 2.0 / 3);
}

TEST(Statistics, TheIntervalTakesTheRanksOfTheSignTest) {
  for (const auto& [count, rank] :
       {std::pair{1, 1}, {5, 1}, {6, 1}, {9, 2}, {20, 6}, {100, 40}, {10000, 4902}}) {
    const Interval interval = median_interval(one_to(count));
    EXPECT_EQ(interval.low, rank) << count;
    EXPECT_EQ(interval.high, count + 1 - rank) << count;
  }
}

TEST(Units, RoundingCarriesIntoTheNextUnit) {
  EXPECT_EQ(format_seconds(999.6e-6), "1.00 ms");
  EXPECT_EQ(format_seconds(9.996e-6), "10.0 us");
  EXPECT_EQ(format_seconds(200), "3 min 20 s");
  EXPECT_EQ(format_bytes(4), "4 B");
  EXPECT_EQ(format_bytes(1536), "1.50 KiB");
  EXPECT_EQ(format_bytes(1 << 30), "1 GiB");
  EXPECT_EQ(format_rate(41.23e9), "41.2 GB/s");
  EXPECT_EQ(format_rate(51e12, "FLOP"), "51.0 TFLOP/s");
  EXPECT_EQ(format_share(0.996), "99.6%");
  EXPECT_EQ(format_count(1 << 26), "2^26");
}

TEST(CaseName, HoldsAllThatTellsCasesApart) {
  const CaseId id{"w",
                  "v",
                  "p",
                  {{"n", 1048576}, {"keep", 0.1}},
                  {{"block", 256}},
                  "a.csv",
                  "warm",
                  {{"offset", 1}}};
  EXPECT_EQ(id.name(), "w/v/p/n:1048576/keep:0.1/block:256/offset:1/input:a.csv/cache:warm");
}

TEST(ResultsFile, HasTheFieldsThatScriptsRead) {
  const Json file = Json::parse(results_text(results_of({row("tuned", "device", 1 << 20, 12e-6)})));
  EXPECT_EQ(file["context"]["warpgauge_format"], 1);
  EXPECT_EQ(file["context"]["gpu"], "Test GPU");
  EXPECT_EQ(file["context"]["partial"], false);
  EXPECT_EQ(file["context"]["ceilings"]["copy"], 3e12);
  EXPECT_EQ(file["failures"], Json::array());
  const Json& entry = file["benchmarks"].at(0);
  EXPECT_EQ(entry["name"], "compact/tuned/device/n:1048576/keep:0.5");
  EXPECT_EQ(entry["real_time"], 12);
  EXPECT_EQ(entry["cpu_time"], 6);
  EXPECT_EQ(entry["time_unit"], "us");
  EXPECT_EQ(entry["cache"], "cold");
  EXPECT_EQ(entry["params"].dump(), R"({"n":1048576,"keep":0.5})");
  EXPECT_EQ(entry["median_seconds"], 12e-6);
  EXPECT_EQ(entry["limit_share"], 0.524288);
  EXPECT_TRUE(Json::parse(results_text(fixtures::cpu_run()))["context"].at("gpu").is_null());
}

TEST(ResultsFile, HasWhatBencherReads) {
  Results results = fixtures::cpu_run();
  EXPECT_EQ(Json::parse(results_text(results))["context"]["caches"], Json::array());
  results.machines[0].caches = {{"Data", 1, 49152, 2}};
  results.rows.push_back(results.rows[0]);
  const Json file = Json::parse(results_text(results));
  EXPECT_EQ(file["context"]["caches"].dump(),
            R"([{"type":"Data","level":1,"size":49152,"num_sharing":2}])");
  ASSERT_EQ(file["benchmarks"].size(), results.rows.size() + 4);
  for (const Json& entry : file["benchmarks"]) {
    EXPECT_TRUE(entry.at("name").is_string() && entry.at("real_time").is_number());
    EXPECT_EQ(entry.at("time_unit"), "us");
  }
}

TEST(ResultsFile, KeepsEveryFieldOfARow) {
  Row full = row("v", "pinned", 5, 1e-3);
  full.id = {
      "w", "v", "p", {{"a", 5.0}, {"b", "x"}}, {{"block", 64}}, "f.csv", "warm", {{"offset", 1}}};
  full.kind = Kind::alloc;
  full.repetition = 1;
  full.repetitions = 2;
  full.flops = 0x1p40 + 1;
  full.scratch_bytes = 9;
  full.chunks = 4;
  full.phases = {1, 2, 3, 4};
  full.one_off = {5, 6, 7};
  full.reproducible = false;
  full.error_share = 0.25;
  full.sm_clock_hertz = 1.98e9;
  full.flags = {"throttled"};
  full.counters = {{"k", 1, 2, 0.5, 32, 8}};
  full.machine = 3;
  const auto exact_fields = [](const Row& r) {
    return std::tuple(r.id.name(), r.id.params, r.kind, r.size_params, r.items, r.repetition,
                      r.repetitions, r.cpu_seconds, r.stopped_by, r.bytes_read, r.bytes_written,
                      r.flops, r.limit_seconds, r.ceilings.cpu_copy, r.scratch_bytes, r.chunks,
                      r.phases->d2h, r.one_off.first_call, r.checked_runs, r.reproducible,
                      r.error_share, r.sm_clock_hertz, r.flags, r.counters.at(0).occupancy,
                      r.counters.at(0).bank_conflicts, r.machine);
  };
  const Row back = decode_row(Json::parse(encode(full).dump()));
  EXPECT_TRUE(exact_fields(back) == exact_fields(full));
  EXPECT_THAT(back.samples_seconds,
              testing::Pointwise(testing::DoubleNear(1e-8), full.samples_seconds));
}

TEST(ResultsFile, KeepsPrecisionsReferencesAndBatchesButOnlyWhereTheyAreSet) {
  Results results = results_of({row("v", "device", 5, 1e-3)});
  const std::string plain = results_text(results);
  results.machines[0].caches = {{"Data", 1, 49152, 2}};
  Row& full = results.rows[0];
  full.ceilings = {.flops_f64 = 1, .flops_tf32 = 2, .flops_f16 = 3, .flops_bf16 = 4};
  full.arithmetic = "tf32";
  full.bound_by = "memory";
  full.reference = "cublas";
  full.tolerance = 1.5e-7;
  full.calls_per_sample = 64;
  full.one_off.setup = 0.25;
  full.counters = {{.kernel = "k", .has_dram = false}};

  const std::string text = results_text(results);
  EXPECT_EQ(results_text(read_text(text)), text);
  for (const char* field :
       {R"("flops_f64":1)", R"("flops_tf32":2)", R"("flops_f16":3)", R"("flops_bf16":4)",
        R"("arithmetic":"tf32")", R"("bound_by":"memory")", R"("reference":"cublas")",
        R"("tolerance":1.5e-07)", R"("calls_per_sample":64)", R"("setup":0.25)",
        R"("has_dram":false)", R"("num_sharing": 2)"}) {
    const std::string pair = field;
    EXPECT_THAT(text, HasSubstr(pair));
    EXPECT_THAT(plain, testing::Not(HasSubstr(pair.substr(0, pair.find(':')))));
  }
  EXPECT_THAT(text, testing::Not(HasSubstr("dram_bytes_per_second")));
}

TEST(ResultsFile, SortedKeysChangeNoCasesName) {
  const Row stored{.id = {.workload = "w",
                          .variant = "v",
                          .path = "cpu",
                          .params = {{"n", 1.5}, {"block", 2.5}},
                          .tuning = {{"items", 3.5}, {"block", 4.5}},
                          .conditions = {{"seed", 5.5}, {"offset", 6.5}}}};
  const std::string sorted = nlohmann::json::parse(encode(stored).dump()).dump();
  EXPECT_EQ(decode_row(Json::parse(sorted)).id.name(),
            "w/v/cpu/n:1.5/block:2.5/items:3.5/block:4.5/seed:5.5/offset:6.5");
}

TEST(ResultsFile, ThePublishedRunOpensWhole) {
  const std::string stored = fixtures::contents_of(PUBLISHED_RESULTS);
  const auto before = nlohmann::json::parse(stored);
  const auto after = nlohmann::json::parse(results_text(read_text(stored)));
  for (const auto& field : before["context"].items()) {
    EXPECT_EQ(after["context"][field.key()], field.value());
  }
  ASSERT_FALSE(before["benchmarks"].empty());
  ASSERT_EQ(after["benchmarks"].size(), before["benchmarks"].size());
  for (std::size_t i = 0; i < before["benchmarks"].size(); ++i) {
    const auto& was = before["benchmarks"][i];
    const auto& is = after["benchmarks"][i];
    EXPECT_EQ(is["name"], was["name"]);
    EXPECT_EQ(is["samples_seconds"], was["samples_seconds"]);
    for (const auto& field : was.items()) EXPECT_TRUE(is.contains(field.key())) << field.key();
  }
}

TEST(ResultsFile, ReadingAndWritingAgainChangesNothing) {
  Results shard = fixtures::gpu_run(1);
  shard.shard = {2, 3};
  shard.plan = "abc";
  shard.seed = std::numeric_limits<std::uint64_t>::max();
  shard.machines.push_back(fixtures::gpu_machine("Other"));
  for (const Results& results : {shard, fixtures::cpu_run(), fixtures::troubled_run()}) {
    const std::string text = results_text(read_text(results_text(results)));
    const Results again = read_text(text);
    EXPECT_TRUE(results_text(again) == text);
    EXPECT_EQ(again.rows.size(), results.rows.size());
    EXPECT_EQ(again.failures.size(), results.failures.size());
    EXPECT_EQ(again.skipped.size(), results.skipped.size());
    EXPECT_EQ(again.machines.size(), results.machines.size());
    EXPECT_EQ(again.notes.size(), results.notes.size());
    EXPECT_EQ(again.shard.value_or(Shard{}).index, results.shard.value_or(Shard{}).index);
    EXPECT_EQ(std::tie(again.seed, again.plan, again.partial),
              std::tie(results.seed, results.plan, results.partial));
  }
}

TEST(ResultsFile, HoldsOnlyFiniteNumbers) {
  Row odd = row("v", "device", 0, 0);
  odd.samples_seconds.push_back(NAN);
  odd.error_share = INFINITY;
  odd.bytes_read = NAN;
  odd.id.params = {{"threshold", HUGE_VAL}};
  const std::string text = results_text(results_of({odd}));
  EXPECT_THAT(text, testing::Not(HasSubstr("null")));
  EXPECT_EQ(read_text(text).rows.at(0).id.name(), odd.id.name());
}

TEST(ResultsFile, RepetitionsGetAggregatesThatAreNotReadBack) {
  Results results = results_of({});
  for (const double seconds : {1e-6, 2e-6, 6e-6}) {
    Row& repeated = results.rows.emplace_back(row("tuned", "device", 8, seconds));
    repeated.repetitions = 3;
    repeated.repetition = static_cast<int>(results.rows.size()) - 1;
  }
  const std::string text = results_text(results);
  const Json rows = Json::parse(text)["benchmarks"];
  ASSERT_EQ(rows.size(), 7);
  EXPECT_EQ(rows[3]["name"], "compact/tuned/device/n:8/keep:0.5_mean");
  EXPECT_EQ(rows[3]["real_time"], 3);
  EXPECT_EQ(rows[4]["real_time"], 2);
  EXPECT_NEAR(rows[5]["real_time"].get<double>(), std::sqrt(7), 1e-5);
  EXPECT_NEAR(rows[6]["real_time"].get<double>(), std::sqrt(7) / 3, 1e-5);
  EXPECT_EQ(read_text(text).rows.size(), 3);
}

TEST(ResultsFile, StatesTheBreakEven) {
  const Results results = results_of({row("tuned", "device", 10, 2), row("tuned", "pinned", 10, 30),
                                      row("thrust", "cpu", 10, 1), row("tuned", "device", 20, 2),
                                      row("tuned", "pinned", 20, 30), row("thrust", "cpu", 20, 7)});
  const Json found = Json::parse(results_text(results))["break_even"];
  ASSERT_EQ(found.size(), 2);
  EXPECT_EQ(found[0]["params"].dump(), R"({"keep":0.5})");
  EXPECT_EQ(found[0]["n"], 20);
  EXPECT_TRUE(found[1].at("n").is_null());
  EXPECT_EQ(found[1]["calls_to_repay"], 6);  // a trip of 28 s, and 5 s saved by each call
}

TEST(ResultsFile, ReadsAsEditorsSaveIt) {
  const std::string text = results_text(fixtures::cpu_run());
  std::string saved = "\xEF\xBB\xBF";
  for (const char c : Json::parse(text).dump(1, '\t')) {
    saved += c == '\n' ? "\r\n" : std::string(1, c);
  }
  EXPECT_TRUE(results_text(read_text(saved)) == text);
}

TEST(ResultsFile, SaysWhenItIsCutOff) {
  const std::string text = results_text(results_of({row("tuned", "device", 8, 1e-5)}));
  for (std::size_t size = 1; size + 1 < text.size(); size += 7) {
    ASSERT_THAT(refusal(text.substr(0, size)), HasSubstr("results.json: the file is cut off"))
        << size;
  }
}

TEST(ResultsFile, SaysWhatElseIsWrong) {
  const std::string text = results_text(results_of({row("tuned", "device", 8, 1e-5)}));
  const std::pair<std::string, std::string> cases[] = {
      {"", "is empty"},
      {"x,y,z\n1,2,3\n", "not a warpgauge results file"},
      {"\xFF\xFE{", "not valid JSON in UTF-8"},
      {"[" + text + "]", "it is no JSON object"},
      {R"({"context": {}, "benchmarks": []})", "not a warpgauge results file"},
      {"{\"a\":" + std::string(100000, '['), "nested too deeply"},
      {"{\n\n?" + text, "line 3"},
      {replaced(text, "\"failures\": []", "\"failures\": [7]"), "failures[0]: expected an object"},
      {text + text, "is not valid JSON"},
      {replaced(text, "format\": 1", "format\": 2"), "format 2 is newer"},
      {replaced(text, "\"items\":8", "\"items\":\"8\""),
       "benchmarks[0]: \"items\" holds the wrong type"},
      {replaced(text, "\"items\":8", "\"items\":1e999"), "out of range"},
      {replaced(text, "\"items\":8", "\"machine\":1"), "there is no machine 1"},
      {replaced(text, "\"variant\"", "\"other\""), "has no \"variant\""},
      {replaced(text, "\"samples_seconds\":[", "\"samples_seconds\":[-"), "a sample is negative"},
      {replaced(text, "\"median_seconds\":1", "\"median_seconds\":2"), "is not the median"}};
  for (const auto& [contents, message] : cases) EXPECT_THAT(refusal(contents), HasSubstr(message));
  const fixtures::ScratchFolder empty;
  EXPECT_THROW(read_results(empty.path), UsageError);
}

}  // namespace
}  // namespace warpgauge::reports
