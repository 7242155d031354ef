#include "trial/checked_calls.hpp"

#include <algorithm>

#include "gpu/kernel_trace.hpp"
#include "gpu/nvtx.hpp"
#include "problem/fingerprint.hpp"
#include "trial/checks.hpp"
#include "trial/later_failures.hpp"
#include "trial/time_flags.hpp"

namespace warpgauge::bench {

CheckedCalls::CheckedCalls(ProblemJob& job, Path& path, VariantEntry variant, Case chosen)
    : job_(&job),
      path_(&path),
      variant_{std::move(variant), tuning_of(chosen)},
      case_(std::move(chosen)) {}

void CheckedCalls::start() {
  const bool is_timed = session().settings().mode == Mode::time;
  if (is_timed && setup().kind.on_gpu && setup().problem.flops > 0) {
    session().calibrate_arithmetic(arithmetic());
  }
  path_->use(variant_);
  run_checks(Moment::first_call, *this);
  run_checks(Moment::before_samples, *this);
  if (!is_timed) return;
  const bool can_probe = can_disturb_gpu(setup());
  if (can_probe) path_->learn_host_cost();
  path_->prepare_samples(can_probe ? case_.at_best : Launch::single);
  run_checks(Moment::samples_prepared, *this);
  path_->drop_flattered_batch();
}

Sample CheckedCalls::sample(bool checked) {
  const Settings& settings = session().settings();
  const bool cold = settings.mode == Mode::time && settings.cold_cache;
  has_been_sampled_ = true;
  path_->use(variant_);
  if (!checked) path_->caller().restore();
  const Sample sample = checked ? poisoned_sample(cold) : path_->sample(cold);
  if (checked) require_right_again();
  latest_seconds_ = sample.seconds;
  return sample;
}

void CheckedCalls::finish() {
  path_->use(variant_);
  run_checks(Moment::after_samples, *this);
}

void CheckedCalls::load(const Dataset& data) {
  data_ = &data;
  path_->caller().load(data.inputs());
}

Poison CheckedCalls::next_poison() {
  // 0xff is a NaN in every float type, and 0x7f a huge number. They alternate, so that a right
  // value which happens to look like one of them cannot hide an unwritten element.
  poison_ = poison_ == 0xff ? 0x7f : 0xff;
  if (!can_disturb_gpu(setup())) return {poison_};
  const auto byte_if = [this](bool is_dirty) { return is_dirty ? poison_ : std::uint8_t{0}; };
  return {poison_, Leftovers{.in_shared_memory = byte_if(case_.dirty_shared_memory),
                             .in_variables = byte_if(case_.dirty_variables)}};
}

void CheckedCalls::call() {
  const Sample sample = path_->checked_call(next_poison());
  if (findings_.one_off.first_call == 0) findings_.one_off.first_call = sample.cpu_seconds;
}

void CheckedCalls::poison() { path_->poison(next_poison().in_memory); }

Sample CheckedCalls::poisoned_sample(bool cold) {
  const Poison next = next_poison();
  path_->poison(next.in_memory);
  path_->caller().restore();
  // A control must not meet what the checks' own kernels have left on the chip.
  const bool is_control = !case_.dirty_shared_memory || !case_.dirty_variables;
  if (is_control && next.on_chip) {
    dirty_on_chip_memory(nullptr, *next.on_chip);
    drain_device();
  }
  return path_->sample(cold);
}

std::optional<WrongResult> CheckedCalls::mistake_between_neighbours(const Dataset& data) {
  std::optional<Buffers> late;
  if (&data != data_) late.emplace(session().memory(), Memory::device, setup().problem);
  if (late) late->load(data.inputs());
  data_ = &data;
  return mistake_in(path_->call_between_neighbours(next_poison(), late ? &*late : nullptr));
}

std::optional<WrongResult> CheckedCalls::mistake() { return mistake_in(path_->outputs()); }

std::optional<WrongResult> CheckedCalls::mistake_in(const Arrays& outputs) {
  const NvtxRange range("validate");
  Inspector& inspector = job_->inspector();
  const bool is_first = data_ == &job_->first_dataset();
  // A profiler would list the reference's further runs.
  const bool wants_bits =
      is_first && session().settings().mode == Mode::time && !session().instrumented();
  try {
    inspector.check_inputs(*path_, *data_);
    const Accuracy found = inspector.check_outputs(*path_, outputs, *data_,
                                                   {.poison = poison_, .wants_bits = wants_bits});
    accuracy_.include(is_first ? found : Accuracy{found.error_share});
  } catch (const WrongResult& wrong) {
    return wrong;
  }
  ++findings_.checked_runs;
  if (!is_first) return std::nullopt;

  traffic_ = data_->answer().traffic(inspector.latest());
  const std::uint64_t bits = latest_fingerprint();
  if (!first_fingerprint_) first_fingerprint_ = bits;
  if (bits != first_fingerprint_) findings_.reproducible = false;
  return std::nullopt;
}

void CheckedCalls::require_right_again() {
  const std::optional<WrongResult> wrong = mistake();
  if (!wrong) return;
  throw on_later_call(*wrong, has_been_sampled_ && variant_.launch == Launch::graph);
}

std::uint64_t CheckedCalls::latest_fingerprint() const {
  return fingerprint(job_->inspector().latest());
}

void CheckedCalls::list_kernels() {
  Framework* const framework = setup().framework;
  const RepeatableCall call = path_->plain_call(path_->stream(), session().settings().cold_cache);
  if (framework != nullptr) {
    call.prepare();
    findings_.peak_bytes = framework->peak_bytes(call.queue);
    drain_device();
  }
  constexpr double too_long_to_repeat = 0.01;
  const int calls = latest_seconds_ > too_long_to_repeat ? 1 : 5;
  findings_.kernels =
      trace_kernels(call, calls, framework != nullptr && framework->has_idle_profiler());
}

const std::string& CheckedCalls::arithmetic() const {
  const std::string& own = variant_.entry.options.arithmetic;
  return own.empty() ? setup().problem.arithmetic : own;
}

double CheckedCalls::link_bytes() const {
  return setup().kind.crosses_link() ? traffic_.read + traffic_.written : 0;
}

void CheckedCalls::describe(core::Row& row) const {
  const Problem& problem = setup().problem;
  row.size_params = problem.size_params;
  row.items = problem.items;
  row.bytes_read = traffic_.read;
  row.bytes_written = traffic_.written;
  row.flops = problem.flops;
  if (row.flops > 0) row.arithmetic = arithmetic();
  const bool is_timed_on_device = setup().kind.is_resident() && !row.samples_seconds.empty();
  if (is_timed_on_device && !problem.states_traffic && is_past_ceiling(row, session())) {
    // Its outputs are right, so it needs only a part of its buffers, and nobody has said which.
    row.bytes_read = row.bytes_written = 0;
  }
  set_limit(row, setup().kind);

  row.checked_runs = findings_.checked_runs;
  row.reproducible = findings_.reproducible;
  row.error_share = accuracy_.error_share;
  row.reference = job_->first_dataset().answer().source();
  row.tolerance = accuracy_.tolerance;
  if (!row.samples_seconds.empty()) {
    row.bits = accuracy_.bits;
    row.precision = accuracy_.precision;
    row.launch = launch_names[static_cast<int>(variant_.launch)];
    row.host_seconds = variant_.host.seconds;
    row.waits_for_gpu = variant_.host.waits;
    row.peak_bytes = findings_.peak_bytes;
    row.kernels = findings_.kernels;
  }
  row.scratch_bytes = path_->scratch_bytes();
  row.chunks = path_->chunks();
  row.one_off = path_->one_off();
  row.one_off.first_call = findings_.one_off.first_call;

  if (is_timed_on_device) flag_misleading_time(row, setup().launch, session());
  if (case_.at_best == Launch::stream) row.flags.emplace_back("wrong-in-graph");
  // A framework's kernels were compiled elsewhere.
  if (setup().kind.on_gpu && setup().framework == nullptr &&
      !session().is_native(variant_.entry.options.architectures)) {
    row.flags.emplace_back("not-native");
  }
}

}  // namespace warpgauge::bench
