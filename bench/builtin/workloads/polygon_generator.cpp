#include "builtin/workloads/polygon_generator.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <numbers>
#include <numeric>
#include <span>
#include <utility>

#include "formats/polygon_pairs.hpp"

namespace warpgauge {
namespace {

using Vertex = Overlap::Vertex;
using Kind = Overlap::Pairs;
using PlanePoint = std::complex<double>;  // multiplying by one rotates and scales
using Contour = std::vector<PlanePoint>;

constexpr double full_turn = 2 * std::numbers::pi;

Vertex rounded(PlanePoint point) {
  return {static_cast<float>(point.real()), static_cast<float>(point.imag())};
}

/// A rotation by 2 atan(t), which needs no sine.
PlanePoint rotation(double t) { return PlanePoint(1 - t * t, 2 * t) / (1 + t * t); }
PlanePoint any_direction(Dice& dice) { return std::polar(1.0, full_turn * dice.unit()); }
PlanePoint within(double reach, Dice& dice) {
  return {dice.between(-reach, reach), dice.between(-reach, reach)};
}
/// Evenly spread over the orders of magnitude between the two.
double magnitude(double low, double high, Dice& dice) {
  return low * std::pow(high / low, dice.unit());
}

/// Polygons with their corners on an ellipse of about unit size near the origin, in either winding.
/// Each corner stays in a sector of its own, so that rounding cannot make a dent.
class Ovals {
 public:
  explicit Ovals(int corners)
      : corners_(corners), step_(std::polar(1.0, full_turn / corners)), jitter_(1.0 / corners) {}

  template <class Visit>
  void draw(Dice& dice, const Visit& visit) const {
    const PlanePoint centre = within(0.5, dice);
    const PlanePoint heading = any_direction(dice);
    const PlanePoint first_axis = heading * dice.between(0.5, 1.5);
    const PlanePoint second_axis = PlanePoint(-heading.imag(), heading.real()) *
                                   dice.between(0.5, 1.5) * (dice.chance(0.5) ? 1.0 : -1.0);
    PlanePoint sector = 1;
    for (int i = 0; i < corners_; ++i, sector *= step_) {
      const PlanePoint spoke = sector * rotation(dice.between(-jitter_, jitter_));
      visit(centre + spoke.real() * first_axis + spoke.imag() * second_axis);
    }
  }

 private:
  int corners_;
  PlanePoint step_;
  double jitter_;
};

/// Makes one pair of a hard kind. It may draw any points: `store` takes their hull.
class HardPair {
 public:
  HardPair(Kind kind, int vertices, Dice& dice)
      : dice_(dice), vertices_(vertices), a_(oval()), b_(oval()) {
    shape(kind == Kind::hard ? static_cast<Kind>(dice.below(static_cast<int>(Kind::hard))) : kind);
    if (dice.chance(0.5)) std::swap(a_, b_);
  }

  void store(std::span<Vertex> a, std::span<Vertex> b) {
    store(a_, a);
    store(b_, b);
  }

 private:
  void shape(Kind kind) {
    switch (kind) {
      case Kind::identical:
        b_ = a_;
        return move_both(magnitude(1, 100, dice_), within(100, dice_));
      case Kind::ulps_apart:
        b_ = a_;
        for (PlanePoint& point : b_) point += within(0x1p-22 * std::abs(point), dice_);
        return;
      case Kind::barely_rotated:
        b_ = a_;
        return move(b_, rotation(magnitude(1e-8, 1e-3, dice_)), 0);
      case Kind::shared_vertices:
        b_ = a_;
        b_[dice_.below(std::ssize(b_))] = within(2, dice_);
        return;
      case Kind::lattice:
        return on_lattice();
      case Kind::near_lattice:
        on_lattice();
        if (dice_.chance(0.5)) move(b_, 1, any_direction(dice_) * magnitude(1e-7, 1e-2, dice_));
        return move_both(any_direction(dice_) * magnitude(0.1, 10, dice_), 0);
      case Kind::apart:
        return move(b_, 1, any_direction(dice_) * magnitude(2, 1e4, dice_));
      case Kind::far:
        return move_both(1, any_direction(dice_) * magnitude(1e2, 1e7, dice_));
      case Kind::scaled:
        return move_both(magnitude(1e-15, 1e15, dice_), 0);
      case Kind::speck:
        return speck();
      case Kind::slivers:
        return slivers();
      case Kind::short_edge:
        return short_edges();
      case Kind::random:
      case Kind::uneven:
      case Kind::hard:
        return;
    }
  }

  Contour oval() {
    Contour outline;
    Ovals(3 + static_cast<int>(dice_.below(vertices_ - 2))).draw(dice_, [&](PlanePoint point) {
      outline.push_back(point);
    });
    return outline;
  }

  static void move(Contour& outline, PlanePoint factor, PlanePoint offset) {
    for (PlanePoint& point : outline) point = point * factor + offset;
  }

  void move_both(PlanePoint factor, PlanePoint offset) {
    move(a_, factor, offset);
    move(b_, factor, offset);
  }

