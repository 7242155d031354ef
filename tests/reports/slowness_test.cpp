// The sentence on why a variant is slow, and the run's one screen.

#include <sstream>

#include <gmock/gmock.h>

#include "fixtures.hpp"
#include "warpgauge/core/error.hpp"
#include "warpgauge/reports/json.hpp"

namespace warpgauge::reports {
namespace {

using namespace core;

using testing::HasSubstr;
using testing::Not;

/// Its limit is 6 us, and nothing is wrong with its one kernel.
Row slow_row(double seconds = 100e-6) {
  Row row = fixtures::row("mine", "device", 1000000, seconds);
  row.launch = "graph";
  row.sm_clock_hertz = 2e9;
  row.kernels = {{.name = "space::scale<other::Type>",
                  .seconds = seconds,
                  .grid = {4096, 1, 1},
                  .block = {256, 1, 1},
                  .registers = 32,
                  .occupancy = 1,
                  .waves = 3.9}};
  return row;
}

Results run_of(std::vector<Row> rows) {
  Machine machine = fixtures::gpu_machine();
  machine.multiprocessors = 132;
  return fixtures::results_of(std::move(rows), machine);
}

std::string sentence_after(const std::function<void(Row&, KernelRecord&)>& change) {
  Row row = slow_row();
  change(row, row.kernels[0]);
  return diagnoses_of(run_of({row})).at(0);
}

std::string sentence_for(KernelCounters counters) {
  counters.seconds = 100e-6;
  return sentence_after([&](Row& row, KernelRecord&) { row.counters = {counters}; });
}

TEST(Slowness, HasASentenceForEachCause) {
  EXPECT_EQ(sentence_after([](Row&, KernelRecord& kernel) { kernel.grid = {7, 2, 1}; }),
            "Its 14 blocks leave 118 of 132 SMs idle.");
  EXPECT_THAT(sentence_after([](Row&, KernelRecord& kernel) { kernel.local_bytes = 400; }),
              HasSubstr("400 bytes in local memory"));
  EXPECT_THAT(sentence_after([](Row&, KernelRecord& kernel) { kernel.launches = 50; }),
              HasSubstr("50 launches that average only 2.00 us"));
  EXPECT_EQ(sentence_after([](Row&, KernelRecord& kernel) {
              kernel.occupancy = 0.125;
              kernel.occupancy_bound_by = "shared memory";
            }),
            "Its occupancy is only 12%, which its shared memory limits.");
  EXPECT_THAT(sentence_after([](Row& row, KernelRecord& kernel) {
                row.waits_for_gpu = true;
                kernel.seconds = 40e-6;
              }),
              HasSubstr("waits for the host for 60.0 us of its 100 us"));
  EXPECT_THAT(sentence_for({.kernel = "k", .loads = {1 << 17, 1 << 22, 4}}),
              HasSubstr("loads are not coalesced: they use 4 of each 32 bytes"));
  EXPECT_THAT(sentence_for({.kernel = "k", .stores = {1 << 17, 1 << 22, 8}}),
              HasSubstr("stores are not coalesced"));
  EXPECT_THAT(
      sentence_for({.kernel = "k", .bank_conflicts = 31 << 19, .shared_wavefronts = 32 << 19}),
      HasSubstr("take 32 times as many passes"));
}

TEST(Slowness, HasNoneWhereTheFiguresDoNotTell) {
  EXPECT_EQ(sentence_after([](Row&, KernelRecord&) {}), "");
  EXPECT_EQ(sentence_after([](Row& row, KernelRecord&) { row.kernels.clear(); }), "");
  EXPECT_EQ(sentence_after([](Row&, KernelRecord& kernel) { kernel.local_bytes = 48; }), "");
  EXPECT_EQ(sentence_after([](Row& row, KernelRecord&) { row.waits_for_gpu = true; }), "");
  EXPECT_EQ(sentence_after([](Row&, KernelRecord& kernel) {
              kernel.occupancy = 0.25;
              kernel.occupancy_bound_by = "registers";
            }),
            "");
  // These are a broadcast, and faults in work that takes little of the time.
  EXPECT_EQ(sentence_for({.kernel = "k", .loads = {1 << 22, 1 << 22, 4}}), "");
  EXPECT_EQ(sentence_for({.kernel = "k", .loads = {100, 3200, 4}}), "");
  EXPECT_EQ(sentence_for({.kernel = "k", .bank_conflicts = 3100, .shared_wavefronts = 3200}), "");
}

TEST(Slowness, IsOnlyOfAVariantThatIsFarFromItsLimitOrARival) {
  const auto has_one = [](double seconds, double limit, double rivals) {
    Row row = slow_row(seconds);
    row.kernels[0].grid = {14, 1, 1};
    row.limit_seconds = limit;
    return !diagnoses_of(run_of({row, fixtures::row("rival", "device", 1000000, rivals)}))[0]
                .empty();
  };
  EXPECT_TRUE(has_one(100e-6, 50e-6, 1));
  EXPECT_TRUE(has_one(100e-6, 0, 70e-6));
  EXPECT_FALSE(has_one(100e-6, 0, 90e-6));
  EXPECT_FALSE(has_one(100e-6, 91e-6, 70e-6));
  EXPECT_FALSE(has_one(2e-6, 0.01e-6, 1e-6));
}

TEST(Slowness, NamesTheKernelAmongSeveralAndReachesEveryDocument) {
  Row row = slow_row();
  row.kernels[0].grid = {1, 1, 1};
  row.kernels.push_back({.name = fixtures::hostile, .seconds = 1e-6, .block = {1, 1, 1}});
  const Results results = run_of({row});
  const std::string sentence = "In scale, its 1 block leaves 131 of 132 SMs idle.";
  EXPECT_THAT(fixtures::tables(results), HasSubstr(sentence));
  const fixtures::ScratchFolder folder;
  write_reports({&results, 1}, folder.path, {});
  for (const char* name : {"report.md", "report.html", "results.csv"}) {
    const std::string text = fixtures::contents_of(folder.path / name);
    EXPECT_THAT(text, testing::AllOf(HasSubstr(sentence), Not(HasSubstr("<script>window"))))
        << name;
  }
  const std::string stored = results_text(results);
  EXPECT_THAT(stored, HasSubstr(sentence));
  std::istringstream file(stored);
  EXPECT_EQ(results_text(parse_results(file)), stored);
}

TEST(Slowness, AnImpossibleGridIsRefused) {
  const std::string stored = results_text(run_of({slow_row()}));
  for (const char* grid : {"[4096,1]", "[4096,-1,1]", "[4096,1,1e15]", "4096"}) {
    std::istringstream file(std::string(stored).replace(stored.find("[4096,1,1]"), 10, grid));
    EXPECT_THROW(parse_results(file), UsageError) << grid;
  }
}

TEST(Overview, PutsSeveralWorkloadsOnOneScreen) {
  const Results results = fixtures::gpu_run(7);
  const std::string screen = render_run(results, {});
  EXPECT_LE(std::ranges::count(screen, '\n'), 24) << screen;
  EXPECT_THAT(screen,
              testing::ContainsRegex("compact +n=2\\^26 +device +tuned .*% .* pinned-pipe"));
  EXPECT_THAT(render_run(results, {.verbose = true}),
              testing::StartsWith(render_tables(results, {.verbose = true}).substr(0, 5000)));
  const Results one = fixtures::gpu_run(1);
  EXPECT_EQ(render_run(one, {}), render_tables(one, {}));
}

TEST(Overview, KeepsEveryFailure) {
  Results results = fixtures::gpu_run(2);
  results.failures = {{{"broken", "mine", "device"}, "wrong", "3 elements are wrong"}};
  EXPECT_THAT(render_run(results, {}), testing::AllOf(testing::ContainsRegex("broken +none"),
                                                      HasSubstr("3 elements are wrong")));
}

}  // namespace
}  // namespace warpgauge::reports
