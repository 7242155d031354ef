#pragma once

#include <type_traits>
#include <utility>
#include <variant>

#include "warpgauge/bench/suite.hpp"
#include "warpgauge/detail/workload_problem.hpp"

// How the harness finds a workload's static functions, its hooks. A hook is found by its
// name alone, so that a wrong signature is a compile error and not a function that is never called.

namespace warpgauge::detail {

template <class W, class Space>
using IoOf = typename W::template Io<Space>;
template <class W>
using ParamsOf = typename W::Params;

template <class W>
concept Loads = requires(InputFile& file, ParamsOf<W>& params) { W::load(file, params); };
template <class W>
concept Expects = requires(const ParamsOf<W>& params) { W::expect(IoOf<W, Host>{}, params); };

/// What the workload's `load` returns, and what its `check` gets as `want`.
template <class W>
std::monostate loaded();
template <Loads W>
auto loaded() -> decltype(W::load(std::declval<InputFile&>(), std::declval<ParamsOf<W>&>()));
template <class W>
using FileOf = decltype(loaded<W>());
template <class W>
IoOf<W, Host> wanted();
template <Expects W>
auto wanted() -> const decltype(W::expect(IoOf<W, Host>{}, std::declval<const ParamsOf<W>&>()))&;

Context<Device>& device_context();

/// Has the members of both classes, so a name that each of them declares is ambiguous in it.
template <class W, class Other>
struct WithMembersOf : std::conditional_t<std::is_final_v<W>, std::false_type, W>, Other {};

// Defines `has_NAME<W>`. The ambiguity finds templates and overloads too, which have no address.
#define WARPGAUGE_FIND_HOOK(name)                                                \
  struct Declares_##name {                                                       \
    int name;                                                                    \
  };                                                                             \
  template <class W>                                                             \
  concept lacks_##name = requires { &WithMembersOf<W, Declares_##name>::name; }; \
  template <class W>                                                             \
  concept has_##name = !lacks_##name<W> || requires { &W::name; }

// Defines `NAME<W>`, which says whether a call with the harness's arguments compiles.
#define WARPGAUGE_CALL(name, ...)                                                                \
  template <class W>                                                                             \
  concept name =                                                                                 \
      requires(IoOf<W, Host> (&io)(), ParamsOf<W>& params, const ParamsOf<W>& fixed,             \
               Parameters& declared, Random& random, Checker& checker, WorkloadProblem& problem, \
               InputFile& input, const FileOf<W>& file) { __VA_ARGS__; }

