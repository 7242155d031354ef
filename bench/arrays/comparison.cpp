#include "arrays/comparison.hpp"

#include <algorithm>
#include <ctime>

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "arrays/array_case.hpp"
#include "cases/sampling.hpp"
#include "cases/time_flags.hpp"
#include "cases/timed_case.hpp"
#include "validation/case_failure.hpp"
#include "warpgauge/bench/supervisor.hpp"

namespace warpgauge::bench {
namespace {

bool is_on_gpu(const ArrayTask& task) {
  return std::ranges::count(task.inputs, Memory::device, &Array::memory) > 0;
}

bool declares_work(const ArrayTask& task) { return task.bytes || task.flops > 0; }

/// Opens one variant for a TimedCase.
struct VariantJob final : OpenJob {
  VariantJob(const ArraySetup& shared, const ArrayVariant& own) : setup(shared), variant(own) {}
  std::unique_ptr<OpenCase> open(const Case& chosen) override {
    return std::make_unique<ArrayCase>(setup, variant, chosen);
  }

  const ArraySetup& setup;
  const ArrayVariant& variant;
};

class ComparisonRun {
 public:
  explicit ComparisonRun(const ArrayComparison& comparison)
      : comparison_(comparison),
        session_({.wants_gpu = std::ranges::any_of(comparison.tasks, is_on_gpu),
                  .device = comparison.device,
                  .measures_ceilings = std::ranges::any_of(comparison.tasks, declares_work)}) {}

  core::Results run() {
    results_.date = fmt::format("{:%Y-%m-%dT%H:%M:%S}+00:00", fmt::gmtime(std::time(nullptr)));
    results_.command_line = comparison_.command_line;
    if (session_.settings().wants_gpu) {
      session_.gpu();  // This says why, if the GPU cannot be used.
      drain_device();
    }
    core::Machine& machine = results_.machines.emplace_back(session_.calibrated());
    if (session_.settings().wants_gpu && machine.empty_kernel_seconds == 0) {
      machine.empty_kernel_seconds = measure_empty_kernel(session_.timer());
    }
    if (comparison_.launch != Launch::single &&
        !std::ranges::all_of(comparison_.tasks, is_on_gpu)) {
      results_.notes.emplace_back(
          "Arrays on the host take single calls, whatever the launch mode.");
    }
    for (const ArrayTask& task : comparison_.tasks) {
      run_task(task);
    }
    machine.ceilings = session_.inventory().machine.ceilings;
    return std::move(results_);
  }

 private:
  /// A fault in a kernel, such as an illegal address, lasts as long as the process.
  bool has_lost_gpu() const {
    return session_.settings().wants_gpu && cudaDeviceSynchronize() != cudaSuccess;
  }

  Case case_of(const ArrayTask& task, const ArrayVariant& variant) const {
    const Array& first = task.inputs.front();
    const PathKind& path = is_on_gpu(task) ? core::device_path : core::cpu_path;
    Case chosen{.id = {.workload = comparison_.name,
                       .variant = variant.name,
                       .path = std::string(path.name),
                       .params = {{"shape", fmt::to_string(fmt::join(first.extents(), "x"))},
                                  {"type", first.element.name()}},
                       .input = task.name}};
    set_launch(chosen, comparison_.launch);
    if (!comparison_.cold_cache.value_or(chosen.launch == Launch::single)) chosen.id.cache = "warm";
    return chosen;
  }

  void skip_for_lost_gpu(const ArrayTask& task, std::span<const ArrayVariant> variants) {
    for (const ArrayVariant& variant : variants) {
      results_.skipped.push_back(
          {case_of(task, variant).id, "an earlier case has left the GPU unusable"});
    }
  }

  void run_task(const ArrayTask& task) {
    if (has_lost_gpu()) return skip_for_lost_gpu(task, task.variants);
    InputArrays inputs(session_.memory(), task.inputs);
    try {
      run_variants(task, inputs);
    } catch (...) {
      if (!has_lost_gpu()) inputs.restore(inputs.original());
      throw;
    }
  }

