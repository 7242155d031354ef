#pragma once

#include <memory>
#include <string>
#include <utility>

#include "warpgauge/detail/typed_problem.hpp"

// Registers workloads and variants. docs/reference/workload-api.md lists what a workload `W`
// declares.

namespace warpgauge {

/// A variant's code. On the GPU it queues its work on the context's stream, and need not wait.
template <class W, class Space>
using VariantFunction = void (*)(detail::IoOf<W, Space>, const typename W::Params&,
                                 Context<Space>&);

/// A variant's code: for the GPU, for the `cpu` path, or one function for each.
template <class W>
class Implementation {
 public:
  Implementation(VariantFunction<W, Device> gpu, VariantFunction<W, Host> cpu = nullptr)
      : code_{erase<Device>(gpu), erase<Host>(cpu)} {}
  Implementation(VariantFunction<W, Host> cpu) : code_{{}, erase<Host>(cpu)} {}

  /// The same code as the registry holds it.
  VariantEntry entry(const std::string& name, const VariantOptions& options) const {
    return detail::variant_entry(name, codes(), options);
  }
  detail::VariantCodes codes() const { return {&code_, 1}; }

 private:
  template <class Space>
  static detail::ErasedFunction<Space> erase(VariantFunction<W, Space> function) {
    const auto call = [](void (*erased)(), const Problem& problem, const RawViews& views,
                         Context<Space>& context) {
      const auto typed = reinterpret_cast<VariantFunction<W, Space>>(erased);
      typed(detail::bind<W, Space>(problem, views), detail::params_of<W>(problem), context);
    };
    return {reinterpret_cast<void (*)()>(function), call};
  }

  detail::VariantCode code_;
};

/// Adds variants to a workload that is in a registry.
template <class W>
class WorkloadBuilder {
 public:
  explicit WorkloadBuilder(WorkloadEntry& entry) : entry_(&entry) {}

  WorkloadBuilder& variant(const std::string& name, Implementation<W> code,
                           const VariantOptions& options = {}) {
    detail::add_variant(*entry_, detail::variant_entry(name, code.codes(), options));
    return *this;
  }

 private:
  WorkloadEntry* entry_;
};

/// Adds a workload to a registry of your own. A name that is taken is a UsageError. A
/// `Variant<Named>` joins it.
template <class W, class Named = W>
WorkloadBuilder<W> add_workload(Registry& registry, const std::string& name,
                                const std::string& about = {}) {
  return WorkloadBuilder<W>(detail::add_workload(registry, detail::Registered<Named>::key(), name,
                                                 about, detail::Registered<W>::types()));
}

/// `const Workload<Mine> workload{"mine"};` at file scope adds a workload to the program.
template <class W>
struct Workload {
  explicit Workload(const std::string& name, const std::string& about = {}) {
    using Parts = detail::Registered<W>;
    detail::queue_workload(Parts::key(), name, about, Parts::types());
  }
};

/// `const Variant<Compact> variant{"mine", mine};` at file scope adds a variant to a workload.
template <class W>
struct Variant {
  Variant(const std::string& name, Implementation<W> code, const VariantOptions& options = {}) {
    detail::queue_variant(detail::Registered<W>::key(), name, code.codes(), options);
  }
};

}  // namespace warpgauge
