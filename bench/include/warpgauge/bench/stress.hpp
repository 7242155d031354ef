#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace warpgauge::bench {

/// A condition under which a kernel that passes the ordinary cases can still go wrong.
enum class Stress {
  none,
  unset,
  stray,
  ties,
  graph,
  races,
  thin,
  huge,
  magnitude,
  tiny,
  masks,
  nan
};

/// A kind of stress, as `verify --stress` names it.
struct StressKind {
  Stress stress;
  std::string_view name;
  bool is_cheap = false;  // It runs whatever the budget is.
};

/// In the order in which they run.
inline constexpr std::array<StressKind, 11> stress_kinds{{
    {Stress::unset, "unset", true},  // poison in shared memory, local memory and registers
    {Stress::stray, "stray", true},  // each buffer against an unmapped page
    {Stress::ties, "ties", true},    // inputs with few different values
    {Stress::graph, "graph"},        // captured in a CUDA graph, and replayed on fresh input
    {Stress::races, "races"},        // many calls beside a competing kernel, and racecheck
    {Stress::thin, "thin"},          // one dimension long, and the others short
    {Stress::huge, "huge"},          // a buffer of more than 2^31 elements
    {Stress::magnitude, "magnitude", true},  // inputs far from zero
    {Stress::tiny, "tiny", true},            // inputs near zero
    {Stress::masks, "masks", true},          // runs of -inf
    {Stress::nan, "nan", true},              // a NaN, which must arrive
}};

/// What `verify` spends on the stresses of one variant, unless it is told otherwise.
inline constexpr double default_budget_seconds = 30;

/// The name that stands for all of them.
inline constexpr const char* every_stress = "all";

/// `stress` must not be `none`.
std::string stress_name(Stress stress);

/// Whether a list of names takes in this kind. An unknown name in it is a UsageError.
bool includes_stress(const std::vector<std::string>& names, Stress stress);

/// Whether it runs whatever the budget is, as the ordinary cases do.
bool is_cheap(Stress stress);

/// Whether the condition is the size itself.
inline bool is_large(Stress stress) { return stress == Stress::thin || stress == Stress::huge; }

}  // namespace warpgauge::bench
