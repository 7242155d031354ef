// The stresses that need no GPU, and the planning of those that do.

#include <algorithm>
#include <cmath>
#include <set>

#include "authoring/support.hpp"
#include "warpgauge/files.hpp"

namespace warpgauge::test {
namespace {

using testing::HasSubstr;
using testing::Not;

/// The logarithm of the sum of exponentials of each row, and the first column with its maximum.
struct Rows {
  struct Params {
    std::int64_t rows = 64;
    std::int64_t columns = 64;
  };
  template <class Space>
  struct Io {
    View<const float, Space> x;
    View<float, Space> y;
    View<int, Space> best;
  };

  static void parameters(Params& params, Parameters& declare) {
    declare.size("rows", params.rows, "");
    declare.size("columns", params.columns, "").between(1, 1 << 18);
  }
  static std::int64_t items(const Params& params) { return params.rows; }
  static void buffers(auto& io, const Params& params, auto&& declare) {
    declare("x", io.x, per_item(params.rows, params.columns));
    declare("y", io.y, per_item(params.rows));
    declare("best", io.best, per_item(params.rows));
  }
  static void reference(const Io<Host>& io, const Params& params) {
    for (std::int64_t row = 0; row < io.y.size(); ++row) {
      const auto x = io.x.subview(row * params.columns, params.columns);
      io.best[row] = static_cast<int>(std::ranges::max_element(x) - x.begin());
      const double top = x[io.best[row]];
      double sum = 0;
      for (const float value : x) sum += std::exp(value - top);
      io.y[row] = static_cast<float>(top + std::log(sum));
    }
  }
  static void check(const Io<Host>& got, const Io<Host>& want, const Params&, Checker& checker) {
    checker.near(got.y, want.y, {.absolute = 1e-5, .relative = 1e-5});
    checker.exact(got.best, want.best);
  }
};

void right(Rows::Io<Host> io, const Rows::Params& params, Context<Host>&) {
  Rows::reference(io, params);
}

/// Starts its maximum at zero, which only fails when every value is far below that.
void maximum_from_zero(Rows::Io<Host> io, const Rows::Params& params, Context<Host>&) {
  Rows::reference(io, params);
  for (std::int64_t row = 0; row < io.y.size(); ++row) {
    const auto x = io.x.subview(row * params.columns, params.columns);
    const double top = std::max(0.0F, x[io.best[row]]);
    double sum = 0;
    for (const float value : x) sum += std::exp(value - top);
    io.y[row] = static_cast<float>(top + std::log(sum));
  }
}

void last_of_ties(Rows::Io<Host> io, const Rows::Params& params, Context<Host>&) {
  Rows::reference(io, params);
  for (std::int64_t i = 0; i < io.x.size(); ++i) {
    const std::int64_t row = i / params.columns;
    if (io.x[i] == io.x[row * params.columns + io.best[row]]) {
      io.best[row] = static_cast<int>(i % params.columns);
    }
  }
}

void slightly_off(Rows::Io<Host> io, const Rows::Params& params, Context<Host>&) {
  Rows::reference(io, params);
  for (float& value : io.y) value *= 1.001F;
}

void never_launched(Rows::Io<Device>, const Rows::Params&, Context<Device>&) {}

class Stresses : public Authoring {
 protected:
  static bench::Selection under(const std::string& stress, const std::string& variant,
                                const std::string& params = {}) {
    bench::Selection selection = on_cpu(variant, params);
    selection.stress = {stress};
    return selection;
  }

