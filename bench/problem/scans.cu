#include "problem/elementwise.cuh"
#include "problem/numbers.cuh"
#include "problem/scans.hpp"

namespace warpgauge::bench {
namespace {

struct FiniteRange : ValueRange {
  __host__ __device__ void operator+=(double value) {
    if (std::isfinite(value)) *this += FiniteRange{{value, value}};
  }
  __host__ __device__ void operator+=(const FiniteRange& other) {
    low = other.low < low ? other.low : low;
    high = other.high > high ? other.high : high;
  }
};

struct Distance {
  double apart = 0;
  double size = 0;

  __host__ __device__ void operator+=(const Distance& other) {
    apart += other.apart;
    size += other.size;
  }
};

struct LeastIndex {
  std::int64_t index = INT64_MAX;

  __host__ __device__ void operator+=(const LeastIndex& other) {
    index = other.index < index ? other.index : index;
  }
};

}  // namespace

ValueRange finite_range(const Array& array) {
  const Numbers x(array);
  return sum_over<FiniteRange>(array.memory, array.size(),
                               [=] __host__ __device__(std::int64_t i) { return x[i]; });
}

bool holds_fractions(const Array& array) {
  const Numbers x(array);
  const auto is_fraction = [=] __host__ __device__(std::int64_t i) {
    return x[i] > std::floor(x[i]);
  };
  return x.is_floating() && any_index(array.memory, array.size(), is_fraction);
}

bool holds_nan(const Array& array) {
  const Numbers x(array);
  const auto is_nan = [=] __host__ __device__(std::int64_t i) { return std::isnan(x[i]); };
  return x.is_floating() && any_index(array.memory, array.size(), is_nan);
}

bool is_finite(const Array& array) {
  const Numbers x(array);
  const auto is_odd = [=] __host__ __device__(std::int64_t i) { return !std::isfinite(x[i]); };
  return !x.is_floating() || !any_index(array.memory, array.size(), is_odd);
}

bool is_sorted(const Array& array) {
  const Numbers x(array);
  const auto rises = [=] __host__ __device__(std::int64_t i) { return x[i] < x[i + 1]; };
  const auto falls = [=] __host__ __device__(std::int64_t i) { return x[i] > x[i + 1]; };
  return !any_index(array.memory, array.size() - 1, rises) ||
         !any_index(array.memory, array.size() - 1, falls);
}

double sum_of(const Array& array, Summand summand) {
  const Numbers x(array);
  return sum_over<double>(array.memory, array.size(), [=] __host__ __device__(std::int64_t i) {
    if (summand == Summand::exponential) return std::exp(x[i]);
    if (summand == Summand::finite_size) return std::isfinite(x[i]) ? std::abs(x[i]) : 0;
    return summand == Summand::square ? x[i] * x[i] : x[i];
  });
}

double relative_distance(const Array& first, const Array& second) {
  const Array beside = in_memory(second, first.memory);
  const Numbers x(first);
  const Numbers y(beside);
  const auto sum =
      sum_over<Distance>(first.memory, first.size(), [=] __host__ __device__(std::int64_t i) {
        if (!std::isfinite(x[i])) return Distance{};
        return Distance{std::isfinite(y[i]) ? std::abs(x[i] - y[i]) : NAN, std::abs(x[i])};
      });
  return sum.apart == 0 ? 0 : sum.apart / sum.size;
}

bool any_differs(const Array& first, const Array& second, double share) {
  const Array beside = in_memory(second, first.memory);
  const Numbers x(first);
  const Numbers y(beside);
  return any_index(first.memory, first.size(), [=] __host__ __device__(std::int64_t i) {
    if (x.equals(y, i)) return false;
    return !x.is_floating() || std::isinf(y[i]) ||
           !(std::abs(x[i] - y[i]) <= share * std::abs(y[i]));
  });
}

std::optional<std::int64_t> first_different_byte(const Array& first, const Array& second) {
  const Array beside = in_memory(second, first.memory);
  const std::byte* const x = first.data;
  const std::byte* const y = beside.data;
  if (first.memory != Memory::device && same_bytes(x, y, first.bytes())) return std::nullopt;
  const auto found =
      sum_over<LeastIndex>(first.memory, first.bytes(), [=] __host__ __device__(std::int64_t i) {
        return x[i] == y[i] ? LeastIndex{} : LeastIndex{i};
      });
  return found.index < first.bytes() ? std::optional(found.index) : std::nullopt;
}

}  // namespace warpgauge::bench
