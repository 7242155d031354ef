#pragma once

#include <algorithm>
#include <any>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <typeinfo>
#include <utility>
#include <variant>
#include <vector>

#include "warpgauge/bench/variant.hpp"
#include "warpgauge/core/error.hpp"
#include "warpgauge/detail/hooks.hpp"

// The one place where a workload's types meet the harness. Every workload's file compiles this
// code three times over, so whatever needs no type belongs in bench/workload/ instead.

namespace warpgauge {

/// A buffer of numbers as a column of `compute`'s answer.
template <class T>
formats::Column to_column(std::string name, View<T, Host> view) {
  using Stored = std::conditional_t<std::is_integral_v<T>, std::int64_t,
                                    std::conditional_t<sizeof(T) <= 4, float, double>>;
  std::vector<Stored> values(static_cast<std::size_t>(view.size()));
  std::ranges::transform(view, values.begin(), [](T value) { return static_cast<Stored>(value); });
  return {std::move(name), std::move(values)};
}

}  // namespace warpgauge

namespace warpgauge::detail {

/// The `declare` that describes a workload's buffers.
struct BufferDescriber {
  WorkloadProblem* problem;

  template <class T>
  void operator()(const char* name, View<T, Host>& /*view*/, const Shape& shape) const {
    add_buffer(problem->buffers, name, shape, std::is_const_v<T>,
               element_info<std::remove_const_t<T>>());
  }
};

template <class W>
const ParamsOf<W>& params_of(const Problem& problem) {
  return *static_cast<const ParamsOf<W>*>(
      static_cast<const WorkloadProblem&>(problem).typed_params());
}

template <class W, class Space>
IoOf<W, Space> bind(const Problem& problem, const RawViews& views) {
  return bound_io<W, Space>(params_of<W>(problem), problem.buffers, views);
}

template <class W>
class TypedProblem final : public WorkloadProblem, CheckedHooks<W, BufferDescriber> {
 public:
  static WorkloadProblem* create() { return new TypedProblem(); }

  const void* typed_params() const override { return &params_; }

  void declare_parameters(Parameters& declared) override {
    if constexpr (has_parameters<W>) {
      W::parameters(params_, declared);
    } else {
      declared.size("n", params_.n, "items");
    }
  }

  bool reads_files() const override { return has_load<W>; }

  void describe_cases([[maybe_unused]] Presets& presets,
                      [[maybe_unused]] Verification& verification) const override {
    if constexpr (has_presets<W>) presets = W::presets();
    if constexpr (has_verification<W>) verification = W::verification();
  }

  void generate(const RawViews& views, Random& random) const override {
    if constexpr (has_generate<W>) {
      W::generate(typed(views), params_, random);
    } else {
      WorkloadProblem::generate(views, random);
    }
  }

  void reference_in([[maybe_unused]] bool in_double, const RawViews& views) const override {
    if constexpr (!detail::reference_has_real<W>) {
      W::reference(typed(views), params_);
    } else if (in_double) {
      W::template reference<double>(typed(views), params_);
    } else {
      W::template reference<float>(typed(views), params_);
    }
  }

  void gpu_reference_in(bool in_double, const RawViews& views,
                        Context<Device>& context) const override {
    if constexpr (!detail::has_gpu_reference<W>) {
      WorkloadProblem::gpu_reference_in(in_double, views, context);
    } else if constexpr (!gpu_reference_has_real<W>) {
      W::gpu_reference(detail::bind<W, Device>(*this, views), params_, context);
    } else if (in_double) {
      W::template gpu_reference<double>(detail::bind<W, Device>(*this, views), params_, context);
    } else {
      W::template gpu_reference<float>(detail::bind<W, Device>(*this, views), params_, context);
    }
  }

  std::any expect(const RawViews& want) const override {
    if constexpr (has_expect<W>) {
      return W::expect(typed(want), params_);
    } else {
      return WorkloadProblem::expect(want);
    }
  }

  void check(const RawViews& got, const RawViews& want, const std::any& expected,
             Checker& checker) const override {
    if constexpr (has_expect<W>) {
      W::check(typed(got), std::any_cast<decltype(wanted<W>())>(expected), params_, checker);
    } else if constexpr (has_check<W>) {
      W::check(typed(got), typed(want), params_, checker);
    } else {
      WorkloadProblem::check(got, want, expected, checker);
    }
  }

  formats::Table answer(const RawViews& views) const override {
    if constexpr (answers_with_file<W>) {
      return W::answer(typed(views), params_, file_ ? &*file_ : nullptr);
    } else if constexpr (has_answer<W>) {
      return W::answer(typed(views), params_);
    } else {
      return WorkloadProblem::answer(views);
    }
  }

 private:
  IoOf<W, Host> typed(const RawViews& views) const { return detail::bind<W, Host>(*this, views); }

  void load([[maybe_unused]] InputFile& file) override {
    if constexpr (has_load<W>) file_ = W::load(file, params_);
  }

  void fill([[maybe_unused]] const RawViews& views,
            [[maybe_unused]] Random& random) const override {
    if constexpr (fills_with_random<W>) {
      W::fill(*file_, typed(views), params_, random);
    } else if constexpr (has_load<W>) {
      W::fill(*file_, typed(views), params_);
    }
  }

  void check_input([[maybe_unused]] const RawViews& views) const override {
    if constexpr (has_check_input<W>) W::check_input(typed(views), params_);
  }

  void describe() override {
    if constexpr (has_complete<W>) W::complete(params_);
    if constexpr (has_items<W>) {
      items = W::items(params_);
    } else {
      items = params_.n;
    }
    if constexpr (has_split_unit<W>) split_unit = W::split_unit(params_);
    if constexpr (has_flops<W>) flops = W::flops(params_);
    if constexpr (has_traffic<W>) traffic = W::traffic(params_);
    states_traffic = has_traffic<W>;
    reference_has_real = detail::reference_has_real<W>;
    derives_tolerance = (reference_has_real && !has_check<W>) || asks_for_tolerance<W>;
    demands_same_bits = !derives_tolerance && !has_check<W>;
    has_gpu_reference = detail::has_gpu_reference<W>;
    IoOf<W, Host> io{};
    declare_buffers<W>(io, params_, BufferDescriber{this});
  }

  ParamsOf<W> params_{};
  std::optional<FileOf<W>> file_;
};

/// What is registered for `W`: its problem types, and the key by which variants find it.
template <class W>
struct Registered {
  static WorkloadKey key() { return {typeid(W), typeid(IoOf<W, Host>), has_reference<W>}; }
  static ProblemTypes types() {
    static constexpr ProblemType only{TypedProblem<W>::create, nullptr};
    return {&only, 1};
  }
};

}  // namespace warpgauge::detail
