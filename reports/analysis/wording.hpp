#pragma once

#include "analysis/case.hpp"

// The phrases for a case that sentences, tables and charts share.
namespace warpgauge::reports {

/// Parameters for people: "n=2^26 keep=0.5".
std::string describe(const core::Params& params);
/// "2.48 to 2.52", or nothing for an interval that is all zero.
std::string describe(const core::Interval& speed_up);
/// "2.50x as fast as cub (2.48 to 2.52)", or "a tie with cub (0.98 to 1.03)".
std::string describe_lead(const PooledCase& entry, const PooledCase& rival);
/// "50% of the limit", with a warning if that is flattered. Empty if the limit is unknown.
std::string describe_share(const PooledCase& entry);
/// "1.50 TB/s", "2.00 GFLOP/s" and the share of the limit, each empty where it does not apply.
std::vector<std::string> describe_rates(const PooledCase& entry);
/// All of a timed case on one line, for a chart's mark.
std::string describe_result(const PooledCase& entry, const std::string& size);
/// With the file, if there is one: "n=1000 input=scan.csv".
std::string describe_input(const core::Params& params, const std::string& file);
/// The path with its conditions: "device", "device cache=warm".
std::string describe_path(const core::CaseId& id);

}  // namespace warpgauge::reports