  std::vector<std::unique_ptr<WorkloadProblem>> planned_problems(const std::string& stress) const {
    std::vector<std::unique_ptr<WorkloadProblem>> problems;
    const bench::Selection selection{.workloads = {"mine"}, .stress = {stress}};
    for (const bench::Job& job : bench::make_plan(registry, {selection, bench::Scope::verify})) {
      problems.push_back(registry.workload("mine").make(job.given, {}));
    }
    return problems;
  }
};

/// Its running maximum starts at the first element, so two of -inf in a row give a NaN.
void streaming(Rows::Io<Host> io, const Rows::Params& params, Context<Host>& /*context*/) {
  Rows::reference(io, params);
  for (std::int64_t row = 0; row < io.y.size(); ++row) {
    double total = io.x[row * params.columns];
    for (const double value : io.x.subview(row * params.columns + 1, params.columns - 1)) {
      total = std::max(total, value) + std::log1p(std::exp(-std::abs(total - value)));
    }
    io.y[row] = static_cast<float>(total);
  }
}

void swallows_nans(Rows::Io<Host> io, const Rows::Params& params, Context<Host>& /*context*/) {
  Rows::reference(io, params);
  for (float& value : io.y) value = std::fmax(value, -1e30F);
}

TEST_F(Stresses, MasksAndNansReachAWorkload) {
  add_workload<Rows>(registry, "mine")
      .variant("streaming", streaming)
      .variant("swallows", swallows_nans);
  EXPECT_EQ(failure(on_cpu("streaming")), "");
  EXPECT_THAT(failure(under("masks", "streaming")), HasSubstr("wrong with runs of -inf"));
  EXPECT_EQ(failure(under("nan", "streaming")), "");
  EXPECT_THAT(failure(under("nan", "swallows")), HasSubstr("of its NaNs went missing"));
}

/// It stands for a kernel that indexes with its input.
void strays_when_large(Rows::Io<Host> io, const Rows::Params& params, Context<Host>& /*context*/) {
  Rows::reference(io, params);
  if (std::abs(io.y[0]) > 100) *io.y.end() = 0;
}

TEST_F(Stresses, AStrayWriteOutsideTheGeneratorsRangeIsListed) {
  add_workload<Rows>(registry, "mine").variant("mine", strays_when_large);
  const core::Results results = verify(under("magnitude", "mine"), options());
  EXPECT_TRUE(results.failures.empty());
  EXPECT_THAT(results.skipped.at(0).reason, HasSubstr("outside the workload's domain"));
}

TEST_F(Stresses, ARightVariantPassesThemAll) {
  add_workload<Rows>(registry, "mine").variant("right", right);
  const core::Results results = verify(under("all", "right"), options());
  EXPECT_TRUE(results.failures.empty());
  for (const core::Skip& skip : results.skipped) {
    EXPECT_THAT(skip.reason,
                testing::AnyOf(HasSubstr("only a derived"), HasSubstr("no finite answer")));
  }
  std::set<std::string> kinds;
  for (const core::Row& row : results.rows) {
    const core::Value* stress = core::find(row.id.conditions, "stress");
    kinds.insert(stress == nullptr ? "none" : core::to_text(*stress));
  }
  EXPECT_THAT(kinds, testing::ElementsAre("magnitude", "masks", "nan", "none", "ties"));
}

TEST_F(Stresses, LargeNegativeInputsFindAMaximumThatStartsAtZero) {
  add_workload<Rows>(registry, "mine").variant("mine", maximum_from_zero);
  const core::Results results = verify(under("magnitude", "mine"), options());
  ASSERT_EQ(results.failures.size(), 1);
  EXPECT_THAT(results.failures[0].message, HasSubstr("a step overflows, underflows or cancels"));
  EXPECT_THAT(results.failures[0].message, HasSubstr("got -inf"));
  EXPECT_THAT(results.failures[0].reproduce, HasSubstr("--stress=magnitude"));
}

TEST_F(Stresses, PlainVerifyFindsTiesAndNamesTheCause) {
  add_workload<Rows>(registry, "mine").variant("mine", last_of_ties);
  EXPECT_THAT(failure(under("ties", "mine")), HasSubstr("it breaks ties in another way"));
  EXPECT_THAT(failure(on_cpu("mine", "columns=5")), HasSubstr("it breaks ties in another way"));
}

TEST_F(Stresses, AFaultThatNeedsNoStressIsNotPutDownToOne) {
  add_workload<Rows>(registry, "mine").variant("mine", slightly_off);
  const std::string message = failure(under("ties", "mine"));
  EXPECT_THAT(message, HasSubstr("precision is lost"));
  EXPECT_THAT(message, Not(HasSubstr("ties")));
  // Far from its own inputs, a workload's tolerance says nothing.
  EXPECT_EQ(failure(under("magnitude", "mine")), "");
}

struct BoundedRows : Rows {
  static Verification verification() {
    return {.domain = {-30, 30}, .exemptions = {{"ties", "the values must differ"}}};
  }
};

TEST_F(Stresses, AWorkloadStatesItsDomainAndItsExemptions) {
  add_workload<BoundedRows>(registry, "mine")
      .variant("zero", maximum_from_zero)
      .variant("last", last_of_ties);
  EXPECT_EQ(failure(under("magnitude", "zero")), "");
  const core::Results results = verify(under("ties", "last"), options());
  EXPECT_TRUE(results.rows.empty());
  EXPECT_TRUE(results.failures.empty());
  EXPECT_EQ(results.skipped.at(0).reason, "the values must differ");
}

struct IndexedRows : Rows {
  static void generate(const Io<Host>& io, const Params&, Random& random) {
    for (float& value : writable(io.x)) {
      value = static_cast<float>(random.dice().below(1 << 24) - (1 << 23)) * 0x1p-23F;
    }
  }
};

TEST_F(Stresses, ReachInputThatNoHardDrawMade) {
  add_workload<IndexedRows>(registry, "mine")
      .variant("right", right)
      .variant("zero", maximum_from_zero)
      .variant("last", last_of_ties);
  EXPECT_THAT(failure(under("ties", "last")), HasSubstr("it breaks ties in another way"));
  EXPECT_THAT(failure(under("magnitude", "zero")), HasSubstr("a step overflows"));
  EXPECT_EQ(failure(under("all", "right", "rows=5 columns=77")), "");
}

TEST_F(Stresses, ReachInputFromAFile) {
  add_workload<Rows>(registry, "mine")
      .variant("zero", maximum_from_zero)
      .variant("last", last_of_ties);
  std::vector<float> x(300);
  Dice dice(1);
  std::ranges::generate(x, [&] { return static_cast<float>(dice.between(-1, 1)); });
  const TemporaryFolder folder;
  formats::write_npy(folder / "x.npy", formats::NpyType::f32, std::vector<std::int64_t>{3, 100},
                     std::as_bytes(std::span(x)));
  const auto on_file = [&](const std::string& stress, const std::string& variant) {
    bench::Selection selection = under(stress, variant);
    selection.input = folder.path();
    return failure(selection);
  };
  EXPECT_THAT(on_file("ties", "last"), HasSubstr("it breaks ties in another way"));
  EXPECT_THAT(on_file("magnitude", "zero"), HasSubstr("a step overflows"));
}

/// Inverts a permutation.
struct Inverse {
  using Params = ItemCount;
  template <class Space>
  struct Io {
    View<const int, Space> order;
    View<int, Space> places;
  };

