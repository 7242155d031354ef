#pragma once

#include <filesystem>
#include <iostream>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "warpgauge/bench/job.hpp"
#include "warpgauge/bench/suite.hpp"
#include "warpgauge/detail/launchers.hpp"

// Checks and times plain launchers against a plain CPU function. docs/reference/compare.md
// describes it.

namespace warpgauge {

// Each of these four declares an array among the arguments. Functions get a `T*` to a copy of it.
//
//   in<float>(rows, columns)     generated
//   in(values)                   a std::vector or another contiguous container, flat
//   in(values, rows, columns)    the same with its extents
//   in(pointer, rows, columns)   the caller's host or device memory, which is only read

/// An array that launchers must leave as it is.
template <class T = void, class... Source>
auto in(const Source&... source) {
  return detail::declare_array<T>(Role::input, source...);
}

/// One that they must write in full, whatever it held.
template <class T = void, class... Source>
auto out(const Source&... source) {
  return detail::declare_array<T>(Role::output, source...);
}

/// One that they update, or write in part. It is restored outside the timed region.
template <class T = void, class... Source>
auto in_out(const Source&... source) {
  return detail::declare_array<T>(Role::in_out, source...);
}

/// One that they may overwrite with anything. It is restored too.
template <class T = void, class... Source>
auto scratch(const Source&... source) {
  return detail::declare_array<T>(Role::scratch, source...);
}

/// A named function that takes these arguments. It launches on the default stream, unless it takes
/// a `cudaStream_t` after them.
template <class... Arguments>
struct Launcher {
  template <class Function>
  Launcher(std::string its_name, Function function, VariantOptions its_options = {})
      : name(std::move(its_name)), options(std::move(its_options)) {
    if constexpr (std::is_invocable_v<Function&, const Arguments&...>) {
      options.default_stream = true;
      call = [function](const Arguments&... arguments, CUstream_st* /*stream*/) mutable {
        function(arguments...);
      };
    } else {
      static_assert(std::is_invocable_v<Function&, const Arguments&..., CUstream_st*>,
                    "a launcher must take the arguments, and may take a cudaStream_t after them; "
                    "a lambda can adapt any other");
      call = function;
    }
  }

  std::string name;
  VariantOptions options;
  std::function<void(const Arguments&..., CUstream_st*)> call;
};

/// How launchers are compared.
struct CompareSettings {
  std::string name = "compare";  // the workload's, in the results
  /// `pinned`, `pageable` and `mapped` time the trip from the host too. `cpu`, which stands alone,
  /// is for functions that take host pointers.
  std::vector<std::string> paths{"device"};
  bench::Launch launch = bench::Launch::automatic;
  bool cold_cache = true;
  double flops = 0;                      // the operations of one call, for its limit
  std::optional<double> bytes{};         // its least traffic, if that is not all of the arrays
  std::optional<Tolerance> tolerance{};  // in place of the derived one
  bool reference_on_gpu = false;         // The reference takes device pointers too.
};

/// How launchers are verified.
struct VerifySettings {
  std::string name = "verify";  // the workload's, in the results
  bool on_cpu = false;          // The launchers take host pointers.
  std::optional<Tolerance> tolerance{};
  bool reference_on_gpu = false;
  Verification::Domain domain{};                     // of the values that the data may be given
  std::vector<std::int64_t> fixed{};                 // extents that must not change
  std::optional<std::vector<std::string>> stress{};  // if set, only these kinds of variation
  std::vector<std::string> skip{};                   // and not these
  double budget_seconds = bench::default_budget_seconds;  // for each launcher
};

/// What `compare` or `verify` found.
struct CompareResults : core::Results {
  /// Whether some case passed, and none failed.
  explicit operator bool() const { return passed(); }
  /// The tables and the diagnoses, for a terminal.
  std::string text() const;
  /// Writes results.json and the reports.
  void save(const std::filesystem::path& folder) const;
};

std::ostream& operator<<(std::ostream& stream, const CompareResults& results);

namespace detail {
CompareResults compare_launchers(const CompareSettings& settings, const ErasedContest& contest);
CompareResults verify_launchers(const VerifySettings& settings, const ErasedContest& contest);
}  // namespace detail

/// Checks each launcher against `reference`, and times those that are right, on the current GPU
/// and in this process. With no GPU, every case is skipped. Bad settings or arrays are a
/// UsageError.
///
/// The reference takes the same arguments or the first of them, with host pointers. It may take
/// `float*` or `double*` for arrays of a shorter floating-point type.
template <class Reference, class... Arguments>
CompareResults compare(const CompareSettings& settings,
                       const std::vector<Launcher<detail::Passed<Arguments>...>>& launchers,
                       Reference reference, const Arguments&... arguments) {
  return detail::compare_launchers(settings,
                                   detail::erase_types(launchers, reference, arguments...));
}

/// The same with the default settings.
template <class Reference, class... Arguments>
CompareResults compare(const std::vector<Launcher<detail::Passed<Arguments>...>>& launchers,
                       Reference reference, const Arguments&... arguments) {
  const CompareSettings defaults;
  return compare(defaults, launchers, std::move(reference), arguments...);
}

/// Checks each launcher as `compare` does, and then on other values, and on other sizes where an
/// integer argument gives an extent. It times nothing.
template <class Reference, class... Arguments>
CompareResults verify(const VerifySettings& settings,
                      const std::vector<Launcher<detail::Passed<Arguments>...>>& launchers,
                      Reference reference, const Arguments&... arguments) {
  return detail::verify_launchers(settings,
                                  detail::erase_types(launchers, reference, arguments...));
}

/// The same with the default settings.
template <class Reference, class... Arguments>
CompareResults verify(const std::vector<Launcher<detail::Passed<Arguments>...>>& launchers,
                      Reference reference, const Arguments&... arguments) {
  const VerifySettings defaults;
  return verify(defaults, launchers, std::move(reference), arguments...);
}

}  // namespace warpgauge
