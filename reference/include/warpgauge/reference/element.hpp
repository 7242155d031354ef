#pragma once

#include <bit>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <type_traits>

#include "warpgauge/core/buffers.hpp"

namespace warpgauge {

/// half, bfloat16 and float8, known by what they do so that this header needs no CUDA.
template <class T>
concept ShortFloat = sizeof(T) <= 2 && std::is_class_v<T> && requires(T value) {
  static_cast<float>(value);
  T(1.0F);
};

/// The element types that can be generated, and compared within a tolerance.
template <class T>
concept Number = std::is_arithmetic_v<T> || ShortFloat<T>;

/// Conversions that also work for those.
template <Number T>
double as_double(const T& value) {
  if constexpr (ShortFloat<T>) {
    return static_cast<float>(value);
  } else {
    return static_cast<double>(value);
  }
}

template <Number T>
T from_double(double value) {
  if constexpr (ShortFloat<T>) {
    return T(static_cast<float>(value));
  } else {
    return static_cast<T>(value);
  }
}

/// The distance between neighbouring Ts at `value`.
template <Number T>
double ulp_at(double value) {
  if constexpr (std::is_integral_v<T>) {
    return 1;
  } else {
    const T here = from_double<T>(std::abs(value));
    T neighbour = here;
    // The lowest bit comes first. That neighbour has the same exponent, so it is no infinity.
    std::as_writable_bytes(std::span(&neighbour, 1)).front() ^= std::byte{1};
    return std::abs(as_double(neighbour) - as_double(here));
  }
}

/// Unlike ==, this tells 0 from -0, and finds a NaN equal to itself.
template <class T>
bool same_bits(const T& a, const T& b) {
  return std::memcmp(std::as_bytes(std::span(&a, 1)).data(), std::as_bytes(std::span(&b, 1)).data(),
                     sizeof(T)) == 0;
}

/// memcmp on all cores.
bool same_bytes(const void* a, const void* b, std::int64_t bytes);

/// The shortest text that reads back as the same value, and "bytes 00 ff".
std::string number_text(float value);
std::string number_text(double value);
std::string bytes_text(std::span<const std::byte> bytes);

/// An element as an error message shows it.
template <class T>
std::string element_text(const T& value) {
  if constexpr (std::is_integral_v<T>) {
    return std::to_string(value);
  } else if constexpr (std::is_floating_point_v<T>) {
    return number_text(value);
  } else if constexpr (ShortFloat<T>) {
    return number_text(static_cast<float>(value));
  } else if constexpr (requires { value.x, value.y, value.z; }) {
    return std::string("(") + element_text(value.x) + ", " + element_text(value.y) + ", " +
           element_text(value.z) + ")";
  } else if constexpr (requires { value.x, value.y; }) {
    return std::string("(") + element_text(value.x) + ", " + element_text(value.y) + ")";
  } else {
    return bytes_text(std::as_bytes(std::span(&value, 1)));
  }
}

namespace detail {

template <class T>
ElementInfo element_info() {
  using Kind = ElementInfo::Kind;
  ElementInfo info = element_layout<T>();
  info.text = [](const void* element) { return element_text(*static_cast<const T*>(element)); };
  if constexpr (Number<T>) {
    info.as_real = [](const void* element) { return as_double(*static_cast<const T*>(element)); };
    info.set_real = [](void* at, double value) { *static_cast<T*>(at) = from_double<T>(value); };
  }
  if constexpr (std::is_integral_v<T>) {
    info.kind = std::is_signed_v<T> ? Kind::signed_integer : Kind::unsigned_integer;
    if (std::is_same_v<T, bool>) info.kind = Kind::boolean;
    info.as_integer = [](const void* at) -> std::int64_t { return *static_cast<const T*>(at); };
  } else if constexpr (Number<T>) {
    info.ulp_at = ulp_at<T>;
    constexpr double bfloat_step_at_one = sizeof(T) == 1 ? 0x1p-2 : 0x1p-7;
    info.kind = ulp_at<T>(1) == bfloat_step_at_one ? Kind::bfloat : Kind::floating;
  }
  return info;
}

}  // namespace detail
}  // namespace warpgauge
