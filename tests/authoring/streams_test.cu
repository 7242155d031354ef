// Launchers and variants that take no stream, or wait for the GPU.

#include "authoring/support.hpp"
#include "gpu/probes.hpp"
#include "warpgauge/compare.hpp"
#include "warpgauge/kernels/cuda.hpp"
#include "warpgauge/measure.hpp"

namespace warpgauge::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

__global__ void add_kernel(float* y, const float* x, std::int64_t n) {
  if (thread_item() < n) y[thread_item()] += x[thread_item()];
}

void add_on(float* y, const float* x, std::int64_t n, cudaStream_t stream) {
  add_kernel<<<ceil_div(n, 256), 256, 0, stream>>>(y, x, n);
}

void add(float* y, const float* x, std::int64_t n) { add_on(y, x, n, nullptr); }

void add_on_cpu(float* y, const float* x, std::int64_t n) {
  for (std::int64_t i = 0; i < n; ++i) y[i] += x[i];
}

constexpr std::int64_t length = 1 << 16;

TEST(LaunchersOnGpu, MayUseTheDefaultStreamOrWaitOnEveryPath) {
  SKIP_WITHOUT_GPU();
  const auto waits = [](float* y, const float* x, std::int64_t n) {
    add(y, x, n);
    cudaDeviceSynchronize();
  };
  for (const bench::Launch launch : {bench::Launch::single, bench::Launch::stream}) {
    const CompareResults results = compare(
        {.paths = {"device", "pinned", "mapped", "pageable", "pinned-pipelined"}, .launch = launch},
        {{"default", add}, {"waits", waits}, {"given", add_on}}, add_on_cpu, in_out<float>(length),
        in<float>(length), length);
    EXPECT_EQ(results.rows.size(), 15) << results;
  }
}

/// As much code does after each call of CUDA's.
void or_exit(cudaError_t code) {
  if (code != cudaSuccess) std::abort();
}

TEST(LaunchersOnGpu, AreNotCapturedIfThatWouldFailOrMissTheirHostCode) {
  SKIP_WITHOUT_GPU();
  const auto waits = [](float* y, const float* x, std::int64_t n, cudaStream_t stream) {
    add_on(y, x, n, stream);
    or_exit(cudaStreamSynchronize(stream));
  };
  const auto allocates = [](float* y, const float* x, std::int64_t n, cudaStream_t stream) {
    void* room = nullptr;
    or_exit(cudaMalloc(&room, 256));
    add_on(y, x, n, stream);
    or_exit(cudaFree(room));
  };
  const auto calls_back = [](float* y, const float* x, std::int64_t n, cudaStream_t stream) {
    add_on(y, x, n, stream);
    or_exit(cudaLaunchHostFunc(stream, [](void* own) { delete static_cast<int*>(own); }, new int));
  };
  const auto room = allocate_device(sizeof(std::int64_t));
  const auto uploads = [&](float* y, const float* x, std::int64_t n, cudaStream_t stream) {
    or_exit(cudaMemcpyAsync(room.get(), &n, sizeof n, cudaMemcpyHostToDevice, stream));
    add_on(y, x, n, stream);
  };
  const Event before;
  const auto joins = [&](float* y, const float* x, std::int64_t n, cudaStream_t stream) {
    or_exit(cudaEventRecord(before.get(), nullptr));
    or_exit(cudaStreamWaitEvent(stream, before.get()));
    add_on(y, x, n, stream);
  };
  const CompareResults results =
      compare({{"given", add_on},
               {"default", add},
               {"waits", waits},
               {"allocates", allocates},
               {"calls back", calls_back},
               {"uploads", uploads},
               {"joins", joins}},
              add_on_cpu, in_out<float>(length), in<float>(length), length);
  ASSERT_EQ(results.rows.size(), 7) << results;
  for (const core::Row& row : results.rows) {
    EXPECT_EQ(row.launch == "graph", row.id.variant == "given") << results;
  }
}

TEST(LaunchersOnGpu, OneThatLeavesAnotherStreamAtWorkFailsOnEveryPath) {
  SKIP_WITHOUT_GPU();
  const Stream side;
  const Event done;
  const auto leaves = [&](float* y, const float* x, std::int64_t n, cudaStream_t stream) {
    add_on(y, x, n, stream);
    bench::queue_spin(2e-3, nullptr, side.get());
  };
  const auto joins = [&](float* y, const float* x, std::int64_t n, cudaStream_t stream) {
    leaves(y, x, n, stream);
    done.record(side.get());
    done.hold(stream);
  };
  const CompareResults results =
      compare({.paths = {"device", "pinned", "mapped", "pageable", "pinned-pipelined"}},
              {{"leaves", leaves}, {"joins", joins}}, add_on_cpu, in_out<float>(length),
              in<float>(length), length);
  EXPECT_EQ(results.rows.size(), 5) << results;
  for (const core::Failure& failure : results.failures) {
    EXPECT_EQ(failure.id.variant + " " + failure.cause, "leaves wrong-stream");
  }
}

