#include "isolation/supervisor.hpp"

#include <utility>

#include "isolation/job_holder.hpp"
#include "isolation/worker.hpp"
#include "trial/turns.hpp"

namespace warpgauge::bench {
namespace {

/// Losing a worker outside any case is the machine's fault.
auto outside_cases(const auto& question) {
  try {
    return question();
  } catch (const CaseFailure& lost) {
    throw MachineError(std::string("a worker failed before any case ran: ") + lost.what());
  }
}

}  // namespace

Supervisor::Supervisor(const Registry& registry, Settings settings, Isolation isolation)
    : registry_(&registry), settings_(std::move(settings)), isolation_(std::move(isolation)) {}

Supervisor::~Supervisor() = default;

Worker& Supervisor::worker() {
  if (worker_) return *worker_;
  worker_ = isolation_.enabled ? make_remote_worker(settings_, isolation_)
                               : make_local_worker(*registry_, settings_, ProcessOwner::caller);
  Inventory found = outside_cases([&] { return worker_->inventory(); });
  if (!inventory_) inventory_ = found;
  lost_gpu_ = inventory_->machine.gpu && !found.machine.gpu;
  return *worker_;
}

const Inventory& Supervisor::inventory() {
  if (!inventory_) worker();
  return *inventory_;
}

core::Machine Supervisor::calibrate() {
  return outside_cases([&] { return worker().calibrate(); });
}

Plan Supervisor::plan(const Request& request) {
  return outside_cases([&] { return worker().plan(request); });
}

void Supervisor::retire_worker() { worker_.reset(); }

void Supervisor::open(const Job& job, const Case& chosen) {
  worker();
  if (lost_gpu_ && chosen.needs_gpu) {
    throw CaseFailure(Verdict::unsupported, gpu_is_lost);
  }
  // Every case of a job whose input cannot be made would fail alike, and perhaps slowly.
  if (input_key(job) != failed_input_) {
    // A new worker measures its ceilings here, outside the case's time limit.
    if (settings_.mode == Mode::time) calibrate();
    try {
      return worker().open(job);
    } catch (const CaseFailure& failure) {
      failed_input_ = input_key(job);
      input_failure_ = failure.outcome();
    }
  }
  const bool is_refusal = input_failure_.verdict == Verdict::unsupported;
  const std::string when = is_refusal ? "" : "while making the input and its reference: ";
  throw CaseFailure(input_failure_.verdict, when + input_failure_.message, input_failure_.cause);
}

Outcome Supervisor::run(const Job& job, const Case& chosen) {
  if (settings_.mode == Mode::time)
    return time_in_turns(std::array{Entrant{this, &job, &chosen}}).front();
  try {
    open(job, chosen);
    core::Row row = worker().check(chosen);
    row.id = chosen.id;
    return {.rows = {row}};
  } catch (const CaseFailure& failure) {
    Outcome outcome = failure.outcome();
    recover(outcome);
    return outcome;
  }
}

void Supervisor::start(int slot, const Job& job, const Case& chosen) {
  if (slot == 0) open(job, chosen);
  worker().start(slot, chosen);
}

std::vector<double> Supervisor::sample(const Turn& turn) { return worker().sample(turn); }

std::vector<core::Row> Supervisor::finish(int slot) { return worker().finish(slot); }

void Supervisor::recover(const Outcome& outcome) {
  // A fault leaves the CUDA context unusable, and a hang leaves it busy.
  if (outcome.verdict == Verdict::crashed || outcome.verdict == Verdict::timeout) retire_worker();
  // Replays may have put a variant's static state out of step, and it is about to be timed again.
  if (outcome.cause == Cause::wrong_in_graph && settings_.mode == Mode::time) retire_worker();
}

}  // namespace warpgauge::bench
