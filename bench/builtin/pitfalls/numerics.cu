// Broken on purpose: arithmetic that is only right for easy inputs.

#include <cstdint>

#include "builtin/pitfalls/gallery.hpp"
#include "warpgauge/kernels/launch.cuh"

namespace warpgauge::bench::numerics {
namespace {

using Io = RowSoftmax::Io<Device>;
using Params = RowSoftmax::Params;

constexpr int columns = RowSoftmax::columns;

enum class Fault { none, no_maximum, last_of_ties, low_precision };

/// Keeps the 11 significant bits of a half or a TF32.
__device__ float shortened(float value) {
  return __uint_as_float(__float_as_uint(value) & ~0x1fffU);
}

__global__ void softmax_each_row(Io io, Fault fault) {
  const std::int64_t row = thread_item();
  if (row >= io.best.size()) return;
  const auto scores = io.scores.subview(row * columns, columns);

  int best = 0;
  for (int column = 1; column < columns; ++column) {
    const bool wins_tie = fault == Fault::last_of_ties && scores[column] == scores[best];
    if (scores[column] > scores[best] || wins_tie) best = column;
  }
  io.best[row] = best;

  const float top = fault == Fault::no_maximum ? 0 : scores[best];
  float sum = 0;
  for (const float score : scores) sum += expf(score - top);
  if (fault == Fault::low_precision) sum = shortened(sum);
  for (int column = 0; column < columns; ++column) {
    io.shares[row * columns + column] = expf(scores[column] - top) / sum;
  }
}

template <Fault Kind>
void softmax_with(Io io, const Params& params, Context<Device>& context) {
  launch(softmax_each_row, thread_per_item(params.n), context, io, Kind);
}

}  // namespace

void row_softmax(Io io, const Params& params, Context<Device>& context) {
  softmax_with<Fault::none>(io, params, context);
}

std::vector<Exhibit<RowSoftmax>> exhibits() {
  return {
      {softmax_with<Fault::no_maximum>,
       {.name = "softmax-without-maximum",
        .mistake = "It takes exp of the scores themselves, which overflows from 89 on.",
        .fix = "Subtract the row's maximum first.",
        .cause = Cause::overflow,
        .stress = "magnitude"}},
      {softmax_with<Fault::last_of_ties>,
       {.name = "last-of-ties",
        .mistake = "The search for the maximum uses >=, so the last of equal scores wins.",
        .fix = "Use >, or compare the indices where the scores are equal.",
        .cause = Cause::ties,
        .stress = "ties"}},
      {softmax_with<Fault::low_precision>,
       {.name = "half-precision-sum",
        .mistake = "A sum passes through half precision on its way to a float result.",
        .fix = "Accumulate in float.",
        .cause = Cause::wrong_value}},
  };
}

}  // namespace warpgauge::bench::numerics
