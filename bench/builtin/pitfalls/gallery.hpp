#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "builtin/pitfalls/pitfalls.hpp"
#include "warpgauge/bench/registry.hpp"
#include "warpgauge/bench/workload.hpp"

// The small workloads that the broken variants get wrong.

namespace warpgauge::bench {

/// y = 2 x.
struct Twice {
  struct Params {
    std::int64_t n = 8192;
  };
  template <class Space>
  struct Io {
    View<const float, Space> x;
    View<float, Space> y;
  };

  static void buffers(auto& io, const Params& params, auto&& declare) {
    declare("x", io.x, per_item(params.n));
    declare("y", io.y, per_item(params.n));
  }
  static void generate(const Io<Host>& io, const Params& /*params*/, Random& random) {
    random.uniform(io.x, 1, 2);
  }
  static void reference(const Io<Host>& io, const Params& params) {
    for (std::int64_t i = 0; i < params.n; ++i) io.y[i] = 2 * io.x[i];
  }
};

/// The sum of each group of `width` integers.
struct GroupSums {
  struct Params {
    std::int64_t n = 64;
    int width = 5;
  };
  template <class Space>
  struct Io {
    View<const int, Space> values;
    View<int, Space> sums;
  };

  static void parameters(Params& params, Parameters& declare) {
    declare.size("n", params.n, "groups");
    declare.integer("width", params.width, "values in a group").between(1, 256);
  }
  static void buffers(auto& io, const Params& params, auto&& declare) {
    declare("values", io.values, per_item(params.n, params.width));
    declare("sums", io.sums, per_item(params.n));
  }
  static void generate(const Io<Host>& io, const Params& /*params*/, Random& random) {
    random.uniform(io.values, 1, 1000);
  }
  static void reference(const Io<Host>& io, const Params& params) {
    for (std::int64_t group = 0; group < params.n; ++group) {
      io.sums[group] = 0;
      for (const int value : io.values.subview(group * params.width, params.width)) {
        io.sums[group] += value;
      }
    }
  }
};

/// The softmax of each row of 32 scores, and the first column that holds its maximum.
struct RowSoftmax {
  static constexpr int columns = 32;

  struct Params {
    std::int64_t n = 1000;
  };
  template <class Space>
  struct Io {
    View<const float, Space> scores;
    View<float, Space> shares;
    View<int, Space> best;
  };

  static void buffers(auto& io, const Params& params, auto&& declare) {
    declare("scores", io.scores, per_item(params.n, columns));
    declare("shares", io.shares, per_item(params.n, columns));
    declare("best", io.best, per_item(params.n));
  }
  static void reference(const Io<Host>& io, const Params& params) {
    for (std::int64_t row = 0; row < params.n; ++row) {
      const auto scores = io.scores.subview(row * columns, columns);
      io.best[row] = static_cast<int>(std::ranges::max_element(scores) - scores.begin());
      const double top = scores[io.best[row]];
      double sum = 0;
      for (const float score : scores) sum += std::exp(score - top);
      for (int column = 0; column < columns; ++column) {
        io.shares[row * columns + column] =
            static_cast<float>(std::exp(scores[column] - top) / sum);
      }
    }
  }
  static void check(const Io<Host>& got, const Io<Host>& want, const Params& /*params*/,
                    Checker& checker) {
    checker.near(got.shares, want.shares, {.absolute = 1e-12, .relative = 1e-5});
    checker.exact(got.best, want.best);
  }
};

/// A broken variant of workload W, with the text that explains it.
template <class W>
struct Exhibit {
  VariantFunction<W, Device> code;
  Pitfall pitfall;
};

// Each file of exhibits has its own namespace, so that they can be compiled together.

namespace pointers {
std::vector<Exhibit<Twice>> exhibits();
}

namespace timing {
std::vector<Exhibit<Twice>> exhibits();
}

namespace indexing {
std::vector<Exhibit<Twice>> exhibits();
void twice(Twice::Io<Device> io, const Twice::Params& params, Context<Device>& context);
}  // namespace indexing

namespace cooperation {
std::vector<Exhibit<GroupSums>> exhibits();
void group_sums(GroupSums::Io<Device> io, const GroupSums::Params& params,
                Context<Device>& context);
}  // namespace cooperation

namespace latent {
std::vector<Exhibit<Twice>> exhibits();
}

namespace numerics {
std::vector<Exhibit<RowSoftmax>> exhibits();
void row_softmax(RowSoftmax::Io<Device> io, const RowSoftmax::Params& params,
                 Context<Device>& context);
}  // namespace numerics

// The right variants.
using cooperation::group_sums;
using indexing::twice;
using numerics::row_softmax;

}  // namespace warpgauge::bench
