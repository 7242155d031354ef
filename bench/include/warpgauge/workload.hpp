#pragma once

// Everything that a workload and its variants need. docs/guides/workload.md starts from here.
// A workload with a `load` function also includes warpgauge/files.hpp.

#include <cstdint>

#include "warpgauge/bench/workload.hpp"
#ifdef __CUDACC__
#include "warpgauge/kernels/launch.cuh"
#endif

namespace warpgauge {

/// The Params of a workload that has nothing to set but its length.
struct ItemCount {
  std::int64_t n = 1 << 22;
};

/// The workloads `W<T>` as one, whose parameter `type` chooses T. The first type is the default.
/// Use it wherever a workload's type is asked for: `Workload<ForTypes<Softmax, float, __half>>`.
template <template <class> class W, Number... Types>
struct ForTypes {};

/// A variant of such a workload is a generic lambda with no captures, or one for each side:
/// `[](auto io, const auto& params, Context<Device>& context) { ... }`.
template <template <class> class W, class... Types>
class Implementation<ForTypes<W, Types...>> {
 public:
  template <class... Lambdas>
  Implementation(Lambdas... lambdas) : codes_{Implementation<W<Types>>(lambdas...).codes()[0]...} {}

  detail::VariantCodes codes() const { return codes_; }

 private:
  detail::VariantCode codes_[sizeof...(Types)];
};

template <template <class> class W, class... Types>
struct detail::Registered<ForTypes<W, Types...>> {
  static WorkloadKey key() {
    const std::type_index type = typeid(ForTypes<W, Types...>);
    return {type, type, true};
  }
  static ProblemTypes types() {
    static constexpr ProblemType all[] = {{TypedProblem<W<Types>>::create, element_info<Types>}...};
    return all;
  }
};

}  // namespace warpgauge
