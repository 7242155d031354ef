#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

#include "problem/array.hpp"

namespace warpgauge::bench {

/// The elements of an array, for code that runs on the host and on the GPU. An index counts
/// elements in memory.
class Numbers {
 public:
  Numbers() = default;
  explicit Numbers(const Array& array)
      : data_(array.data), kind_(array.element.kind), bytes_(array.element.bytes) {}

  __host__ __device__ bool is_floating() const {
    return kind_ == Kind::floating || kind_ == Kind::bfloat;
  }

  __host__ __device__ double operator[](std::int64_t i) const {
    if (kind_ != Kind::floating || bytes_ < 4) return read_short_or_whole(*this, i);
    return bytes_ == 4 ? at<float>(i) : at<double>(i);
  }

  /// For a floating-point type.
  __host__ __device__ void set(std::int64_t i, double value) const {
    if (bytes_ == 4) {
      at<float>(i) = float(value);
    } else if (bytes_ == 8) {
      at<double>(i) = value;
    } else if (bytes_ == 2 && kind_ == Kind::floating) {
      at<__half>(i) = __half(float(value));
    } else if (bytes_ == 2) {
      at<__nv_bfloat16>(i) = __nv_bfloat16(float(value));
    } else if (kind_ == Kind::floating) {
      at<__nv_fp8_e4m3>(i) = __nv_fp8_e4m3(value);
    } else {
      at<__nv_fp8_e5m2>(i) = __nv_fp8_e5m2(value);
    }
  }

  /// Gives element `i` the value of element `j` of `from`. An integer can only take an integer's.
  __host__ __device__ void assign(std::int64_t i, const Numbers& from, std::int64_t j) const {
    if (has_type_of(from)) return copy_bytes(i, from.data_ + j * bytes_);
    if (is_floating()) return set(i, from[j]);
    // CUDA's hosts and GPUs are little-endian, so a narrower integer is the first bytes.
    const std::uint64_t bits = from.integer_bits(j);
    copy_bytes(i, reinterpret_cast<const std::byte*>(&bits));
  }

  /// Whether element `i` has the same value in both, exactly. A NaN equals a NaN.
  __host__ __device__ bool equals(const Numbers& other, std::int64_t i) const {
    if (!is_floating() || !other.is_floating()) return are_equal(*this, other, i);
    const double ours = (*this)[i];
    const double theirs = other[i];
    return ours == theirs || (std::isnan(ours) && std::isnan(theirs));
  }

  __host__ __device__ bool is_filled_with(std::int64_t i, int byte) const {
    for (std::int64_t at = i * bytes_; at < (i + 1) * bytes_; ++at) {
      if (int(data_[at]) != byte) return false;
    }
    return true;
  }

 private:
  using Kind = ElementInfo::Kind;

  template <class T>
  __host__ __device__ T& at(std::int64_t i) const {
    return reinterpret_cast<T*>(data_)[i];
  }

  // A kernel reads elements in dozens of places. With these two inlined at each, it would take
  // minutes to compile.
  __host__ __device__ __noinline__ static double read_short_or_whole(Numbers from, std::int64_t i) {
    const std::int64_t bytes = from.bytes_;
    if (from.kind_ == Kind::floating) {
      return bytes == 2 ? float(from.at<__half>(i)) : float(from.at<__nv_fp8_e4m3>(i));
    }
    if (from.kind_ == Kind::bfloat) {
      return bytes == 2 ? float(from.at<__nv_bfloat16>(i)) : float(from.at<__nv_fp8_e5m2>(i));
    }
    const std::uint64_t bits = from.integer_bits(i);
    return from.is_signed() ? double(std::int64_t(bits)) : double(bits);
  }

  /// For two types of which at most one is floating-point.
  __host__ __device__ __noinline__ static bool are_equal(Numbers first, Numbers second,
                                                         std::int64_t i) {
    if (first.kind_ == Kind::other || second.kind_ == Kind::other) {
      for (std::int64_t byte = i * first.bytes_; byte < (i + 1) * first.bytes_; ++byte) {
        if (first.data_[byte] != second.data_[byte]) return false;
      }
      return true;
    }
    // Large integers that differ can round to one double.
    return first[i] == second[i] && first.whole_bits(i) == second.whole_bits(i);
  }

  __host__ __device__ bool is_signed() const { return kind_ == Kind::signed_integer; }
  __host__ __device__ bool has_type_of(const Numbers& other) const {
    return kind_ == other.kind_ && bytes_ == other.bytes_;
  }

  __host__ __device__ std::uint64_t integer_bits(std::int64_t i) const {
    if (bytes_ == 8) return at<std::uint64_t>(i);
    if (bytes_ == 4) return is_signed() ? std::int64_t{at<std::int32_t>(i)} : at<std::uint32_t>(i);
    if (bytes_ == 2) return is_signed() ? std::int64_t{at<std::int16_t>(i)} : at<std::uint16_t>(i);
    if (kind_ == Kind::boolean) return at<std::uint8_t>(i) == 0 ? 0 : 1;
    return is_signed() ? std::int64_t{at<std::int8_t>(i)} : at<std::uint8_t>(i);
  }

  /// For a whole number of any type, modulo 2^64.
  __host__ __device__ std::uint64_t whole_bits(std::int64_t i) const {
    if (!is_floating()) return integer_bits(i);
    const double value = (*this)[i];
    return value < 0 ? std::int64_t(value) : std::uint64_t(std::fmod(value, 0x1p64));
  }

  __host__ __device__ void copy_bytes(std::int64_t i, const std::byte* from) const {
    // A struct need not be aligned to its size.
    if (kind_ != Kind::other && bytes_ == 4) {
      memcpy(&at<std::uint32_t>(i), __builtin_assume_aligned(from, 4), 4);
    } else {
      memcpy(data_ + i * bytes_, from, bytes_);
    }
  }

  std::byte* data_ = nullptr;
  Kind kind_ = Kind::other;
  std::int64_t bytes_ = 0;
};

/// An array's dimensions, innermost first, without those that have only one index.
struct LongAxes {
  LongAxes() = default;
  explicit LongAxes(const Array& array) {
    for (auto axis = array.axes.rbegin(); axis != array.axes.rend(); ++axis) {
      if (axis->extent > 1 && array.size() > 0) axes[count++] = *axis;
    }
  }

  /// Where the element at that row-major position lies.
  __host__ __device__ std::int64_t index_of(std::int64_t position) const {
    std::int64_t index = 0;
    for (int i = 0; i < count; ++i) {
      index += position % axes[i].extent * axes[i].stride;
      position /= axes[i].extent;
    }
    return index;
  }

  static constexpr int most = 48;  // No memory holds an array with more.
  Shape::Axis axes[most]{};        // NOLINT(modernize-avoid-c-arrays): device code indexes it.
  int count = 0;
};

}  // namespace warpgauge::bench
