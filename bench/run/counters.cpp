#include "run/counters.hpp"

#include <cstdlib>
#include <map>
#include <sstream>

#include <boost/tokenizer.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "gpu/kernel_trace.hpp"

namespace warpgauge::bench {
namespace {

constexpr const char* duration_metric = "gpu__time_duration.sum";
constexpr const char* dram_metric = "dram__bytes.sum.per_second";
constexpr const char* occupancy_metric = "sm__warps_active.avg.pct_of_peak_sustained_active";
constexpr const char* registers_metric = "launch__registers_per_thread";
constexpr const char* conflicts_metric = "l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum";
constexpr const char* wavefronts_metric = "l1tex__data_pipe_lsu_wavefronts_mem_shared.sum";

// A reason stands between these two. Each chip has its own list of them.
constexpr std::string_view stall_prefix = "smsp__average_warps_issue_stalled_";
constexpr std::string_view stall_suffix = "_per_issue_active.ratio";

/// The metrics of loads, which are "ld", or of stores, which are "st".
struct AccessMetrics {
  explicit AccessMetrics(std::string_view kind)
      : requests(fmt::format("l1tex__t_requests_pipe_lsu_mem_global_op_{}.sum", kind)),
        sectors(fmt::format("l1tex__t_sectors_pipe_lsu_mem_global_op_{}.sum", kind)),
        bytes(
            fmt::format("smsp__sass_average_data_bytes_per_sector_mem_global_op_{}.ratio", kind)) {}
  std::string requests;
  std::string sectors;
  std::string bytes;
};

/// One launch's fields, by their columns' names.
using Fields = std::map<std::string, std::string>;

/// Zero for a metric that the chip lacks.
double number_in(const Fields& fields, const std::string& metric) {
  std::string text = fields.contains(metric) ? fields.at(metric) : "";
  std::erase(text, ',');
  return std::strtod(text.c_str(), nullptr);
}

std::int64_t count_in(const Fields& fields, const std::string& metric) {
  return static_cast<std::int64_t>(number_in(fields, metric));
}

core::GlobalAccesses accesses_in(const Fields& fields, const AccessMetrics& metrics) {
  return {count_in(fields, metrics.requests), count_in(fields, metrics.sectors),
          number_in(fields, metrics.bytes)};
}

void set_main_stall(core::KernelCounters& counters, const Fields& fields) {
  double all = 0;
  double most = 0;
  for (const auto& [metric, text] : fields) {
    if (!metric.starts_with(stall_prefix) || !metric.ends_with(stall_suffix)) continue;
    const std::string reason = metric.substr(
        stall_prefix.size(), metric.size() - stall_prefix.size() - stall_suffix.size());
    const double warps = number_in(fields, metric);
    all += warps;
    if (warps <= most || reason == "selected") continue;  // Such a warp is the one that runs.
    most = warps;
    counters.stall = reason;
  }
  if (all > 0) counters.stall_share = most / all;
}

CountedLaunch launch_in(Fields fields) {
  CountedLaunch launch{
      {.kernel = kernel_name(fields["Kernel Name"]),
       .seconds = 1e-9 * number_in(fields, duration_metric),
       .dram_bytes_per_second = number_in(fields, dram_metric),
       .occupancy = number_in(fields, occupancy_metric) / 100,
       .registers = count_in(fields, registers_metric),
       .bank_conflicts = count_in(fields, conflicts_metric),
       // Some chips, such as those that share the host's memory, have no such metric.
       .has_dram = fields[dram_metric].find_first_of("0123456789") == 0,
       .loads = accesses_in(fields, AccessMetrics("ld")),
       .stores = accesses_in(fields, AccessMetrics("st")),
       .shared_wavefronts = count_in(fields, wavefronts_metric)},
      {}};
  set_main_stall(launch.counters, fields);
  for (const auto& [column, text] : fields) {
    if (column.find("Push/Pop_Range") != std::string::npos) launch.ranges = text;
  }
  return launch;
}

}  // namespace

std::string counter_metrics() {
  std::vector<std::string> metrics{duration_metric,  dram_metric,      occupancy_metric,
                                   registers_metric, conflicts_metric, wavefronts_metric};
  for (const AccessMetrics& each : {AccessMetrics("ld"), AccessMetrics("st")}) {
    metrics.insert(metrics.end(), {each.requests, each.sectors, each.bytes});
  }
  metrics.push_back(fmt::format("regex:{}.*{}", stall_prefix, stall_suffix));
  return fmt::to_string(fmt::join(metrics, ","));
}

bool CountedLaunch::is_within(const std::string& range) const {
  return ranges.find("warpgauge:" + range + ":") != std::string::npos;
}

std::vector<CountedLaunch> parse_counters(const std::string& csv) {
  using Line = boost::tokenizer<boost::escaped_list_separator<char>>;
  std::vector<CountedLaunch> launches;
  std::vector<std::string> header;
  std::istringstream lines(csv);
  for (std::string text; std::getline(lines, text);) {
    if (!text.starts_with('"')) continue;
    const Line line(text, boost::escaped_list_separator<char>("", ",", "\""));
    if (header.empty()) {
      header.assign(line.begin(), line.end());
      continue;
    }
    Fields fields;
    auto name = header.begin();
    for (auto field = line.begin(); field != line.end() && name != header.end(); ++field) {
      fields[*name++] = *field;
    }
    const bool holds_units = fields["ID"].empty();
    if (!holds_units) launches.push_back(launch_in(std::move(fields)));
  }
  return launches;
}

}  // namespace warpgauge::bench