#define WARPGAUGE_HOOK(name, ...) \
  WARPGAUGE_FIND_HOOK(name);      \
  WARPGAUGE_CALL(fits_##name, __VA_ARGS__)

WARPGAUGE_HOOK(parameters, W::parameters(params, declared));
WARPGAUGE_HOOK(complete, W::complete(params));
WARPGAUGE_HOOK(items, problem.items = W::items(params));
WARPGAUGE_HOOK(split_unit, problem.split_unit = W::split_unit(params));
WARPGAUGE_HOOK(flops, problem.flops = W::flops(params));
WARPGAUGE_HOOK(traffic, problem.traffic = W::traffic(params));
WARPGAUGE_HOOK(generate, W::generate(io(), fixed, random));
WARPGAUGE_HOOK(load, W::load(input, params));
WARPGAUGE_HOOK(fill, W::fill(file, io(), fixed));
WARPGAUGE_HOOK(check_input, W::check_input(io(), fixed));
WARPGAUGE_HOOK(reference, W::reference(io(), fixed));
WARPGAUGE_HOOK(gpu_reference, W::gpu_reference(IoOf<W, Device>{}, fixed, device_context()));
WARPGAUGE_HOOK(expect, W::expect(io(), fixed));
WARPGAUGE_HOOK(check, W::check(io(), wanted<W>(), fixed, checker));
WARPGAUGE_HOOK(answer, formats::Table(W::answer(io(), fixed)));
WARPGAUGE_HOOK(presets, Presets(W::presets()));
WARPGAUGE_HOOK(verification, Verification(W::verification()));
WARPGAUGE_CALL(answers_with_file, formats::Table(W::answer(io(), fixed, &file)));
WARPGAUGE_CALL(fills_with_random, W::fill(file, io(), fixed, random));
WARPGAUGE_CALL(fits_reference_of_real, W::template reference<double>(io(), fixed));
WARPGAUGE_CALL(fits_gpu_reference_of_real,
               W::template gpu_reference<double>(IoOf<W, Device>{}, fixed, device_context()));
WARPGAUGE_FIND_HOOK(buffers);
WARPGAUGE_FIND_HOOK(derived_tolerance);
WARPGAUGE_CALL(has_n, problem.items = params.n);
// A hook that accepts a temporary in these places works on a copy, so its work would be lost.
WARPGAUGE_CALL(parameters_copies, W::parameters({std::move(params)}, declared));
WARPGAUGE_CALL(load_copies, W::load(input, {std::move(params)}));
WARPGAUGE_CALL(check_copies, W::check(io(), wanted<W>(), fixed, {std::move(checker)}));

// The plain call is tried first, because giving arguments to what is no template is a hard error.
template <class W>
concept reference_has_real = !fits_reference<W> && fits_reference_of_real<W>;
template <class W>
concept gpu_reference_has_real = !fits_gpu_reference<W> && fits_gpu_reference_of_real<W>;

template <class W>
concept asks_for_tolerance = requires { requires W::derived_tolerance; };

template <class W, class Declare>
concept fits_buffers =
    requires(IoOf<W, Host>& io, const ParamsOf<W>& params) { W::buffers(io, params, Declare{}); } &&
    !requires { static_cast<void (*)(IoOf<W, Host>, const ParamsOf<W>&, Declare&&)>(&W::buffers); };

#define WARPGAUGE_NEEDS(condition, signature) \
  static_assert(condition, "the workload needs: static " signature)

/// Naming this type gives an error for each hook that is missing or has the wrong signature.
template <class W, class Declare>
struct CheckedHooks {
  static constexpr bool declares_buffers = has_buffers<W> ? fits_buffers<W, Declare> : has_n<W>;
  WARPGAUGE_NEEDS(declares_buffers, "void buffers(auto& io, const Params&, auto&& declare)");
  WARPGAUGE_NEEDS(fits_reference<W> || reference_has_real<W>,
                  "void reference(const Io<Host>&, const Params&)");
  WARPGAUGE_NEEDS(!has_gpu_reference<W> || fits_gpu_reference<W> || gpu_reference_has_real<W>,
                  "void gpu_reference(const Io<Device>&, const Params&, Context<Device>&)");
  static_assert(!fits_gpu_reference<W> || !reference_has_real<W> || has_check<W>,
                "a tolerance cannot be derived from this gpu_reference(): give it a template "
                "parameter Real, as reference() has, or give the workload a check()");
  static_assert(
      !has_derived_tolerance<W> || requires { std::bool_constant<W::derived_tolerance>{}; },
      "the workload needs: static constexpr bool derived_tolerance");
  static_assert(!asks_for_tolerance<W> || !has_check<W>,
                "a check() takes the place of the derived tolerance, so remove one of them");
  WARPGAUGE_NEEDS(has_parameters<W> ? fits_parameters<W> && !parameters_copies<W> : has_n<W>,
                  "void parameters(Params&, Parameters&)");
  WARPGAUGE_NEEDS(has_items<W> ? fits_items<W> : has_n<W>, "std::int64_t items(const Params&)");
  WARPGAUGE_NEEDS(!has_complete<W> || fits_complete<W>, "void complete(Params&)");
  WARPGAUGE_NEEDS(!has_split_unit<W> || fits_split_unit<W>,
                  "std::int64_t split_unit(const Params&)");
  WARPGAUGE_NEEDS(!has_flops<W> || fits_flops<W>, "double flops(const Params&)");
  WARPGAUGE_NEEDS(!has_traffic<W> || fits_traffic<W>, "Traffic traffic(const Params&)");
  WARPGAUGE_NEEDS(!has_generate<W> || fits_generate<W>,
                  "void generate(const Io<Host>&, const Params&, Random&)");
  WARPGAUGE_NEEDS(!has_load<W> || (fits_load<W> && !load_copies<W>),
                  "File load(InputFile&, Params&)");
  WARPGAUGE_NEEDS(!fits_load<W> || fits_fill<W> || fills_with_random<W>,
                  "void fill(const File&, const Io<Host>&, const Params&)");
  WARPGAUGE_NEEDS(!has_check_input<W> || fits_check_input<W>,
                  "void check_input(const Io<Host>&, const Params&)");
  WARPGAUGE_NEEDS(!has_expect<W> || fits_expect<W>, "Want expect(const Io<Host>&, const Params&)");
  WARPGAUGE_NEEDS(
      !(has_check<W> || fits_expect<W>) || (fits_check<W> && !check_copies<W>),
      "void check(const Io<Host>& got, const Want&, const Params&, Checker&), where Want "
      "is Io<Host> or what expect() returns");
  WARPGAUGE_NEEDS(
      !has_answer<W> || fits_answer<W> || answers_with_file<W>,
      "formats::Table answer(const Io<Host>&, const Params&), with or without a last const File*");
  WARPGAUGE_NEEDS(!has_presets<W> || fits_presets<W>, "Presets presets()");
  WARPGAUGE_NEEDS(!has_verification<W> || fits_verification<W>, "Verification verification()");
};

#undef WARPGAUGE_NEEDS
#undef WARPGAUGE_HOOK
#undef WARPGAUGE_CALL
#undef WARPGAUGE_FIND_HOOK

}  // namespace warpgauge::detail