  /// They run one after the other, and not in turns. A graph holds the addresses of memory that its
  /// variant has freed since, which is only safe while no rival can be given that memory to keep.
  void run_variants(const ArrayTask& task, InputArrays& inputs) {
    if (is_on_gpu(task) && task.flops > 0) session_.calibrate_arithmetic(arithmetic_of(task));
    const ArrayReference reference{session_.memory(), inputs, task, comparison_.tolerance};
    RightAnswer answer(reference, inputs.original(),
                       reference.answer(inputs.original(), Precision::as_given));
    std::vector<FreshInput> fresh = fresh_inputs(reference, answer);
    if (fresh.empty()) {
      results_.notes.push_back(fmt::format(
          "No other values in the arrays{} gave the reference another answer, so a variant that "
          "returns copies of a cached answer would pass.",
          task.name.empty() ? "" : " of " + task.name));
    }
    const ArraySetup setup{session_, inputs, answer, fresh,
                           is_on_gpu(task) ? std::optional(comparison_.stream) : std::nullopt};
    for (std::size_t i = 0; i < task.variants.size(); ++i) {
      run_case(task, setup, task.variants[i]);
      if (has_lost_gpu()) return skip_for_lost_gpu(task, std::span(task.variants).subspan(i + 1));
      inputs.restore(inputs.original());
    }
  }

  void run_case(const ArrayTask& task, const ArraySetup& setup, const ArrayVariant& variant) {
    const Case chosen = case_of(task, variant);
    try {
      VariantJob job(setup, variant);
      core::Row row = time_case(job, chosen);
      describe_work(task, chosen, row);
      note_wide_tolerance(task, row.tolerance, setup.answer.typical_size());
      results_.rows.push_back(std::move(row));
    } catch (const Interrupted&) {
      throw;
    } catch (...) {
      const CaseFailure failure = current_failure(chosen.id);
      if (failure.verdict == Verdict::unsupported || failure.verdict == Verdict::out_of_memory) {
        results_.skipped.push_back({chosen.id, failure.what()});
      } else {
        const char* status = failure.verdict == Verdict::wrong ? "wrong" : "crashed";
        results_.failures.push_back({chosen.id, status, failure.what()});
      }
    }
  }

  void note_wide_tolerance(const ArrayTask& task, double tolerance, double typical_size) {
    constexpr double wide_share = 0.01;
    if (tolerance <= wide_share * typical_size) return;
    const std::string note = fmt::format(
        "The derived tolerance{} is over {:.0f}% of the outputs' size, so a variant that is "
        "slightly wrong would pass. The reference may round or compare its intermediate results. "
        "Give a tolerance to be stricter.",
        task.name.empty() ? "" : " for " + task.name, 100 * wide_share);
    if (std::ranges::count(results_.notes, note) == 0) results_.notes.push_back(note);
  }

  core::Row time_case(OpenJob& job, const Case& chosen) {
    TimedCase timed(session_, job, chosen);
    const auto take = [&](std::size_t /*index*/, std::int64_t count, bool is_last) {
      std::vector<double> seconds(count);
      for (double& each : seconds) {
        comparison_.attend();
        const double cpu_start = thread_cpu_seconds();
        Sample sample = timed.take(is_last);
        sample.cpu_seconds = thread_cpu_seconds() - cpu_start;
        timed.keep(0, {&sample, 1});
        each = sample.seconds;
      }
      return seconds;
    };
    const std::string_view stopped_by = sample_in_turns(1, take, {}).front();
    core::Row row = timed.finish().front();
    row.stopped_by = stopped_by;
    return row;
  }

  std::string arithmetic_of(const ArrayTask& task) const {
    if (!comparison_.arithmetic.empty()) return comparison_.arithmetic;
    for (const Array& input : task.inputs) {
      if (input.element.is_floating()) return input.element.name();
    }
    return "f32";
  }

  void describe_work(const ArrayTask& task, const Case& chosen, core::Row& row) const {
    const double bytes = task.bytes.value_or(total_bytes(task.inputs) + row.bytes_written);
    row.bytes_written = std::min(row.bytes_written, bytes);
    row.bytes_read = bytes - row.bytes_written;
    row.items = task.inputs.front().size();
    row.flops = task.flops;
    if (row.flops > 0) row.arithmetic = arithmetic_of(task);
    set_limit(row, core::path_named(chosen.id.path));
    if (is_on_gpu(task)) {
      flag_misleading_time(row, chosen.launch, results_.machines.front(), session_.gpu());
    }
  }

  const ArrayComparison& comparison_;
  Session session_;
  core::Results results_;
};

}  // namespace

core::Results compare_arrays(const ArrayComparison& comparison) {
  if (comparison.launch != Launch::single && comparison.cold_cache.value_or(false)) {
    throw UsageError(
        "all the calls of a batch work on the same arrays, so only single calls can have a cold "
        "cache");
  }
  return ComparisonRun(comparison).run();
}

}  // namespace warpgauge::bench
