#pragma once

#include <concepts>
#include <functional>
#include <iterator>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "warpgauge/bench/variant.hpp"

// The one place where the types of `compare`'s arguments meet the harness.

namespace warpgauge {
namespace detail {

/// An array among the arguments, without its type.
struct DeclaredArray {
  Role role = Role::input;
  ElementInfo element{};
  std::vector<std::int64_t> extents{};
  std::optional<const void*> data{};       // If unset, its values are generated.
  std::optional<std::int64_t> capacity{};  // the length of its container
  std::optional<std::pair<double, double>> range{};
  std::size_t position = 0;  // among all the arguments
  ElementInfo in_reference{};
};

struct DeclaredArguments {
  std::size_t count = 0;
  std::vector<DeclaredArray> arrays{};
  // By their positions:
  std::map<std::size_t, std::int64_t> integers{};
  std::map<std::size_t, double> scalars{};
};

}  // namespace detail

/// What `in`, `out`, `in_out` and `scratch` return.
template <class T>
struct ArrayArgument {
  /// The range of generated values. By default that is -1 to 1, and for integers 0 to 99.
  ArrayArgument between(double low, double high) const {
    ArrayArgument changed = *this;
    changed.declared.range = {low, high};
    return changed;
  }

  detail::DeclaredArray declared;
};

namespace detail {

template <class T, std::integral... Extents>
ArrayArgument<T> declare_array(Role role, Extents... extents) {
  static_assert(!std::is_void_v<T> && sizeof...(Extents) > 0,
                "a generated array needs its type and its extents, as in in<float>(n)");
  static_assert(Number<T>, "declare an array of structs by its numbers, and cast it in a lambda");
  return {{role, element_info<T>(), {static_cast<std::int64_t>(extents)...}}};
}

template <class Unused, class T, std::integral... Extents>
  requires(sizeof...(Extents) > 0)
auto declare_array(Role role, T* const& data, Extents... extents) {
  auto array = declare_array<std::remove_const_t<T>>(role, extents...);
  array.declared.data = data;
  return array;
}

template <class Unused, class Container, std::integral... Extents>
  requires requires(const Container& values) { std::data(values) + std::size(values); }
auto declare_array(Role role, const Container& values, Extents... extents) {
  if constexpr (sizeof...(Extents) == 0) {
    return declare_array<Unused>(role, values, std::size(values));
  } else {
    auto array = declare_array<Unused>(role, std::to_address(std::data(values)), extents...);
    array.declared.capacity = std::ssize(values);
    return array;
  }
}

/// How an argument reaches a function. With `Wide`, arrays of shorter floats come in that type.
template <class Argument, class Wide>
struct Passing {
  using Pointee = std::remove_cv_t<std::remove_pointer_t<std::decay_t<Argument>>>;
  static_assert(!std::is_pointer_v<std::decay_t<Argument>> || !Number<Pointee> ||
                    std::is_same_v<Pointee, char>,
                "wrap each array in in(), out(), in_out() or scratch()");
  using Type = std::decay_t<const Argument>;
  static constexpr bool may_be_size = std::is_integral_v<Argument> && sizeof(Argument) >= 4;

  static constexpr bool is_scalar =
      std::is_same_v<Argument, float> || std::is_same_v<Argument, double>;

