// What sizes and variants declare that they need.

#include <atomic>
#include <set>
#include <thread>

#include "authoring/support.hpp"

namespace warpgauge::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;
using Preconditions = Authoring;

struct Negate {
  using Params = ItemCount;
  template <class Space>
  struct Io {
    View<const float, Space> x;
    View<float, Space> y;
  };
  static void reference(const Io<Host>& io, const Params& /*params*/) {
    std::ranges::transform(io.x, io.y.begin(), std::negate{});
  }
  static Verification verification() { return {.tiles = {32}, .largest = 2000}; }
};

struct NegateTiles : Negate {
  static void parameters(Params& params, Parameters& declare) {
    declare.size("n", params.n, "").multiple_of(128).at_least(1);
  }
};

void negate(Negate::Io<Host> io, const ItemCount& params, Context<Host>& /*context*/) {
  Negate::reference(io, params);
}

/// It leaves a partial tile unwritten, and objects to empty or misaligned views.
template <bool NeedsAlignment = false>
void in_whole_tiles(Negate::Io<Host> io, const ItemCount& params, Context<Host>& /*context*/) {
  if (io.x.empty()) throw std::runtime_error("an empty grid");
  if (NeedsAlignment && reinterpret_cast<std::uintptr_t>(io.x.data()) % 16 != 0) {
    throw std::runtime_error("a misaligned address");
  }
  const std::int64_t whole = io.x.size() / 128 * 128;
  Negate::reference({io.x.subview(0, whole), io.y.subview(0, whole)}, params);
}

std::set<std::int64_t> sizes_passed(const core::Results& results, const std::string& variant) {
  std::set<std::int64_t> sizes;
  for (const core::Row& row : results.rows) {
    if (row.id.variant == variant) sizes.insert(row.items);
  }
  return sizes;
}

bool has_chunks(const core::Results& results) {
  return std::ranges::any_of(results.rows, [](const core::Row& row) { return row.chunks > 1; });
}

TEST_F(Preconditions, OnASizeRoundSweepsAndChunks) {
  add_workload<NegateTiles>(registry, "mine").variant("tiled", in_whole_tiles<>);
  const core::Results results = verify(on_cpu("tiled"), options());
  EXPECT_THAT(results.failures, IsEmpty());
  EXPECT_THAT(results.skipped, IsEmpty());
  EXPECT_EQ(sizes_passed(results, "tiled").size(), 16);
  EXPECT_TRUE(has_chunks(results));
  EXPECT_THAT(refusal(on_cpu("tiled", "n=100")),
              HasSubstr("n must be a multiple of 128 and at least 1, not 100"));
}

TEST_F(Preconditions, OnAVariantCostItsRivalsNoCase) {
  add_workload<Negate>(registry, "mine")
      .variant("any", negate)
      .variant("tiled", in_whole_tiles<true>,
               {.multiple_of = 128, .at_least = 1, .aligned_to = 16});
  const core::Results results = verify({.workloads = {"mine"}, .paths = {"cpu"}}, options());
  EXPECT_THAT(results.failures, IsEmpty());
  EXPECT_THAT(results.skipped, IsEmpty());
  EXPECT_EQ(sizes_passed(results, "tiled").size(), 16);
  EXPECT_THAT(sizes_passed(results, "any"), testing::IsSupersetOf({0, 1, 33}));
  EXPECT_EQ(run(on_cpu("tiled", "n=100"), options()).skipped.at(0).reason,
            "it needs n to be a multiple of 128 and at least 1");
  bench::Selection misaligned = on_cpu("tiled", "n=128");
  misaligned.offset = 1;
  EXPECT_THAT(run(misaligned, options()).skipped.at(0).reason, HasSubstr("aligned to 16 bytes"));
}

TEST_F(Preconditions, RivalsAreTimedOnASizeThatSuitsThemAll) {
  add_workload<Product<float>>(registry, "mine")
      .variant("by-3",
               +[](Product<float>::Io<Host>, const Product<float>::Params&, Context<Host>&) {},
               {.multiple_of = 3, .sizes = {"m"}})
      .variant("by-5",
               +[](Product<float>::Io<Host>, const Product<float>::Params&, Context<Host>&) {},
               {.multiple_of = 5, .sizes = {"m", "n"}});
  const bench::Plan plan = plan_run({.workloads = {"mine"}, .paths = {"cpu"}}, options());
  ASSERT_EQ(plan.size(), 1);
  EXPECT_EQ(plan[0].cases.at(0).id.name(), "mine/by-3/cpu/m:15/n:10/k:64");
}

TEST_F(Preconditions, TheShrinkerKeepsToThem) {
  const auto wrong_from_300 = [](Negate::Io<Host> io, const ItemCount& params,
                                 Context<Host>& context) {
    in_whole_tiles(io, params, context);
    if (params.n > 300) io.y[0] = 7;
  };
  add_workload<Negate>(registry, "mine")
      .variant("tiled", +wrong_from_300, {.multiple_of = 128, .at_least = 1});
  const core::Results results = verify(on_cpu("tiled", "n=2^14"), options());
  EXPECT_THAT(results.failures.at(0).id.name(), HasSubstr("/n:384/"));
}

