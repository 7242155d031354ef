#pragma once

#include <algorithm>
#include <cstdint>

#include "warpgauge/core/shape.hpp"
#include "warpgauge/core/view.hpp"

namespace warpgauge::hex_skew {

/// Divides a grid's layers into tiers, each of which a block climbs in one go. Starting a climb
/// costs about as much as a layer, so tiers should be tall. But blocks start in order, and much of
/// the GPU would wait for a tall last tier. So the last tiers get shorter and shorter, step by
/// step.
class Tiers {
 public:
  /// A tier takes `blocks` blocks, and the GPU holds `resident` blocks at once.
  Tiers(int layers, int tallest, int blocks, int resident) : layers_(layers), height_(tallest) {
    // A small grid is spread evenly over the tiers that can all start at once.
    const std::int64_t even_height = ceil_div(layers, std::max(resident / blocks, 1));
    if (even_height <= std::min(tallest, tallest_even_tier)) {
      height_ = std::max(static_cast<int>(even_height), 1);
    } else {
      step_ = std::max(drop_per_wave * blocks / resident, 1);
      short_tiers_ = (tallest - 1) / step_;
    }
    while (count_ < short_tiers_ && layers_in_last(count_) < layers) ++count_;
    count_ += static_cast<int>(ceil_div(std::max(layers - layers_in_last(count_), 0), height_));
  }

  int count() const { return count_; }

  struct Layers {
    int first, count;
  };

  /// Tiers are measured from the top down, so the first one takes what is left.
  WARPGAUGE_HOST_DEVICE Layers operator[](int tier) const {
    const int above = count_ - 1 - tier;
    const int end = layers_ - layers_in_last(above);
    const int room = above < short_tiers_ ? (above + 1) * step_ : height_;
    const int height = room < end ? room : end;
    return {end - height, height};
  }

 private:
  static constexpr int tallest_even_tier = 20;
  /// How many layers shorter the tiers get while one GPU-full of blocks starts.
  static constexpr int drop_per_wave = 12;

  WARPGAUGE_HOST_DEVICE int layers_in_last(int tiers) const {
    const int short_ones = tiers < short_tiers_ ? tiers : short_tiers_;
    return step_ * (short_ones * (short_ones + 1) >> 1) + (tiers - short_ones) * height_;
  }

  int layers_;
  int count_ = 0;
  int height_;
  int step_ = 0;  // the last tier's height, and how much taller each short one before it is
  int short_tiers_ = 0;
};

}  // namespace warpgauge::hex_skew
