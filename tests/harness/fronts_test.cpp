// The library's calls, Google Benchmark and GoogleTest, in a process that is the user's.

#include <algorithm>
#include <sstream>

#include <benchmark/benchmark.h>
#include <gmock/gmock.h>
#include <gtest/gtest-spi.h>
#include <nlohmann/json.hpp>

#include "support/harness.hpp"
#include "warpgauge/bench/catalogue.hpp"
#include "warpgauge/bench/registry.hpp"
#include "warpgauge/bench/workload.hpp"
#include "warpgauge/benchmark.hpp"
#include "warpgauge/gtest.hpp"
#include "warpgauge/kernels/cuda.hpp"

namespace warpgauge {
namespace {

using testing::HasSubstr;

struct Copy {
  struct Params {
    std::int64_t n = 1000;
  };
  template <class Space>
  struct Io {
    View<const int, Space> x;
    View<int, Space> y;
  };
  static void buffers(auto& io, const Params& params, auto&& declare) {
    declare("x", io.x, per_item(params.n));
    declare("y", io.y, per_item(params.n));
  }
  static void generate(const Io<Host>& io, const Params& /*params*/, Random& random) {
    random.uniform(io.x, 1, 1000);
  }
  static void reference(const Io<Host>& io, const Params& /*params*/) {
    std::ranges::copy(io.x, io.y.begin());
  }
  static Verification verification() { return {.tiles = {16}, .largest = 100}; }
};

void right(Copy::Io<Host> io, const Copy::Params& params, Context<Host>& /*context*/) {
  Copy::reference(io, params);
}

void wrong_from_10(Copy::Io<Host> io, const Copy::Params& params, Context<Host>& /*context*/) {
  Copy::reference(io, params);
  if (io.y.size() >= 10) io.y[9] = -1;
}

int calls_until_wrong = 0;

void wrong_later(Copy::Io<Host> io, const Copy::Params& params, Context<Host>& /*context*/) {
  Copy::reference(io, params);
  if (--calls_until_wrong < 0) io.y[0] = -1;
}

void on_gpu(Copy::Io<Device> io, const Copy::Params& /*params*/, Context<Device>& context) {
  check(
      cudaMemcpyAsync(io.y.data(), io.x.data(), io.x.bytes(), cudaMemcpyDefault, context.stream()),
      "copying");
}

class Fronts : public testing::Test {
 protected:
  Fronts() {
    add_workload<Copy>(registry, "copy")
        .variant("right", right)
        .variant("wrong", wrong_from_10)
        .variant("wrong-later", wrong_later)
        .variant("gpu-only", on_gpu);
  }
  ~Fronts() override { benchmark::ClearRegisteredBenchmarks(); }

  static bench::Selection on_cpu(std::vector<std::string> variants) {
    return {.workloads = {"copy"}, .variants = std::move(variants), .paths = {"cpu"}};
  }

  /// The rows that Google Benchmark's own JSON reporter prints.
  static nlohmann::json run_benchmarks(std::vector<std::string> flags) {
    flags.insert(flags.begin(), {"program", "--benchmark_min_time=0.001", "--benchmark_filter=.",
                                 "--benchmark_repetitions=1"});
    static std::vector<std::string> kept;  // The library keeps a pointer to the first.
    kept = flags;
    std::vector<char*> arguments;
    arguments.reserve(kept.size());
    for (std::string& flag : kept) arguments.push_back(flag.data());
    int count = static_cast<int>(arguments.size());
    benchmark::Initialize(&count, arguments.data());
    std::ostringstream text;
    benchmark::JSONReporter reporter;
    reporter.SetOutputStream(&text);
    benchmark::RunSpecifiedBenchmarks(&reporter);
    return nlohmann::json::parse(text.str())["benchmarks"];
  }

  static void register_own_benchmark(int& runs) {
    benchmark::RegisterBenchmark("own", [&runs](benchmark::State& state) {
      ++runs;
      while (state.KeepRunning()) {
      }
    });
  }