  /// `verify` may have another value for a size or a scalar.
  static decltype(auto) from(const Argument* value, [[maybe_unused]] void* other) {
    if constexpr (may_be_size || is_scalar) {
      using Other = std::conditional_t<is_scalar, double, std::int64_t>;
      return other != nullptr ? static_cast<Argument>(*static_cast<Other*>(other))
                              : Argument{*value};
    } else {
      return *value;
    }
  }
  static void list([[maybe_unused]] const Argument& value, [[maybe_unused]] std::size_t position,
                   [[maybe_unused]] DeclaredArguments& declared) {
    if constexpr (may_be_size) declared.integers[position] = static_cast<std::int64_t>(value);
    if constexpr (is_scalar) declared.scalars[position] = value;
  }
};

template <class T, class Wide>
struct Passing<ArrayArgument<T>, Wide> {
  using Element = std::conditional_t<!std::is_integral_v<T> && sizeof(T) < sizeof(Wide), Wide, T>;
  using Type = Element*;
  static Type from(const ArrayArgument<T>* /*array*/, void* copy) {
    return static_cast<Type>(copy);
  }
  static void list(const ArrayArgument<T>& array, std::size_t position,
                   DeclaredArguments& declared) {
    std::vector<DeclaredArray>& arrays = declared.arrays;
    arrays.push_back(array.declared);
    arrays.back().position = position;
    arrays.back().in_reference = element_info<Element>();
  }
};

/// No type is shorter than this, so none is widened to it.
using Unwidened = char;

template <class Argument, class Wide = Unwidened>
using Passed = typename Passing<Argument, Wide>::Type;

/// Gets the address of each array's copy, at the array's position among the arguments. A number's
/// place may hold the address of another value for it.
using ErasedCall = std::function<void(std::span<void* const> copies, CUstream_st*)>;

struct ErasedLauncher {
  std::string name;
  VariantOptions options;
  ErasedCall call;
};

/// It refers to the arguments and the functions of one call of `compare`.
struct ErasedContest {
  DeclaredArguments arguments;
  ErasedCall reference{};
  std::vector<ErasedLauncher> launchers{};
};

/// Finds the most arguments that the reference takes, and then the least widening.
template <class Wide, class Reference, class... Arguments, std::size_t... Positions>
void erase_reference(ErasedContest& contest, Reference& reference,
                     std::tuple<const Arguments&...> all, std::index_sequence<Positions...> taken) {
  using Types = std::tuple<Arguments...>;
  if constexpr (std::is_invocable_v<Reference&,
                                    Passed<std::tuple_element_t<Positions, Types>, Wide>...>) {
    std::size_t position = 0;
    std::apply(
        [&](const Arguments&... each) {
          (Passing<Arguments, Wide>::list(each, position++, contest.arguments), ...);
        },
        all);
    contest.reference = [&reference, all](std::span<void* const> copies, CUstream_st* /*stream*/) {
      reference(Passing<std::tuple_element_t<Positions, Types>, Wide>::from(
          std::addressof(std::get<Positions>(all)), copies[Positions])...);
    };
  } else if constexpr (!std::is_same_v<Wide, double>) {
    using Wider = std::conditional_t<std::is_same_v<Wide, Unwidened>, float, double>;
    erase_reference<Wider>(contest, reference, all, taken);
  } else if constexpr (sizeof...(Positions) > 1) {
    erase_reference<Unwidened>(contest, reference, all,
                               std::make_index_sequence<sizeof...(Positions) - 1>{});
  } else {
    static_assert(std::is_void_v<Reference>,
                  "the reference must take the arguments, or the first of them; a lambda can adapt "
                  "any other");
  }
}

template <class Launchers, class Reference, class... Arguments>
ErasedContest erase_types(const Launchers& launchers, Reference& reference,
                          const Arguments&... arguments) {
  ErasedContest contest{{sizeof...(Arguments)}};
  erase_reference<Unwidened>(contest, reference, std::tie(arguments...),
                             std::index_sequence_for<Arguments...>{});
  [&]<std::size_t... Positions>(std::index_sequence<Positions...>) {
    for (const auto& launcher : launchers) {
      const auto call = [&](std::span<void* const> copies, CUstream_st* stream) {
        launcher.call(
            Passing<Arguments, Unwidened>::from(std::addressof(arguments), copies[Positions])...,
            stream);
      };
      contest.launchers.push_back({launcher.name, launcher.options, call});
    }
  }(std::index_sequence_for<Arguments...>{});
  return contest;
}

}  // namespace detail
}  // namespace warpgauge
