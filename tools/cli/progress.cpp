#include "progress.hpp"

#include <cmath>
#include <utility>

#include <sys/ioctl.h>
#include <unistd.h>

#include "commands.hpp"
#include "printing.hpp"

namespace warpgauge::tools {

Progress::Progress() : on_terminal_(isatty(STDERR_FILENO) != 0) {}

void Progress::starting_pass(const std::string& title, const bench::Plan& plan,
                             const core::Results& results) {
  erase();
  if (!std::exchange(notes_shown_, true)) {
    for (const std::string& note : results.notes) print_to(stderr, "{}\n", note);
  }
  cases_ = bench::count_cases(plan);
  const core::Machine& machine = results.machines.front();
  if (!title.empty()) {
    print_to(stderr, "{} {} case{} on {}.\n", title, cases_, cases_ == 1 ? "" : "s",
             machine.gpu.value_or(machine.cpu));
  }
  cases_done_ = 0;
  work_ = work_done_ = 0;
  since_start_ = {};
  for (const bench::Job& job : plan) {
    for (const bench::Case& each : job.cases) work_ += each.seconds;
  }
}

void Progress::starting(const bench::Case& chosen) {
  const double interval = on_terminal_ ? 0.05 : 5;
  const bool is_long = chosen.seconds > 1;
  if (cases_done_ > 0 && !is_long && since_shown_.seconds() < interval) return;
  since_shown_ = {};

  // The plan's estimates are corrected by the pace so far. The added second steadies the start.
  const double pace = (since_start_.seconds() + 1) / (work_done_ + 1);
  const long left = std::lround(std::ceil((work_ - work_done_) * pace));
  const std::string line = fmt::format("[{}/{}] {}:{:02} left  {}", cases_done_ + 1, cases_,
                                       left / 60, left % 60, chosen.id.name());
  if (!on_terminal_) return print_to(stderr, "{}\n", line);
  winsize window{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
  print_to(stderr, "\r\x1b[K{}", line.substr(0, window.ws_col > 1 ? window.ws_col - 1 : 79));
}

void Progress::finished(const bench::CaseResult& result) {
  ++cases_done_;
  work_done_ += result.chosen.seconds;
  lacked_memory_ = lacked_memory_ || result.lacked_memory();
}

void Progress::failing(const bench::CaseResult& result) {
  erase();
  print_to(stderr, "{} fails: {}\n", result.chosen.id.name(), result.outcome.message);
}

int Progress::exit_status_for(const core::Results& results) const {
  if (!results.failures.empty()) return exit_status::wrong;
  if (lacked_memory_) throw MachineError("a size that was asked for does not fit the free memory");
  if (results.rows.empty() && !results.skipped.empty()) {
    throw MachineError("no case could run: " + results.skipped.front().reason);
  }
  return exit_status::ok;
}

void Progress::erase() const {
  if (on_terminal_) std::fputs("\r\x1b[K", stderr);
}

}  // namespace warpgauge::tools