/// Each block takes its part from a ticket. The tickets are never reset, so a call is told its
/// first.
__global__ void add_by_tickets(float* y, const float* x, std::int64_t n, unsigned* tickets,
                               unsigned first_ticket) {
  __shared__ unsigned block;
  if (threadIdx.x == 0) block = atomicAdd(tickets, 1) - first_ticket;
  __syncthreads();
  const std::int64_t i = std::int64_t{block} * blockDim.x + threadIdx.x;
  if (i < n) y[i] += x[i];
}

TEST(LaunchersOnGpu, OneThatCountsItsCallsStaysInStepWithTheGpu) {
  SKIP_WITHOUT_GPU();
  const auto memory = allocate_device((2 * length + 1) * sizeof(float));
  check(cudaMemset(memory.get(), 0, (2 * length + 1) * sizeof(float)), "clearing");
  auto* const values = reinterpret_cast<float*>(memory.get());
  auto* const tickets = reinterpret_cast<unsigned*>(values + 2 * length);
  unsigned issued = 0;
  const auto counts = [&](float* y, const float* x, std::int64_t n, cudaStream_t stream) {
    const auto blocks = static_cast<unsigned>(ceil_div(n, 256));
    add_by_tickets<<<blocks, 256, 0, stream>>>(y, x, n, tickets, issued);
    issued += blocks;
  };
  const CompareResults results = compare({{"counts", counts}, {"plain", add_on}}, add_on_cpu,
                                         in_out<float>(length), in<float>(length), length);
  ASSERT_EQ(results.rows.size(), 2) << results;
  EXPECT_EQ(results.rows[0].launch, "stream");
  EXPECT_EQ(results.rows[1].launch, "graph");

  const auto call = [&](cudaStream_t stream) { counts(values, values + length, length, stream); };
  EXPECT_EQ(measure(call).launch, bench::Launch::stream);
  unsigned taken = 0;
  check(cudaMemcpy(&taken, tickets, sizeof taken, cudaMemcpyDefault), "fetching");
  EXPECT_EQ(taken, issued);
}

TEST(LaunchersOnGpu, OneThatIgnoresItsStreamFailsAndAGraphSkipsTheDefaultStream) {
  SKIP_WITHOUT_GPU();
  const auto ignores = [](float* y, const float* x, std::int64_t n, cudaStream_t /*stream*/) {
    add(y, x, n);
  };
  const CompareResults results = compare(
      {.launch = bench::Launch::graph}, {{"default", add}, {"ignores", ignores}, {"given", add_on}},
      add_on_cpu, in_out<float>(length), in<float>(length), length);
  ASSERT_EQ(results.failures.size(), 1) << results;
  EXPECT_EQ(results.failures[0].id.variant, "ignores");
  EXPECT_EQ(results.failures[0].cause, "wrong-stream");
  EXPECT_THAT(results.skipped.at(0).reason, HasSubstr("default stream"));
  EXPECT_EQ(results.rows.at(0).id.variant, "given");
}

TEST(LaunchersOnGpu, TakeTheCallersDeviceArraysAndAReferenceOnTheGpu) {
  SKIP_WITHOUT_GPU();
  const auto memory = allocate_device(length * sizeof(float));
  auto* const ours = reinterpret_cast<float*>(memory.get());
  std::vector<float> values(length, 0.75F);
  check(cudaMemcpy(ours, values.data(), length * sizeof(float), cudaMemcpyDefault), "uploading");
  const auto stops_short = [](float* y, const float* x, std::int64_t n) { add(y, x, n - 1); };
  const CompareResults results =
      compare({.reference_on_gpu = true}, {{"right", add}, {"short", stops_short}}, add,
              in_out(ours, length), in(values), length);
  EXPECT_EQ(results.rows.size(), 1);
  EXPECT_THAT(results.failures.at(0).message, HasSubstr("got 0.75, wanted 1.5"));
  check(cudaMemcpy(values.data(), ours, length * sizeof(float), cudaMemcpyDefault), "fetching");
  EXPECT_THAT(values, testing::Each(0.75F));
}