  Registry registry;
  RunOptions options{.registry = &registry};
};

TEST_F(Fronts, RunReturnsRowsAndFailures) {
  options.fixed_samples = 5;
  const core::Results results = run(on_cpu({"right", "wrong"}), options);
  ASSERT_EQ(results.rows.size(), 1U);
  EXPECT_EQ(results.rows[0].samples_seconds.size(), 5U);
  EXPECT_THAT(results.failures.at(0).message, HasSubstr("first at [9]: got -1"));
}

TEST_F(Fronts, ResumeRunsOnlyWhatIsMissing) {
  core::Results partial = run(on_cpu({"right", "reference"}), options);
  partial.rows.pop_back();
  const core::Results whole = resume(partial, on_cpu({"right", "reference"}), options);
  ASSERT_EQ(whole.rows.size(), 2U);
  EXPECT_EQ(whole.rows[0].samples_seconds, partial.rows[0].samples_seconds);
  EXPECT_THROW(resume(partial, on_cpu({"right"}), options), UsageError);
}

TEST_F(Fronts, RunLeavesTheCallersBenchmarksAlone) {
  int runs = 0;
  register_own_benchmark(runs);
  run(on_cpu({"right"}), options);
  EXPECT_EQ(runs, 0);
  EXPECT_EQ(run_benchmarks({}).at(0)["name"], "own");
}

TEST_F(Fronts, CasesAreBenchmarksBesideTheUsersAndAWrongOneIsAnErrorRow) {
  int runs = 0;
  register_own_benchmark(runs);
  register_benchmarks(on_cpu({"right", "wrong"}), options);
  const nlohmann::json rows = run_benchmarks({});
  ASSERT_EQ(rows.size(), 3U);
  EXPECT_EQ(rows[0]["name"], "own");
  EXPECT_EQ(rows[1]["name"], "copy/right/cpu/n:1000/manual_time");
  const double microseconds = rows[1]["real_time"];
  EXPECT_GE(rows[1]["iterations"].get<double>() * microseconds, 999);  // the minimum time
  EXPECT_NEAR(rows[1]["bytes_per_second"].get<double>() * microseconds, 8000e6, 1e3);
  EXPECT_GT(rows[1]["limit_share"], 0);
  EXPECT_THAT(rows[2]["error_message"].get<std::string>(), HasSubstr("first at [9]: got -1"));
}

TEST_F(Fronts, FiltersRepetitionsAndInterleavingAreGoogleBenchmarks) {
  bench::Selection selection = on_cpu({"right", "wrong", "reference"});
  selection.params = {{"n", {"100", "200"}}};
  register_benchmarks(selection, options);
  const nlohmann::json rows =
      run_benchmarks({"--benchmark_filter=right|reference", "--benchmark_repetitions=3",
                      "--benchmark_enable_random_interleaving=true"});
  const auto is_repetition = [](const auto& row) { return row["run_type"] == "iteration"; };
  EXPECT_EQ(std::ranges::count_if(rows, is_repetition), 2 * 2 * 3);
  EXPECT_THAT(rows.dump(), testing::AllOf(HasSubstr("_median"), Not(HasSubstr("error_message"))));
  run_benchmarks({"--benchmark_enable_random_interleaving=false"});
}

TEST_F(Fronts, AFailureInALateRepetitionIsAnErrorRowToo) {
  register_benchmarks(on_cpu({"wrong-later"}), options);
  calls_until_wrong = 30;
  const nlohmann::json rows =
      run_benchmarks({"--benchmark_min_time=1e-9", "--benchmark_repetitions=40"});
  EXPECT_FALSE(rows.at(0).contains("error_message"));
  EXPECT_THAT(rows.at(39)["error_message"].get<std::string>(), HasSubstr("got -1"));
}

TEST_F(Fronts, OneAssertionVerifiesAVariantAndShowsTheShrunkDiagnosis) {
  EXPECT_TRUE(verifies(on_cpu({"right"}), options));
  const testing::AssertionResult result = verifies(on_cpu({"wrong"}), options);
  EXPECT_FALSE(result);
  EXPECT_THAT(result.message(), testing::AllOf(HasSubstr("/n:10/"), HasSubstr("got -1")));
}

TEST_F(Fronts, ThatAssertionSkipsTheTestWithNoGpu) {
  options.settings.device = 4096;
  testing::TestPartResultArray parts;
  {
    const testing::ScopedFakeTestPartResultReporter reporter(&parts);
    EXPECT_TRUE(verifies({.workloads = {"copy"}, .variants = {"gpu-only"}}, options));
  }
  ASSERT_EQ(parts.size(), 1);
  EXPECT_TRUE(parts.GetTestPartResult(0).skipped());
}

TEST(Additions, AreWhatARegistryHoldsBeyondTheBuiltins) {
  Registry registry;
  bench::add_builtins(registry);
  EXPECT_THAT(bench::additions_to_builtins(registry).workloads, testing::IsEmpty());

  const WorkloadEntry& ring = registry.workload("ring");
  registry.workload_of(ring.key, "mine")
      .add({.name = "mine", .on_device = ring.variant("tuned").on_device});
  add_workload<Copy>(registry, "copy").variant("tuned", on_gpu).variant("right", right);
  const bench::Additions added = bench::additions_to_builtins(registry);
  EXPECT_THAT(added.new_workloads, testing::ElementsAre("copy"));
  EXPECT_THAT(added.workloads, testing::ElementsAre("ring", "copy"));
  EXPECT_THAT(added.variants, testing::ElementsAre("mine", "tuned", "right"));
  EXPECT_THAT(added.cpu_variants, testing::ElementsAre("right"));
}

struct CopyAgain : Copy {};
struct Unregistered : Copy {};
/// Like a base class, this has an Io and no reference.
struct CopyShape {
  using Params = Copy::Params;
  template <class Space>
  using Io = Copy::Io<Space>;
};

TEST(Registration, AVariantJoinsTheWorkloadOfItsOwnTypeAndNoOther) {
  Registry registry;
  const auto joined = [&]<class W>(W) {
    try {
      return registry.workload_of(detail::Registered<W>::key(), "mine").name;
    } catch (const UsageError& error) {
      return std::string(error.what());
    }
  };
  add_workload<Copy>(registry, "copy");
  EXPECT_EQ(joined(CopyShape{}), "copy");
  add_workload<CopyAgain>(registry, "again");
  EXPECT_EQ(joined(Copy{}), "copy");
  EXPECT_EQ(joined(CopyAgain{}), "again");
  EXPECT_THAT(joined(Unregistered{}), HasSubstr("belongs to no workload"));
  EXPECT_THAT(joined(CopyShape{}), HasSubstr("could belong to 'copy' or 'again'"));
}

}  // namespace
}  // namespace warpgauge
