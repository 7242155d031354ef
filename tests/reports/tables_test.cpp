// What the tables show of a row, and how they explain its flags.

#include <sstream>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "fixtures.hpp"
#include "warpgauge/core/error.hpp"
#include "warpgauge/reports/render.hpp"

namespace warpgauge::reports {
namespace {

using namespace core;

using fixtures::markdown;
using fixtures::results_of;
using fixtures::row;
using fixtures::tables;
using testing::HasSubstr;
using testing::Not;

TEST(Tables, ARowHasItsRateShareOfTheLimitAndSpeedUp) {
  const Results results =
      results_of({row("tuned", "device", 1000000, 12e-6), row("thrust", "device", 1000000, 30e-6),
                  row("cub", "device", 1000000, 18e-6), row("thrust", "cpu", 1000000, 1)});
  EXPECT_THAT(tables(results),
              HasSubstr("tuned device 12.0 us 0.4% 1500 50% 2.50x 0.4% best ok\n"));
  EXPECT_THAT(tables(results, {"cub"}), HasSubstr("50% 1.50x 0.4% best ok\n"));
}

TEST(Tables, WithoutThrustTheFirstVariantIsTheBaseline) {
  const Results results = results_of({row("old", "device", 8, 4), row("new", "device", 8, 1)});
  EXPECT_THAT(tables(results), HasSubstr("4.00x"));
  EXPECT_NO_THROW(check_baseline({&results, 1}, {"new"}));
  EXPECT_THROW(check_baseline({&results, 1}, {"nwe"}), UsageError);
}

TEST(Tables, ACaseThatFailedOnceHasNoTime) {
  Results results = results_of({row("tuned", "device", 8, 5e-6)});
  results.failures = {{results.rows[0].id, "wrong", "x[3] is 1, not 2", "warpgauge run compact"}};
  const std::string text = tables(results);
  EXPECT_THAT(text, HasSubstr("tuned device WRONG\n"));
  EXPECT_THAT(text, HasSubstr("x[3] is 1, not 2\n reproduce: warpgauge run compact\n"));
  EXPECT_THAT(text + markdown({results}), Not(HasSubstr("5.00 us")));
}

TEST(Tables, HostPathsShowPhasesAndOneOffCostsApart) {
  Row host = row("tuned", "pinned", 8, 10);
  host.phases = {6, 1, 2, 1};
  host.one_off = {0.3, 0.2, 0.1};
  EXPECT_THAT(tables(results_of({host})), Not(HasSubstr("300 ms")));
  EXPECT_THAT(markdown({results_of({host})}), HasSubstr("| 300 ms | 200 ms | 100 ms |"));
  const std::string text = tables(results_of({host}), {.verbose = true});
  EXPECT_THAT(text, HasSubstr("tuned pinned 6.00 s 1.00 s 2.00 s 1.00 s 80%\n"));
  EXPECT_THAT(text, HasSubstr("tuned pinned 300 ms 200 ms 100 ms\n"));
}

TEST(Tables, TheComparisonComesFirstAndLinesFitATerminal) {
  EXPECT_THAT(tables(fixtures::cpu_run()),
              testing::StartsWith("compact: On cpu at n=2^26, thrust is 3.00x"));
  EXPECT_THAT(tables(fixtures::cpu_run()), HasSubstr("Note: No GPU was found"));
  std::istringstream text(render_tables(fixtures::gpu_run(1), {}));
  for (std::string line; std::getline(text, line);) ASSERT_LE(line.size(), 120) << line;
}

TEST(Tables, NameTheBestSettingWithFlagsFlopsAndCounters) {
  const std::string text = tables(fixtures::troubled_run());
  EXPECT_THAT(text, HasSubstr("tuned device block=256 46.0 us 2 1.89x"));
  EXPECT_THAT(text, HasSubstr("46.0 us 0.4% 411 45.6 14% 2.72x 0.4% best ok, throttled"));
  EXPECT_THAT(text, HasSubstr("40.0 us 1000 50% 40 12\n"));
}

TEST(Tables, ScratchMemoryIsVerbose) {
  Row hungry = row("tuned", "device", 8, 1);
  hungry.scratch_bytes = 1536;
  EXPECT_THAT(tables(results_of({hungry})), Not(HasSubstr("1.50 KiB")));
  EXPECT_THAT(tables(results_of({hungry}), {.verbose = true}), HasSubstr("1.50 KiB"));
}

TEST(Tables, CallATieATie) {
  const std::string text =
      tables(results_of({row("thrust", "device", 8, 1.03, 0.1), row("tuned", "device", 8, 1, 0.1),
                         row("naive", "device", 8, 2, 0.1)}));
  EXPECT_THAT(text, HasSubstr("baseline tie ok\n"));
  EXPECT_THAT(text, HasSubstr(" tie 11% tie ok\n"));
  EXPECT_THAT(text, HasSubstr(" 0.515x 11% ok\n"));
  EXPECT_THAT(text, Not(HasSubstr("1.03x")));
}

TEST(Tables, OneSampleClaimsNoInterval) {
  Results results = results_of({row("thrust", "device", 8, 2, 0), row("tuned", "device", 8, 1, 0)});
  results.rows[1].samples_seconds.resize(1);
  EXPECT_THAT(tables(results), HasSubstr("2.00x as fast as thrust (one sample)"));
  EXPECT_THAT(tables(results), HasSubstr("2.00x best ok\n"));
}

TEST(Tables, SayWhatBindsWhatCheckedAndWhatSetupCost) {
  const std::string text = tables(fixtures::gemm_run(), {.verbose = true});
  EXPECT_THAT(text, HasSubstr(" 90% f32 "));
  EXPECT_THAT(text, HasSubstr(" 74% tf32 "));
  EXPECT_THAT(text, HasSubstr("tiled tile=64 device cublas 0.000250 12%\n"));
  EXPECT_THAT(text, HasSubstr("path setup\n n=4096 type=f32\n cublas device 125 ms\n"));
  EXPECT_THAT(markdown({fixtures::gemm_run()}), HasSubstr("| Tensor cores, TF32 | 400 TFLOP/s |"));
}

TEST(Tables, ShowTheBestFewSettingsAndSummariseTheSkippedOnes) {
  Results results = fixtures::gemm_run();
  results.failures = {{results.rows[0].id, "wrong", ""}};
  const std::string text = tables(results);
  EXPECT_THAT(text, HasSubstr("tiled tile=16 device"));
  EXPECT_THAT(text, Not(HasSubstr("tiled tile=8 device")));
  EXPECT_THAT(text, HasSubstr("tiled tile=4 device WRONG"));
  EXPECT_THAT(text, HasSubstr("best 3 settings are shown"));
  EXPECT_THAT(text, HasSubstr("Skipped\n 6 cases of gemm (tiled) on device with tile=128 and "
                              "tile=256: for the first, cannot launch 16384 threads\n\n"));
  EXPECT_THAT(render_csv({&results, 1}, {}), HasSubstr("/tile:8,"));
}

TEST(Tables, AMissingDramCounterIsADash) {
  Row profiled = row("tuned", "device", 8, 1);
  profiled.counters = {{"k", 4e-5, 0, 0.5, 40, 12, false}};
  EXPECT_THAT(tables(results_of({profiled})), HasSubstr("40.0 us - 50% 40 12\n"));
}

TEST(Flags, EveryDocumentNamesTheRemedy) {
  const std::pair<std::string, std::string> remedies[] = {
      {"mostly-events", "use --launch auto"}, {"writes-in-cache", "--launch auto"},
      {"wrong-in-graph", "verify says why"},  {"host-bound", "partly the host"},
      {"not-native", "build again"},          {"in-place-repeated", "--launch single"},
      {"throttled", "let the card cool"},     {"past-ceiling", "check that the variant"},
      {"profiled", "run again without"},      {"from-the-future", "version that set it"}};
  for (const auto& [flag, remedy] : remedies) {
    Results results = results_of({row("tuned", "device", 8, 1), row("tuned", "device", 16, 1)});
    results.rows[0].flags = {flag};
    const fixtures::ScratchFolder folder;
    write_reports({&results, 1}, folder.path, {});
    std::string terminal = tables(results);
    for (std::size_t at; (at = terminal.find("\n ")) != std::string::npos;) terminal.erase(at, 1);
    EXPECT_THAT(terminal, testing::ContainsRegex(fmt::format("{}: .*{}", flag, remedy)));
    for (const char* name : {"report.md", "report.html", "results.csv"}) {
      const std::string text = fixtures::contents_of(folder.path / name);
      EXPECT_THAT(text.substr(text.find(flag + ": "), 200), HasSubstr(remedy)) << name;
    }
  }
}

TEST(Flags, AFlatteredShareIsMarkedWhereverItStands) {
  const Row honest = row("tuned", "device", 1000000, 12e-6);
  EXPECT_THAT(tables(results_of({honest})) + markdown({results_of({honest})}),
              Not(HasSubstr("flatter")));
  Row flagged = honest;
  flagged.flags = {"writes-in-cache"};
  Row warm = honest;
  warm.id.cache = "warm";
  for (const Row& flattered : {flagged, warm, row("tuned", "cpu", 1000000, 4e-6)}) {
    const Results results = results_of({flattered});
    EXPECT_THAT(tables(results), HasSubstr("50%*"));
    EXPECT_THAT(tables(results), HasSubstr("* The limit assumes"));
    EXPECT_THAT(markdown({results}), HasSubstr("50% of the limit, which a cache may flatter"));
    EXPECT_THAT(markdown({results}), Not(testing::ContainsRegex("of the limit[.)]")));
  }
  const std::string reading_alone = tables(results_of({row("tuned", "device", 1000000, 5.6e-6)}));
  EXPECT_THAT(reading_alone, HasSubstr(" 107% ok\n A share can pass 100%"));
  warm.bound_by = "f32";
  EXPECT_THAT(tables(results_of({warm})), Not(HasSubstr("*")));
}

}  // namespace
}  // namespace warpgauge::reports