  /// Puts the corners on a small exact grid, so that edges are shared or collinear, corners touch
  /// edges and each other, and some polygons are segments or points.
  void on_lattice() {
    const auto place = [&](int side) {
      return PlanePoint(static_cast<double>(dice_.below(side)),
                        static_cast<double>(dice_.below(side)));
    };
    for (Contour* outline : {&a_, &b_}) {
      const PlanePoint corner = place(3);
      const PlanePoint sides = place(4);
      if (dice_.chance(0.5)) {
        *outline = {corner, corner + sides.real(), corner + sides, corner + sides - sides.real()};
      } else {
        std::ranges::generate(*outline, [&] { return corner + place(4); });
      }
    }
    const int fineness = dice_.chance(0.5) ? 4 : 1 << 16;
    move_both((place(fineness) + 1.0) / static_cast<double>(fineness), place(8) - PlanePoint(4, 4));
  }

  /// A very small polygon inside the other, or on an edge or a corner of it.
  void speck() {
    const std::array places{(a_[0] + a_[1] + a_[2]) / 3.0, a_[0] + dice_.unit() * (a_[1] - a_[0]),
                            a_[0]};
    const PlanePoint place = places[dice_.below(places.size())];
    move(b_, magnitude(1e-9, 0.1, dice_), place);
    if (dice_.chance(0.5)) move_both(1, -place);
  }

  /// A very thin polygon across the other, or two that are nearly parallel.
  void slivers() {
    const auto flatten = [&](Contour& outline) {
      const double thickness = magnitude(1e-8, 1e-2, dice_);
      for (PlanePoint& point : outline) point.imag(point.imag() * thickness);
    };
    flatten(a_);
    if (dice_.chance(0.5)) {
      flatten(b_);
      move(b_, rotation(magnitude(1e-8, 0.1, dice_)), 0);
    }
    const std::array headings{PlanePoint(1, 0), PlanePoint(0, 1), any_direction(dice_),
                              any_direction(dice_)};
    move_both(headings[dice_.below(headings.size())], 0);
  }

  /// Each polygon has an edge at the origin that is shorter than the rounding of its other corners.
  void short_edges() {
    for (Contour* outline : {&a_, &b_}) {
      move(*outline, 1, -outline->front());
      const PlanePoint half = ((*outline)[1] - outline->back()) * magnitude(1e-12, 1e-6, dice_);
      outline->front() = half;
      outline->insert(outline->begin(), -half);
    }
  }

  /// Stores the hull in either winding and from any corner. Spare slots get repeated vertices, or
  /// the middle of an edge where a float holds that exactly.
  void store(const Contour& outline, std::span<Vertex> slots) {
    std::vector<formats::Vertex> ring;
    for (const PlanePoint point : outline) ring.push_back({rounded(point).x, rounded(point).y});
    ring = formats::convex_hull(std::move(ring));
    ring.resize(std::min(ring.size(), slots.size()));
    while (ring.size() < slots.size()) {
      const std::int64_t edge = dice_.below(std::ssize(ring));
      const formats::Vertex from = ring[edge];
      const formats::Vertex to = ring[(edge + 1) % ring.size()];
      const formats::Vertex middle{std::midpoint(from[0], to[0]), std::midpoint(from[1], to[1])};
      const auto exact = [&](int k) {
        return double{middle[k]} - from[k] == double{to[k]} - middle[k];
      };
      ring.insert(ring.begin() + edge + 1,
                  exact(0) && exact(1) && dice_.chance(0.5) ? middle : from);
    }
    std::ranges::rotate(ring, ring.begin() + dice_.below(std::ssize(ring)));
    if (dice_.chance(0.5)) std::ranges::reverse(ring);
    for (std::size_t i = 0; i < slots.size(); ++i) slots[i] = {ring[i][0], ring[i][1]};
  }

  Dice& dice_;
  int vertices_;
  Contour a_, b_;
};

}  // namespace

std::vector<std::string> polygon_pair_kinds() {
  return {"random",          "uneven",  "identical",    "ulps-apart", "barely-rotated",
          "shared-vertices", "lattice", "near-lattice", "apart",      "far",
          "scaled",          "speck",   "slivers",      "short-edge", "hard"};
}

void generate_polygon_pairs(View<const Vertex, Host> a, View<const Vertex, Host> b,
                            const Overlap::Params& params, Random& random) {
  const Ovals ovals(params.vertices);
  random.each(params.n, [&](std::int64_t i, Dice& dice) {
    const auto slots = [&](View<const Vertex, Host> polygons) {
      return std::span(&writable(polygons)[i * params.vertices], params.vertices);
    };
    if (params.pairs != Kind::random) {
      return HardPair(params.pairs, params.vertices, dice).store(slots(a), slots(b));
    }
    for (auto slot : {slots(a).begin(), slots(b).begin()}) {
      ovals.draw(dice, [&](PlanePoint point) { *slot++ = rounded(point); });
    }
  });
}

}  // namespace warpgauge