  static void generate(const Io<Host>& io, const Params& params, Random& random) {
    const auto order = writable(io.order);
    for (int i = 0; i < params.n; ++i) {
      order[i] = i;
      std::swap(order[i], order[random.dice().below(i + 1)]);
    }
  }
  static void reference(const Io<Host>& io, const Params& params) {
    for (int i = 0; i < params.n; ++i) io.places[io.order[i]] = i;
  }
};

void invert(Inverse::Io<Host> io, const Inverse::Params& params, Context<Host>&) {
  Inverse::reference(io, params);
}

TEST_F(Stresses, APermutationStaysOneAndThatIsNotCountedAsPassed) {
  add_workload<Inverse>(registry, "mine").variant("right", invert);
  const core::Results results = verify(under("ties", "right"), options());
  EXPECT_TRUE(results.rows.empty());
  EXPECT_TRUE(results.failures.empty());
  EXPECT_THAT(results.skipped.at(0).reason, HasSubstr("changes no number"));
}

struct NormalRows : Rows {
  static void generate(const Io<Host>& io, const Params&, Random& random) {
    random.each(io.x.size(), [&](std::int64_t i, Dice& dice) {
      writable(io.x)[i] = static_cast<float>(dice.normal(0, 2));
    });
  }
};

TEST_F(Stresses, NormalDrawsHaveTheirMomentsAndAreStressedToo) {
  Dice dice(1);
  double sum = 0;
  double squares = 0;
  for (int i = 0; i < 100'000; ++i) {
    const double value = dice.normal(3, 2);
    sum += value;
    squares += (value - 3) * (value - 3);
  }
  EXPECT_NEAR(sum / 100'000, 3, 0.03);
  EXPECT_NEAR(squares / 100'000, 4, 0.08);

  add_workload<NormalRows>(registry, "mine").variant("mine", maximum_from_zero);
  EXPECT_THAT(failure(under("magnitude", "mine")), HasSubstr("got -inf"));
}

TEST_F(Stresses, KindsThatTheSelectionCannotRunAreNamed) {
  add_workload<Rows>(registry, "mine").variant("right", right);
  EXPECT_THAT(verify(under("all", "right", "rows=2 columns=9"), options()).notes,
              testing::Contains(HasSubstr("stray, graph, races, thin, huge.")));
  EXPECT_THAT(refusal(under("graph", "right")), HasSubstr("need the device path"));
}

struct RejectingRows : Rows {
  static void generate(const Io<Host>& io, const Params&, Random& random) {
    random.each(io.x.size(), [&](std::int64_t i, Dice& dice) {
      double value = 1;
      while (std::abs(value) > 0.5) value = dice.between(-1, 1);
      writable(io.x)[i] = static_cast<float>(value);
    });
  }
};

TEST_F(Stresses, AGeneratorThatRejectsEveryHardDrawIsStopped) {
  add_workload<RejectingRows>(registry, "mine").variant("right", right);
  const core::Results results = verify(under("magnitude", "right"), options());
  EXPECT_TRUE(results.failures.empty());
  EXPECT_THAT(results.skipped.at(0).reason, HasSubstr("keeps rejecting"));
}

TEST_F(Stresses, AVariantStatesItsLargestSize) {
  add_workload<Rows>(registry, "mine").variant("right", right, {.most_items = 100});
  EXPECT_FALSE(verify(on_cpu("right", "rows=100 columns=3"), options()).rows.empty());
  const core::Results results = verify(on_cpu("right", "rows=101 columns=3"), options());
  EXPECT_TRUE(results.rows.empty());
  EXPECT_EQ(results.skipped.at(0).reason, "it takes at most 100 items");
}

TEST_F(Stresses, AnUnknownKindIsRefused) {
  add_workload<Rows>(registry, "mine").variant("right", right);
  EXPECT_THAT(refusal(under("tie", "right")), HasSubstr("did you mean 'ties'"));
}

TEST_F(Stresses, EachDimensionGetsACaseJustPast2To31Elements) {
  add_workload<Rows>(registry, "mine").variant("gpu", never_launched);
  const auto problems = planned_problems("huge");
  ASSERT_EQ(problems.size(), 2);
  for (const auto& problem : problems) {
    EXPECT_GT(problem->buffers[0].shape.size, 0x1p31);
    EXPECT_LT(problem->buffers[0].shape.size, 1.1 * 0x1p31);
  }
  EXPECT_EQ(problems[0]->buffers[0].shape.width, 257);
  EXPECT_EQ(problems[1]->buffers[0].shape.width, 1 << 18);
}

TEST_F(Stresses, EachDimensionGetsLongThinCasesWithinItsLimit) {
  add_workload<Rows>(registry, "mine").variant("gpu", never_launched);
  std::vector<std::string> shapes;
  for (const auto& problem : planned_problems("thin")) {
    shapes.push_back(core::to_text(problem->params));
  }
  EXPECT_THAT(shapes, testing::ElementsAre("rows=65539 columns=3", "rows=16777219 columns=3",
                                           "rows=3 columns=65539", "rows=3 columns=262144"));
}

}  // namespace
}  // namespace warpgauge::test
