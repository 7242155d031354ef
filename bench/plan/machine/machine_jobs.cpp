#include "plan/machine/machine_jobs.hpp"

#include <algorithm>
#include <utility>

namespace warpgauge::bench {

bool takes_part(const Request& request) {
  const Selection& selection = request.selection;
  if (request.scope == Scope::sanitize || request.scope == Scope::defaults) return false;
  if (!selection.workloads.empty()) return true;
  return request.scope != Scope::headline && selection.paths.empty() && selection.params.empty();
}

std::vector<std::int64_t> sizes_given(const Selection& selection, std::string_view parameter,
                                      std::vector<std::int64_t> fallback) {
  for (const auto& [name, texts] : selection.params) {
    if (name != parameter) continue;
    fallback.clear();
    for (const std::string& text : texts) {
      std::int64_t size = 0;
      Parameters().size(name, size, "").between(1, 0x1p44).assign(text);
      if (std::ranges::count(fallback, size) == 0) fallback.push_back(size);
    }
  }
  return fallback;
}

Job bare_job(std::string experiment, const Request& request, const core::Params& params) {
  return {.experiment = std::move(experiment),
          .given = parse_param_texts(core::to_text(params)),
          .seed = request.selection.seed,
          .limits = sampling_limits(request.scope),
          .size_was_named = !request.selection.params.empty()};
}

void add_case(Job& job, const Request& request, std::string_view variant, std::string_view path,
              const core::Params& params, std::int64_t device_bytes, std::int64_t host_bytes) {
  if (!picks(request.selection.variants, variant) || !picks(request.selection.paths, path)) return;
  job.cases.push_back(
      {.id = {.workload = job.experiment,
              .variant = std::string(variant),
              .path = std::string(path),
              .params = params,
              .cache = request.cold_cache ? "cold" : "warm"},
       .device_bytes = device_bytes,
       .host_bytes = host_bytes,
       .seconds = 0.02 + static_cast<double>(host_bytes) / 4e9,
       .kind = job.experiment == "alloc" ? core::Kind::alloc : core::Kind::transfer});
}

std::int64_t given_number(const Job& job, std::string_view name, std::int64_t fallback) {
  const auto found = std::ranges::find(job.given, name, &ParamTexts::value_type::first);
  return found == job.given.end() ? fallback : parse_integer(found->second, name);
}

}  // namespace warpgauge::bench
