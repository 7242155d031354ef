// The supervisor's end of a worker process. serve.cpp is the other end.

#include <algorithm>
#include <array>
#include <csignal>
#include <map>
#include <thread>

#include <fmt/format.h>

#include "gpu/stopwatch.hpp"
#include "isolation/channel.hpp"
#include "isolation/process.hpp"
#include "warpgauge/core/units.hpp"

namespace warpgauge::bench {
namespace {

// Starting CUDA or reading a large file is not the case's fault, whatever --timeout says.
constexpr double least_setup_seconds = 600;

/// A time limit that several requests draw on.
struct TimeAllowance {
  double limit = 0;
  double used = 0;
};

/// The signals that users and schedulers send. A variant's own faults raise others.
constexpr std::array outside_signals{SIGTERM, SIGINT, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGXCPU};

[[noreturn]] void throw_for_ending(int status) {
  const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  const std::string ending = "the worker " + ending_text(status);
  if (std::ranges::count(outside_signals, signal) > 0) throw Interrupted(signal, ending);
  const char* hint = "";
  if (signal == SIGSEGV) hint = ": host code used a bad pointer, perhaps a device one";
  if (signal == SIGKILL) hint = ", perhaps for want of memory";
  throw CaseFailure(Verdict::crashed, ending + hint, Cause::process_died);
}

class RemoteWorker final : public Worker {
 public:
  RemoteWorker(const Settings& settings, const Isolation& isolation) : isolation_(isolation) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
      throw MachineError("cannot open a socket to a worker");
    }
    channel_.emplace(ends[0]);
    const Channel childs_end(ends[1]);
    Command command = isolation.launcher;
    // Through /proc, it is still this program after a rebuild has replaced its file.
    const std::string own = command.empty() ? "/proc/self/exe" : this_program().string();
    command.push_back(isolation.program.empty() ? own : isolation.program);
    command.emplace_back(worker_argument);
    process_.emplace(command,
                     Process::Options{.channel = ends[1], .own_group = true, .output = {}});
    channel_->send({{"settings", settings}});
  }

  ~RemoteWorker() override {
    if (busy_) return;
    channel_->say_goodbye();
    // A tool that it runs under writes its report now.
    process_->wait_for(isolation_.launcher.empty() ? 10 : isolation_.timeout_seconds);
  }
  RemoteWorker(const RemoteWorker&) = delete;
  RemoteWorker& operator=(const RemoteWorker&) = delete;

  Inventory inventory() override { return set_up({{"ask", "inventory"}}); }
  core::Machine calibrate() override { return set_up({{"ask", "calibrate"}}); }
  Plan plan(const Request& request) override {
    return set_up({{"ask", "plan"}, {"request", request}});
  }
  void open(const Job& job) override { set_up({{"ask", "open"}, {"job", job}}); }

  core::Row check(const Case& chosen) override {
    TimeAllowance allowance{isolation_.timeout_seconds};
    return ask({{"ask", "check"}, {"case", chosen}}, allowance);
  }
  void start(int slot, const Case& chosen) override {
    allowances_[slot] = {isolation_.timeout_seconds};
    ask({{"ask", "start"}, {"slot", slot}, {"case", chosen}}, allowances_[slot]);
  }
  std::vector<double> sample(const Turn& turn) override {
    return ask({{"ask", "sample"}, {"turn", turn}}, allowances_[turn.slot]);
  }
  std::vector<core::Row> finish(int slot) override {
    return ask({{"ask", "finish"}, {"slot", slot}}, allowances_[slot]);
  }

 private:
  Json set_up(const Json& request) {
    TimeAllowance allowance{std::max(least_setup_seconds, isolation_.timeout_seconds)};
    return ask(request, allowance);
  }

  Json ask(const Json& request, TimeAllowance& allowance) {
    busy_ = true;
    channel_->send(request);
    Json reply = await_reply(allowance);
    busy_ = false;
    if (!reply.contains("error")) return std::move(reply["answer"]);
    const std::string message = reply["message"];
    if (reply["error"] == "usage") throw UsageError(message);
    if (reply["error"] == "machine") throw MachineError(message);
    if (reply["error"] == "unexpected") throw std::runtime_error("a worker failed: " + message);
    throw CaseFailure(reply["verdict"], message, reply.value("cause", Cause::none));
  }

  Json await_reply(TimeAllowance& allowance) {
    while (true) {
      const Stopwatch watch;
      const bool is_ready = channel_->is_ready(50);
      Json reply = is_ready ? channel_->receive() : Json();
      const auto status = process_->wait_for(is_ready && reply.is_null() ? 0.05 : 0);
      // A round that took far longer than it should was spent suspended, and does not count.
      allowance.used += std::min(watch.seconds(), 0.2);
      if (allowance.used > allowance.limit) {
        throw CaseFailure(Verdict::timeout,
                          fmt::format("it did not finish in {} (see --timeout)",
                                      core::format_seconds(allowance.limit)),
                          Cause::timeout);
      }
      if (isolation_.while_waiting) isolation_.while_waiting();
      if (!reply.is_null()) return reply;
      if (!status) continue;
      // A scheduler ends a job's processes in any order, so this one's signal may be on its way.
      if (WIFSIGNALED(*status) && WTERMSIG(*status) == SIGKILL && isolation_.while_waiting) {
        std::this_thread::sleep_for(std::chrono::milliseconds(500));
        isolation_.while_waiting();
      }
      throw_for_ending(*status);
    }
  }

  const Isolation& isolation_;
  std::optional<Channel> channel_;
  std::optional<Process> process_;
  std::map<int, TimeAllowance> allowances_;  // by slot
  bool busy_ = false;
};

}  // namespace

std::unique_ptr<Worker> make_remote_worker(const Settings& settings, const Isolation& isolation) {
  return std::make_unique<RemoteWorker>(settings, isolation);
}

}  // namespace warpgauge::bench