TEST_F(Preconditions, AFailureOnEmptyInputSaysSoAndHidesNothing) {
  const auto needs_items = [](Negate::Io<Host> io, const ItemCount& params,
                              Context<Host>& context) {
    if (io.x.empty()) throw std::runtime_error("an empty grid");
    negate(io, params, context);
    if (params.n > 1000) io.y[0] = 7;
  };
  add_workload<Negate>(registry, "mine").variant("mine", +needs_items);
  const core::Results results = verify(on_cpu("mine"), options());
  ASSERT_EQ(results.failures.size(), 2);
  EXPECT_EQ(results.failures[0].cause, "empty-input");
  EXPECT_THAT(results.failures[0].message,
              AllOf(HasSubstr(".at_least = 1"), HasSubstr("an empty grid")));
  EXPECT_THAT(results.failures[1].id.name(), HasSubstr("/n:1001/"));
}

/// It waits a little for a second call, so that an overlap is all but sure to be seen.
void alone_or_wrong(Negate::Io<Host> io, const ItemCount& params, Context<Host>& context) {
  static std::atomic<int> running = 0;
  ++running;
  std::this_thread::sleep_for(std::chrono::milliseconds(2));
  negate(io, params, context);
  if (running-- > 1) io.y[0] = 7;
}

TEST_F(Preconditions, AFailureUnderConcurrentCallsSaysSoAndHidesNothing) {
  add_workload<Negate>(registry, "mine")
      .variant("silent", alone_or_wrong)
      .variant("declared", alone_or_wrong, {.one_call_at_a_time = true});
  bench::Selection selection = on_cpu("declared", "n=64");
  selection.chunk_items = 8;
  EXPECT_EQ(failure(selection), "");
  selection.variants = {"silent"};
  const core::Results results = verify(selection, options());
  ASSERT_EQ(results.failures.size(), 1);
  EXPECT_EQ(results.failures[0].cause, "concurrent-calls");
  EXPECT_THAT(results.failures[0].message, HasSubstr(".one_call_at_a_time = true"));
  EXPECT_EQ(results.rows.size(), 2);
}

TEST_F(Preconditions, RunLeavesOutWhatIsKnownToBeWrong) {
  add_workload<Negate>(registry, "mine").variant("wrong", negate).variant("limited", negate);
  RunOptions knowing = options();
  knowing.known_failures = {
      {.id = {"mine", "wrong", "cpu"}, .status = "wrong", .cause = "race"},
      {.id = {"mine", "limited", "cpu"}, .status = "wrong", .cause = "empty-input"}};
  bench::Selection selection = on_cpu("wrong", "n=8");
  selection.variants.emplace_back("limited");
  const core::Results results = run(selection, knowing);
  ASSERT_EQ(results.rows.size(), 1);
  EXPECT_EQ(results.rows[0].id.variant, "limited");
  EXPECT_EQ(results.failures.size(), 2);
}

TEST_F(Preconditions, ThatMakeNoSenseAreRefused) {
  auto workload = add_workload<Negate>(registry, "mine");
  const auto refused = [&](const VariantOptions& declared, const char* text) {
    EXPECT_THAT([&] { workload.variant("odd", negate, declared); },
                ThrowsMessage<UsageError>(HasSubstr(text)));
  };
  refused({.multiple_of = 0}, "a multiple of 0");
  refused({.multiple_of = 3, .power_of_two = true}, "a power of two and a multiple of 3");
  refused({.multiple_of = 4, .sizes = {"m"}}, "'m'");
  refused({.aligned_to = 24}, "power of two up to 256");
}

TEST(SizeRule, RoundsToTheFirstSizeThatKeepsToIt) {
  Dice dice(1);
  for (int round = 0; round < 1000; ++round) {
    const bool power_of_two = dice.chance(0.3);
    const SizeRule rule{power_of_two ? 1 << dice.below(5) : 1 + dice.below(20), dice.below(50),
                        power_of_two};
    const std::int64_t size = dice.below(200);
    std::int64_t first = size;
    while (first % rule.multiple_of != 0 || first < rule.at_least ||
           (power_of_two && !std::has_single_bit(static_cast<std::uint64_t>(first)))) {
      ++first;
    }
    EXPECT_EQ(rule.rounded_up(size), first) << size << " for " << rule.text();
  }
}

template <bool Derives>
struct Thirds : Negate {
  static constexpr bool derived_tolerance = Derives;
  static void reference(const Io<Host>& io, const Params& /*params*/) {
    for (std::int64_t i = 0; i < io.x.size(); ++i) io.y[i] = io.x[i] / 3;
  }
};

template <int Digits>
void times_a_third(Negate::Io<Host> io, const ItemCount& /*params*/, Context<Host>& /*context*/) {
  const float third = Digits == 4 ? 0.3333F : 1 / 3.0F;
  for (std::int64_t i = 0; i < io.x.size(); ++i) io.y[i] = io.x[i] * third;
}

using FloatReference = Authoring;

TEST_F(FloatReference, GetsADerivedToleranceFromOneLine) {
  add_workload<Thirds<true>>(registry, "mine")
      .variant("right", times_a_third<8>)
      .variant("rough", times_a_third<4>);
  EXPECT_EQ(failure(on_cpu("right")), "");
  EXPECT_THAT(failure(on_cpu("rough", "n=1000")), HasSubstr("wrong"));
}

TEST_F(FloatReference, WithoutThatLineTheDiagnosisNamesIt) {
  add_workload<Thirds<false>>(registry, "mine").variant("right", times_a_third<8>);
  EXPECT_THAT(failure(on_cpu("right", "n=1000")),
              HasSubstr("static constexpr bool derived_tolerance = true;"));
}

}  // namespace
}  // namespace warpgauge::test
