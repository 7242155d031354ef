#pragma once

#include <cstdint>
#include <string>

#include "gpu/stopwatch.hpp"
#include "warpgauge/run.hpp"

namespace warpgauge::tools {

/// Shows on stderr how far a run has come and the time left: as one line that rewrites itself on a
/// terminal, and as a line every few seconds in a log.
class Progress : public RunObserver {
 public:
  Progress();

  void starting_pass(const std::string& title, const bench::Plan& plan,
                     const core::Results& results) override;
  void starting(const bench::Case& chosen) override;
  void finished(const bench::CaseResult& result) override;
  void failing(const bench::CaseResult& result) override;
  void ending_early(const core::Results& /*results*/) override { erase(); }

  /// For the run that it has followed. Where the machine is at fault, it throws a MachineError.
  int exit_status_for(const core::Results& results) const;
  /// Clears the line, so that something else can be printed.
  void erase() const;

 private:
  bool on_terminal_;
  bool notes_shown_ = false;
  bool lacked_memory_ = false;
  std::int64_t cases_ = 0;
  std::int64_t cases_done_ = 0;
  double work_ = 0;
  double work_done_ = 0;
  bench::Stopwatch since_start_;
  bench::Stopwatch since_shown_;
};

}  // namespace warpgauge::tools
