// Small workloads for the cpu path: one for each way in which a buffer can be shaped and split.

#include <algorithm>
#include <numeric>

#include <cuda_fp16.h>

#include "warpgauge/bench/registry.hpp"
#include "warpgauge/bench/workload.hpp"

namespace warpgauge {
namespace {

struct Sized {
  struct Params {
    std::int64_t n = 1000;
  };
  static Verification verification() { return {.tiles = {16}, .largest = 500}; }
};

/// Several inputs: one sliced, one shared, and one with a halo. An appended and a summed output.
struct Mixed : Sized {
  static constexpr int bins = 7;
  template <class Space>
  struct Io {
    View<const int, Space> keys, weights, levels;
    View<std::int64_t, Space> rising;  // the items whose next level is higher
    Count<Space> count;
    View<std::int64_t, Space> totals;
  };

  static void buffers(auto& io, const Params& params, auto&& declare) {
    declare("keys", io.keys, per_item(params.n));
    declare("weights", io.weights, whole(bins));
    declare("levels", io.levels,
            ranged(params.n + 1, [](Range items) { return Range{items.first, items.count + 1}; }));
    declare("rising", io.rising, up_to(params.n, io.count));
    declare("totals", io.totals, summed(bins));
  }
  static void generate(const Io<Host>& io, const Params& /*params*/, Random& random) {
    random.uniform(io.keys, 0, bins - 1);
    random.uniform(io.weights, 1, 99);
    random.uniform(io.levels, 0, 99);
  }
  static void solve(const Io<Host>& io, std::int64_t first) {
    io.count[0] = 0;
    std::ranges::fill(io.totals, 0);
    for (std::int64_t i = 0; i < io.keys.size(); ++i) {
      io.totals[io.keys[i]] += io.weights[io.keys[i]];
      if (io.levels[i + 1] > io.levels[i]) io.rising[io.count[0]++] = first + i;
    }
  }
  static void reference(const Io<Host>& io, const Params& /*params*/) { solve(io, 0); }
};

const Workload<Mixed> mixed{"mixed"};
const Variant<Mixed> mixed_loop{
    "loop", +[](Mixed::Io<Host> io, const Mixed::Params&, Context<Host>& context) {
      Mixed::solve(io, context.first());
    }};
const Variant<Mixed> mixed_forgetful{"ignores-first", +[](Mixed::Io<Host> io, const Mixed::Params&,
                                                          Context<Host>&) { Mixed::solve(io, 0); }};

/// No input, two elements for each item, and a tunable.
struct Squares : Sized {
  template <class Space>
  struct Io {
    View<double, Space> pairs;
  };
  static void buffers(auto& io, const Params& params, auto&& declare) {
    declare("pairs", io.pairs, per_item(params.n, 2));
  }
  static void solve(const Io<Host>& io, Range items) {
    for (std::int64_t i = 0; i < items.count; ++i) {
      io.pairs[2 * i] = static_cast<double>(items.first + i);
      io.pairs[2 * i + 1] = io.pairs[2 * i] * io.pairs[2 * i];
    }
  }
  static void reference(const Io<Host>& io, const Params& params) { solve(io, {0, params.n}); }
  static double flops(const Params& params) { return static_cast<double>(params.n); }
};

void tunable_squares(Squares::Io<Host> io, const Squares::Params& /*params*/,
                     Context<Host>& context) {
  with_constant<1, 2, 13>(context.tunable("step", 1), [&](auto step) {
    Squares::solve(io, {context.first() + (step == 13 ? 1 : 0), context.count()});
  });
}

const Workload<Squares> squares{"squares"};
const Variant<Squares> squares_loop{"loop", tunable_squares, {.tunables = {{"step", {1, 2}}}}};

/// In place, in half precision, within a tolerance.
struct Thirds : Sized {
  template <class Space>
  struct Io {
    View<__half, Space> values;
  };
  static void buffers(auto& io, const Params& params, auto&& declare) {
    declare("values", io.values, per_item(params.n).in_place());
  }
  static void generate(const Io<Host>& io, const Params& /*params*/, Random& random) {
    random.uniform(io.values, 1, 1000);
  }
  static void reference(const Io<Host>& io, const Params& /*params*/) {
    for (__half& value : io.values) value = from_double<__half>(as_double(value) / 3);
  }
  static void check(const Io<Host>& got, const Io<Host>& want, const Params& /*params*/,
                    Checker& checker) {
    checker.near(got.values, want.values, {.ulps = 2});
  }
};

const Workload<Thirds> thirds{"thirds"};
const Variant<Thirds> thirds_loop{"loop",
                                  +[](Thirds::Io<Host> io, const Thirds::Params&, Context<Host>&) {
                                    for (__half& value : io.values)
                                      value = __half(static_cast<float>(value) * 0.3335F);
                                  }};

/// Checked by a property that many answers have, and not to be split.
struct Shuffled : Sized {
  template <class Space>
  struct Io {
    View<int, Space> order;
  };
  static void buffers(auto& io, const Params& params, auto&& declare) {
    declare("order", io.order, whole(params.n));
  }
  static void reference(const Io<Host>& io, const Params& /*params*/) {
    std::iota(io.order.begin(), io.order.end(), 0);
  }
  static void check(const Io<Host>& got, const Io<Host>& /*want*/, const Params& params,
                    Checker& checker) {
    checker.holds(
        got.order,
        [&](std::int64_t i) {
          return got.order[i] >= 0 && got.order[i] < params.n &&
                 std::ranges::count(got.order, got.order[i]) == 1;
        },
        [](std::int64_t) { return "an index that appears once"; });
  }
};

void rotated(Shuffled::Io<Host> io, const Shuffled::Params& params, Context<Host>& /*context*/) {
  static int calls = 0;
  ++calls;
  for (int i = 0; i < params.n; ++i) io.order[i] = static_cast<int>((i + calls) % params.n);
}

const Workload<Shuffled> shuffled{"shuffled"};
const Variant<Shuffled> shuffled_loop{"loop", rotated};

/// Two sizes.
struct Mirror {
  struct Params {
    std::int64_t rows = 20;
    std::int64_t columns = 30;
  };
  template <class Space>
  struct Io {
    View<const short, Space> in;
    View<short, Space> out;
  };
  static void parameters(Params& params, Parameters& declare) {
    declare.size("rows", params.rows, "");
    declare.size("columns", params.columns, "");
  }
  static std::int64_t items(const Params& params) { return params.rows * params.columns; }
  static void buffers(auto& io, const Params& params, auto&& declare) {
    declare("in", io.in, matrix(params.rows, params.columns));
    declare("out", io.out, matrix(params.rows, params.columns));
  }
  static void generate(const Io<Host>& io, const Params& /*params*/, Random& random) {
    random.uniform(io.in, 0, 9999);
  }
  static void reference(const Io<Host>& io, const Params& /*params*/) {
    std::ranges::reverse_copy(io.in, io.out.begin());
  }
  static Verification verification() { return {.tiles = {16}, .largest = 3200}; }
};

void through_scratch(Mirror::Io<Host> io, const Mirror::Params& params, Context<Host>& context) {
  const auto copy = context.scratch<short>(io.in.size());
  std::ranges::copy(io.in, copy.begin());
  Mirror::reference({copy, io.out}, params);
}

void spoils_one(Mirror::Io<Host> io, const Mirror::Params& params, Context<Host>& /*context*/) {
  Mirror::reference(io, params);
  if (params.rows > 5 && params.columns > 21) io.out[5 * params.columns + 21] = -7;
}

const Workload<Mirror> mirror{"mirror"};
const Variant<Mirror> mirror_loop{"loop", through_scratch};
const Variant<Mirror> mirror_spoiled{"spoils-one", spoils_one};

}  // namespace
}  // namespace warpgauge
