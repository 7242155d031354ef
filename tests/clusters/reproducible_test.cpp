// cluster-sum's `reproducible` must give the bits of the exact sum, however it is called.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <random>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "rational_sum.hpp"
#include "sum_calls.hpp"
#include "support/harness.hpp"
#include "warpgauge/internal/staging.hpp"
#include "warpgauge/kernels/cpu.hpp"
#include "warpgauge/kernels/host.hpp"

namespace warpgauge {
namespace {

using Input = test::SumInput<float>;
using Output = test::SumOutput<float>;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr float largest = std::numeric_limits<float>::max();
constexpr float least = std::numeric_limits<float>::denorm_min();
constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr double the_nan = std::bit_cast<double>(0x7ff8000000000000);

struct KnownSum {
  std::vector<float> values;
  double sum;
};

const std::vector<KnownSum> finite_sums{
    {{}, 0},
    {{-0.0F, -0.0F}, 0},
    {{-1.5F, 1.5F}, 0},
    {{least}, 0x1p-149},
    {{0x1p-126F, -least}, 0x0.fffffep-126},
    {{largest, least, -largest}, 0x1p-149},
    {{largest, largest, largest, largest}, 0x1.fffffep129},
    // Ties go to the even neighbour, unless the least float breaks them.
    {{1, 0x1p-53F}, 1},
    {{1, 0x1p-53F, least}, 0x1.0000000000001p0},
    {{1, 0x1p-52F, 0x1p-53F}, 0x1.0000000000002p0},
    {{1, 0x1p-52F, 0x1p-53F, -least}, 0x1.0000000000001p0},
    {{-0x1p127F, -0x1p74F, -least}, -0x1.0000000000001p127},
    // Below a power of two the doubles are twice as dense.
    {{1, -0x1p-54F}, 1},
    {{1, -0x1p-54F, -least}, 0x1.fffffffffffffp-1},
    // These leave each digit at the edge of its range, so that one borrow runs through them all.
    {{-0x1p-118F, -0x1p-86F, -0x1p-54F, -least, 0x1p-54F, 0x1p-86F}, -0x1.00000002p-118},
};

const std::vector<KnownSum> other_sums{
    {{infinity, -largest, infinity}, infinity},
    {{1, -infinity}, -infinity},
    {{infinity, 1, -infinity}, the_nan},
    {{1, std::bit_cast<float>(0xffc01234)}, the_nan},
    {{infinity, std::bit_cast<float>(0x7f800001)}, the_nan},
};

void shuffle(Input& input, std::mt19937& random) {
  for (std::int64_t i = 1; i < input.size(); ++i) {
    const std::size_t other = random() % (i + 1);
    std::swap(input.clusters[i], input.clusters[other]);
    std::swap(input.values[i], input.values[other]);
  }
}

/// Floats of every size, most of which cancel in pairs, so that a sum depends on its smallest
/// terms. Cluster 1 has a third of the items.
Input hard_input(std::int64_t n, std::int64_t k, std::mt19937& random) {
  Input input{k};
  while (input.size() < n) {
    const std::int64_t cluster =
        random() % 3 == 0 ? 1 % k : static_cast<std::int64_t>(random() % k);
    const auto exponent = static_cast<std::uint32_t>(random() % 255);
    const auto sign_and_fraction = static_cast<std::uint32_t>(random()) & 0x807fffffU;
    const auto value = std::bit_cast<float>(sign_and_fraction | exponent << 23);
    input.add(cluster, value);
    if (exponent > (cluster * 37 + 90) % 255 && input.size() < n) input.add(cluster, -value);
  }
  shuffle(input, random);
  return input;
}

Output exact_output(const Input& input) {
  std::map<std::int32_t, std::vector<float>> groups;
  for (std::int64_t i = 0; i < input.size(); ++i) {
    groups[input.clusters[i]].push_back(input.values[i]);
  }
  Output output(input.k);
  std::ranges::fill(output.counts, 0);
  std::ranges::fill(output.sums, 0);
  for (const auto& [cluster, values] : groups) {
    output.counts[cluster] = static_cast<std::uint32_t>(values.size());
    output.sums[cluster] = test::rounded_rational_sum(values);
  }
  return output;
}

testing::AssertionResult same_bits(const Output& got, const Output& want) {
  for (std::size_t i = 0; i < want.sums.size(); ++i) {
    if (got.counts[i] != want.counts[i] ||
        std::bit_cast<std::uint64_t>(got.sums[i]) != std::bit_cast<std::uint64_t>(want.sums[i])) {
      return testing::AssertionFailure()
             << "cluster " << i << " of " << want.sums.size() << " has " << got.counts[i] << " and "
             << got.sums[i] << ", not " << want.counts[i] << " and " << want.sums[i];
    }
  }
  return testing::AssertionSuccess();
}

/// One chunk on the CPU.
Output on_cpu(const Input& input, Range chunk, Arena& arena) {
  Output output(input.k);
  ClusterSum::Io<Host> io = host_io(input, output);
  io.clusters = io.clusters.subview(chunk.first, chunk.count);
  io.float_values = io.float_values.subview(chunk.first, chunk.count);
  Context<Host> context(chunk, arena);
  cluster_sum::reproducible_on_cpu(io, input.params(), context);
  return output;
}

/// Adds up the chunks' outputs, as a pipeline does.
Output on_cpu_in_chunks(const Input& input, std::int64_t chunks) {
  Arena arena(allocate_host);
  const auto start_of = [&](std::int64_t chunk) { return ceil_div(input.size() * chunk, chunks); };
  Output total = on_cpu(input, {0, start_of(1)}, arena);
  for (std::int64_t i = 1; start_of(i) < input.size(); ++i) {
    const Output part = on_cpu(input, {start_of(i), start_of(i + 1) - start_of(i)}, arena);
    std::ranges::transform(total.counts, part.counts, total.counts.begin(), std::plus{});
    std::ranges::transform(total.sums, part.sums, total.sums.begin(), std::plus{});
  }
  return total;
}

struct Way {
  std::string name;
  bool needs_gpu;
  std::function<Output(const Input&)> sum;
};

void PrintTo(const Way& way, std::ostream* stream) { *stream << way.name; }

Way on_imitated_gpu(const std::string& name, int index) {
  return {name, true, [index](const Input& input) {
            return sum_on_gpu(cluster_sum::reproducible, input, test::gpus_to_imitate()[index]);
          }};
}

class Reproducible : public testing::TestWithParam<Way> {
 protected:
  void SetUp() override {
    if (GetParam().needs_gpu) {
      SKIP_WITHOUT_GPU();
    }
  }
};

INSTANTIATE_TEST_SUITE_P(
    All, Reproducible,
    testing::Values(Way{"cpu", false, [](const Input& in) { return on_cpu_in_chunks(in, 1); }},
                    Way{"cpu_chunks", false,
                        [](const Input& in) { return on_cpu_in_chunks(in, 3); }},
                    on_imitated_gpu("gpu", 0), on_imitated_gpu("turing", 1),
                    on_imitated_gpu("tiny_gpu", 2)),
    testing::PrintToStringParamName());

TEST(RationalSum, GivesTheKnownSums) {
  for (const auto& [values, sum] : finite_sums) EXPECT_EQ(test::rounded_rational_sum(values), sum);
}

TEST_P(Reproducible, GivesTheKnownSums) {
  std::vector<KnownSum> known = finite_sums;
  known.insert(known.end(), other_sums.begin(), other_sums.end());
  for (const std::int64_t spacing : {1, 5000}) {
    Input input{std::ssize(known) * spacing};
    Output want = exact_output(input);
    for (std::int64_t i = 0; i < std::ssize(known); ++i) {
      for (const float value : known[i].values) input.add(i * spacing, value);
      want.counts[i * spacing] = static_cast<std::uint32_t>(known[i].values.size());
      want.sums[i * spacing] = known[i].sum;
    }
    std::mt19937 random(spacing);
    for (int turn = 0; turn < 3; ++turn) {
      EXPECT_TRUE(same_bits(GetParam().sum(input), want));
      shuffle(input, random);
    }
  }
}

// The cases reach one slice, several slices, short and long parts, and a partition in two passes.
TEST_P(Reproducible, GivesTheRationalSumsInAnyOrder) {
  const std::vector<std::pair<int, int>> sizes{{0, 3},          {0, 50'000},     {70'001, 1},
                                               {70'001, 300},   {30'001, 9'001}, {250'001, 20'011},
                                               {999, 2'200'001}};
  for (const auto& [n, k] : sizes) {
    std::mt19937 random(n + k);
    Input input = hard_input(n, k, random);
    const Output want = exact_output(input);
    for (int turn = 0; turn < 2; ++turn) {
      EXPECT_TRUE(same_bits(GetParam().sum(input), want)) << n << " items";
      shuffle(input, random);
    }
  }
}

TEST_P(Reproducible, CarriesIntoTheHighestDigit) {
  constexpr std::int64_t n = 1 << 18;
  const Input input{1, std::vector<std::int32_t>(n), std::vector<float>(n, -largest)};
  EXPECT_EQ(GetParam().sum(input).sums[0], -double{largest} * n);
}

TEST(ReproducibleChunks, AreRefusedOutOfOrder) {
  const Input input{1, {0, 0, 0}, {1, 2, 3}};
  Arena arena(allocate_host);
  const auto last_chunk = [&] { return on_cpu(input, {2, 1}, arena); };
  EXPECT_THAT(last_chunk, ThrowsMessage<Unsupported>(HasSubstr("sequential chunks")));
  on_cpu(input, {0, 1}, arena);
  EXPECT_THAT(last_chunk, ThrowsMessage<Unsupported>(HasSubstr("sequential chunks")));
  on_cpu(input, {1, 1}, arena);
  EXPECT_EQ(last_chunk().sums[0], 6);
}

TEST(ReproducibleChunks, GiveTheRationalSumsFromPageableAndPinnedMemory) {
  SKIP_WITHOUT_GPU();
  HostRunner runner(16 << 20);
  for (const int k : {100, 20'011}) {
    std::mt19937 random(k);
    const Input input = hard_input(1'200'001, k, random);
    const Output want = exact_output(input);
    Output got(k);
    cluster_sum::call_reproducible(runner, host_io(input, got));
    EXPECT_EQ(runner.path(), "pageable-pipelined");
    EXPECT_GT(runner.chunks(), 2);
    EXPECT_TRUE(same_bits(got, want));

    Arena pinned(pipelining::allocate_pinned);
    const Context<Host> memory({}, pinned);
    const auto pin = [&]<class T>(const std::vector<T>& from) {
      const View<T, Host> to = memory.scratch<T>(std::ssize(from));
      std::ranges::copy(from, to.begin());
      return to;
    };
    const Output wrong(k);
    const ClusterSum::Io<Host> io = test::sum_io<Host, float, double>(
        pin(input.clusters), pin(input.values), pin(wrong.counts), pin(wrong.sums));
    cluster_sum::call_reproducible(runner, io);
    EXPECT_EQ(runner.path(), "pinned-pipelined");
    EXPECT_GT(runner.chunks(), 2);
    std::ranges::copy(io.counts, got.counts.begin());
    std::ranges::copy(io.float_sums, got.sums.begin());
    EXPECT_TRUE(same_bits(got, want));
  }
}

}  // namespace
}  // namespace warpgauge
