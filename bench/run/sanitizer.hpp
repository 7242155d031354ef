#pragma once

#include <string>

#include "isolation/process.hpp"
#include "isolation/supervisor.hpp"

namespace warpgauge::bench {

/// Runs cases under one of compute-sanitizer's tools, and folds its findings into their verdicts.
class Sanitizer {
 public:
  Sanitizer(std::string tool, const Registry& registry, const Settings& settings,
            Isolation isolation);

  Outcome run(const Job& job, const Case& chosen);
  /// Throws if the tool reports anything as it ends, which no case can be blamed for.
  void finish();

 private:
  Isolation under_tool(Isolation isolation) const;
  /// The first finding in the log, on one line, or nothing.
  std::string finding() const;

  std::string tool_;
  TemporaryFolder folder_;
  Supervisor supervisor_;
};

}  // namespace warpgauge::bench
