#include "analysis/wording.hpp"

#include <fmt/format.h>

#include "text.hpp"
#include "warpgauge/core/units.hpp"

namespace warpgauge::reports {

std::string describe(const core::Params& params) {
  core::Params shown = params;
  for (auto& [name, value] : shown) {
    if (const auto* whole = std::get_if<std::int64_t>(&value)) value = core::format_count(*whole);
  }
  return core::to_text(shown);
}

std::string describe_path(const core::CaseId& id) {
  return join({id.path, describe(id.conditions), id.cache == "cold" ? "" : "cache=" + id.cache},
              " ");
}

std::string describe_input(const core::Params& params, const std::string& file) {
  return join({describe(params), file.empty() ? "" : "input=" + file}, " ");
}

std::string describe(const core::Interval& speed_up) {
  if (speed_up.high <= 0) return {};
  return core::format_number(speed_up.low) + " to " + core::format_number(speed_up.high);
}

std::string describe_lead(const PooledCase& entry, const PooledCase& rival) {
  const std::string lead = within_noise(entry, rival)
                               ? "a tie with"
                               : core::format_ratio(rival.median / entry.median) + " as fast as";
  const std::string interval = describe(speed_up_interval(entry, rival));
  return fmt::format("{} {} ({})", lead, rival.label(), interval.empty() ? "one sample" : interval);
}

std::string describe_share(const PooledCase& entry) {
  return if_known(
      entry.figures.limit_share, core::format_share,
      entry.is_flattered() ? " of the limit, which a cache may flatter" : " of the limit");
}

std::vector<std::string> describe_rates(const PooledCase& entry) {
  const core::Figures& figures = entry.figures;
  return {figures.bytes_per_second > 0 ? core::format_rate(figures.bytes_per_second) : "",
          figures.flops_per_second > 0 ? core::format_rate(figures.flops_per_second, "FLOP") : "",
          describe_share(entry)};
}

std::string describe_result(const PooledCase& entry, const std::string& size) {
  const bool has_rival = entry.baseline && entry.baseline != &entry;
  return join(
      {fmt::format("{} on {}", entry.label(), entry.id->path), size,
       fmt::format("{} (spread {})", core::format_seconds(entry.median),
                   core::format_share(entry.spread)),
       join(describe_rates(entry), " · "), has_rival ? describe_lead(entry, *entry.baseline) : ""},
      " · ");
}

}  // namespace warpgauge::reports
