// A histogram of the column `value` of a CSV file, or of generated values:
//   warpgauge try histogram.cu --input readings.csv --param bins=10

#include <warpgauge/files.hpp>
#include <warpgauge/workload.hpp>

using namespace warpgauge;

struct Histogram {
  enum class Spread { even, narrow };
  struct Params {
    std::int64_t n = 1 << 22;
    int bins = 256;
    Spread spread = Spread::even;
  };
  template <class Space>
  struct Io {
    View<const float, Space> values;  // from 0 up to 1
    View<unsigned, Space> counts;
  };

  static void parameters(Params& params, Parameters& declare) {
    declare.size("n", params.n, "values").between(0, 1 << 30);
    declare.integer("bins", params.bins, "of equal width").between(1, 4096);
    declare.choice("spread", params.spread, {"even", "narrow"}, "of the values").generator_only();
  }
  static void buffers(auto& io, const Params& params, auto&& declare) {
    declare("values", io.values, per_item(params.n));
    declare("counts", io.counts, summed(params.bins));
  }
  static void generate(const Io<Host>& io, const Params& params, Random& random) {
    const double top = params.spread == Spread::narrow ? 0.01 : 0.999;
    random.each(params.n, [&](std::int64_t i, Dice& dice) {
      writable(io.values)[i] = float(dice.between(0, top));
    });
  }

  static std::vector<double> load(InputFile& file, Params& params) {
    std::vector<double> values = formats::read_columns(file.path, {"value"}).front();
    params.n = std::ssize(values);
    return values;
  }
  static void fill(const std::vector<double>& values, const Io<Host>& io,
                   const Params& /*params*/) {
    std::ranges::copy(values, writable(io.values).begin());
  }
  static void check_input(const Io<Host>& io, const Params& /*params*/) {
    if (!std::ranges::all_of(io.values, [](float value) { return value >= 0 && value < 1; })) {
      throw UsageError("each value must be at least 0 and less than 1");
    }
  }

  static void reference(const Io<Host>& io, const Params& params) {
    std::ranges::fill(io.counts, 0);
    for (const float value : io.values) {
      ++io.counts[int(value * float(params.bins))];
    }
  }

  static Verification verification() {
    return {.shapes = {"bins=1", "bins=100 spread=narrow"},
            .tiles = {32, 256},
            .largest = 1 << 16,
            .cases = {"n=1000003 bins=4096"}};
  }
  static Presets presets() {
    return {.quick = {"n=2^22", "n=2^22 spread=narrow"},
            .headline = {{.params = "n=2^28", .host_paths = {"pinned-pipelined"}}},
            .full = {{.params = "bins=256", .from = 1, .to = 1 << 26}}};
  }
};

__global__ void count_values(Histogram::Io<Device> io, int bins) {
  const std::int64_t i = thread_item();
  if (i < io.values.size()) atomicAdd(&io.counts[int(io.values[i] * float(bins))], 1);
}

void atomics(Histogram::Io<Device> io, const Histogram::Params& params, Context<Device>& context) {
  clear(io.counts, context);
  launch(count_values, thread_per_item(io.values.size()), context, io, params.bins);
}

const Workload<Histogram> workload{"histogram", "how many values fall in each bin"};
const Variant<Histogram> variant{"atomics", atomics};