__global__ void add_with_int_index(float* y, const float* x, std::int64_t n) {
  const auto i = static_cast<int>(thread_item());
  if (i >= 0 && i < n) y[i] += x[i];
}

TEST(LaunchersOnGpu, VerifyFindsATailAndAnIndexOf32Bits) {
  SKIP_WITHOUT_GPU();
  const auto tail = [](float* y, const float* x, std::int64_t n) {
    if (n >= 256) add(y, x, n / 256 * 256);
  };
  const auto narrow = [](float* y, const float* x, std::int64_t n) {
    add_with_int_index<<<ceil_div(n, 256), 256>>>(y, x, n);
  };
  const CompareResults results =
      verify({{"default", add}, {"given", add_on}, {"tail", tail}, {"narrow", narrow}}, add_on_cpu,
             in_out<float>(length), in<float>(length), length);
  ASSERT_FALSE(results.failures.empty()) << results;
  EXPECT_EQ(results.failures[0].id.variant, "tail");
  EXPECT_EQ(results.failures[0].cause, "other-size");
  if (results.text().find("free memory") != std::string::npos)
    GTEST_SKIP() << "this GPU has no room for 2^31 elements";
  ASSERT_EQ(results.failures.size(), 2) << results;
  EXPECT_EQ(results.failures[1].id.variant, "narrow");
  EXPECT_EQ(results.failures[1].cause, "index-overflow");
}

TEST(LaunchersOnGpu, OneThatNeedsLittleOfALargeArrayIsNotPastTheCeiling) {
  SKIP_WITHOUT_GPU();
  constexpr std::int64_t table = 1 << 25;
  const auto with_bytes = [&](std::optional<double> bytes) {
    return compare({.bytes = bytes}, {{"mine", add}}, add_on_cpu, in_out<float>(256),
                   in<float>(table), std::int64_t{256})
        .rows.at(0);
  };
  const core::Row unstated = with_bytes({});
  EXPECT_THAT(unstated.flags, testing::Not(testing::Contains("past-ceiling")));
  EXPECT_EQ(unstated.limit_seconds, 0);
  EXPECT_THAT(with_bytes(4.0 * table).flags, testing::Contains("past-ceiling"));
}

struct Add {
  using Params = ItemCount;
  template <class Space>
  struct Io {
    View<const float, Space> x;
    View<float, Space> y;
  };
  static void buffers(auto& io, const Params& params, auto&& declare) {
    declare("x", io.x, per_item(params.n));
    declare("y", io.y, per_item(params.n).in_place());
  }
  static void reference(const Io<Host>& io, const Params& params) {
    add_on_cpu(io.y.data(), io.x.data(), params.n);
  }
  static Verification verification() { return {.tiles = {256}, .largest = 64}; }
};

void with_no_stream(Add::Io<Device> io, const ItemCount& /*params*/, Context<Device>& /*context*/) {
  add(io.y.data(), io.x.data(), io.x.size());
}

using DefaultStream = Authoring;

TEST_F(DefaultStream, IsOneOptionWhichTheDiagnosisNames) {
  SKIP_WITHOUT_GPU();
  add_workload<Add>(registry, "mine")
      .variant("silent", with_no_stream, {.at_least = 1})
      .variant("declared", with_no_stream,
               {.default_stream = true, .at_least = 1, .aligned_to = 16});
  const core::Results declared =
      verify({.workloads = {"mine"}, .variants = {"declared"}}, options(true));
  EXPECT_THAT(declared.failures, IsEmpty()) << declared.failures.front().message;
  EXPECT_THAT(declared.skipped, IsEmpty());
  const core::Results silent =
      verify({.workloads = {"mine"}, .variants = {"silent"}, .paths = {"device"}}, options(true));
  EXPECT_THAT(silent.failures.at(0).message, HasSubstr(".default_stream = true"));
}

TEST_F(DefaultStream, AnEmptyGridIsNamedAsSuch) {
  SKIP_WITHOUT_GPU();
  add_workload<Add>(registry, "mine").variant("mine", with_no_stream, {.default_stream = true});
  const core::Results results = verify({.workloads = {"mine"}, .paths = {"device"}}, options(true));
  ASSERT_EQ(results.failures.size(), 1);
  EXPECT_EQ(results.failures[0].cause, "empty-input");
  EXPECT_GT(results.rows.size(), 20);
}

}  // namespace
}  // namespace warpgauge::test
