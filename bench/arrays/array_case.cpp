#include "arrays/array_case.hpp"

#include <algorithm>
#include <cstring>

#include "gpu/on_chip.hpp"
#include "validation/case_failure.hpp"
#include "validation/overhang.hpp"
#include "warpgauge/bench/stopwatch.hpp"
#include "warpgauge/bench/supervisor.hpp"

namespace warpgauge::bench {
namespace {

constexpr const char* reads_unwritten =
    "wrong only after another kernel had left NaNs in shared and local memory, so it reads what it "
    "has not written: ";

}  // namespace

ArrayCase::ArrayCase(const ArraySetup& setup, const ArrayVariant& variant, const Case& chosen)
    : setup_(setup), calls_(setup.session, variant, setup.stream) {
  try {
    check_first_calls();
    if (setup_.stream) check_on_gpu();
  } catch (const WrongResult&) {
    // Whatever ran on the GPU before may have left values that make even the first call wrong.
    if (setup_.stream) blame_on_chip_memory();
    throw;
  }
  calls_.prepare_samples(chosen.launch, chosen.id.cache == "cold");
}

void ArrayCase::check_first_calls() {
  const Stopwatch watch;
  calls_.call_once();
  findings_.one_off.first_call = watch.seconds();
  setup_.inputs.require_unchanged();
  const std::optional<std::string> wrong_at_first = objection(setup_.answer);

  // The variant's allocator may take a few calls to settle on the same memory. Even a variant that
  // is wrong already goes through this, since only poison shows which elements were never written.
  constexpr int most_tries = 4;
  for (int tries = 0; tries < most_tries; ++tries) {
    poison();
    calls_.call_once();
    const bool met_poison = outputs_met_poison();
    require_right(wrong_at_first ? ""
                                 : "right on its first call, but not once that output had been "
                                   "overwritten, so it returns stale memory or a cached answer: ");
    if (met_poison) break;
  }
  if (wrong_at_first) throw WrongResult("wrong on its first call only: " + *wrong_at_first);
}

void ArrayCase::check_on_gpu() {
  cudaStream_t stream = *setup_.stream;
  check_nothing_comes_late();
  OverhangWatch().check(
      idle_drain_seconds(stream, false), [this] { return calls_.call_once(); },
      "the current stream");
  require_right("right on its first call, but not on a later one: ");

  calls_.call_once({.head_start_seconds = longest_head_start_seconds,
                    .queue_before = [this] { queue_poison(); }});
  require_right(
      "its work is not ordered on the current stream: it ran on another stream, ahead of what was "
      "queued before it, so its time would mean nothing. ");

  calls_.call_once({.queue_before = [&] { dirty_on_chip_memory(stream); }});
  require_right(reads_unwritten);
}

/// Throws if the variant is right whenever it meets zeros on the chip, and wrong with NaNs there.
void ArrayCase::blame_on_chip_memory() {
  const auto objection_after = [this](const Leftovers& leftovers) {
    calls_.call_once({.queue_before = [&] { dirty_on_chip_memory(*setup_.stream, leftovers); }});
    return objection(setup_.answer);
  };
  constexpr Leftovers zeros{.in_shared_memory = 0, .in_variables = 0};
  // A race may let any one call pass or fail, so the pattern must repeat.
  constexpr int rounds = 3;
  std::optional<std::string> wrong;
  for (int round = 0; round < rounds; ++round) {
    if (objection_after(zeros)) return;
    wrong = objection_after({});
    if (!wrong) return;
  }
  throw WrongResult(reads_unwritten + *wrong);
}

/// Poison that is queued behind a call must be the last thing written to its outputs. This finds
/// work on another stream that is too short to keep the GPU busy for a time that shows.
void ArrayCase::check_nothing_comes_late() {
  queue_spin(longest_head_start_seconds, nullptr, *setup_.stream);
  calls_.call();
  const auto is_on_gpu = [](const Array& output) { return output.memory == Memory::device; };
  if (!std::ranges::all_of(calls_.outputs(), is_on_gpu)) return;
  poison();
  for (std::size_t i = 0; i < poisoned_.size(); ++i) {
    if (poisoned_[i] == nullptr) continue;
    const Array now = download(setup_.session.memory(), calls_.outputs()[i]);
    if (std::count(now.data, now.data + now.bytes(), std::byte{*poison_}) == now.bytes()) continue;
    throw WrongResult("it works on another stream: " + now.name +
                      " was still being written when its own stream was done. Queue all work on "
                      "the current stream, or join it with an event");
  }
}

Sample ArrayCase::call(bool checked) {
  if (!checked) return calls_.sample();
  // Poison is undone from `latest_`, which must therefore be of these very outputs.
  latest_ = download(setup_.session.memory(), calls_.outputs());
  poison();
  const Sample sample = calls_.sample();
  require_right("right on its first call, but not on a later one: ");
  return sample;
}

void ArrayCase::finish() {
  const Arrays earlier_outputs = latest_;
  const double tolerance = findings_.tolerance;
  for (FreshInput& fresh : setup_.fresh) {
    setup_.inputs.restore(fresh.answer.contents());
    check_on_fresh_input(fresh, earlier_outputs);
  }
  findings_.tolerance = tolerance;  // The row states that of the caller's own input.
}

void ArrayCase::check_on_fresh_input(FreshInput& fresh, const Arrays& earlier_outputs) {
  const std::string when = "right on one input, but not on fresh input in the same arrays";
  try {
    calls_.sample();
  } catch (const Interrupted&) {
    throw;
  } catch (const std::exception& error) {
    if (!fresh.is_safe) return;
    throw CaseFailure(Verdict::crashed, when + ": " + error.what());
  }
  const bool is_unchanged =
      same_contents(download(setup_.session.memory(), calls_.outputs()), earlier_outputs);
  if (!fresh.is_safe && !is_unchanged) return;
  if (const auto wrong = objection(fresh.answer)) {
    throw WrongResult(when + (is_unchanged ? ", where it replayed a cached answer: " : ": ") +
                      *wrong);
  }
}

/// The outputs are the variant's to allocate, so it is the last call's that get the poison. The
/// next call meets it when its allocator hands that memory out again.
void ArrayCase::queue_poison() {
  // 0xff is a NaN, but among integers it may be a right value, so the two take turns.
  poison_ = poison_ == 0xff ? 0x7f : 0xff;
  poisoned_.clear();
  for (const Array& output : calls_.outputs()) {
    const std::span<std::byte> memory = output.footprint();
    // An output may be a view of an input, or of a part of some other array.
    const bool is_its_own = output.is_writable && !memory.empty() &&
                            std::ssize(memory) == output.bytes() && !setup_.inputs.overlaps(output);
    poisoned_.push_back(is_its_own ? output.data : nullptr);
    if (!is_its_own) continue;
    if (output.memory == Memory::device) {
      check(cudaMemsetAsync(memory.data(), *poison_, memory.size(), *setup_.stream),
            "poisoning an output");
    } else {
      std::memset(memory.data(), *poison_, memory.size());
    }
  }
}

void ArrayCase::poison() {
  queue_poison();
  if (setup_.stream) drain_device();
}

bool ArrayCase::outputs_met_poison() {
  return std::ranges::equal(calls_.outputs(), poisoned_,
                            [](const Array& output, const std::byte* poisoned) {
                              return poisoned == nullptr || poisoned == output.data;
                            });
}

/// A variant that returns a stored array has not written it again, and the caller may still need
/// it.
void ArrayCase::undo_poison() {
  const Arrays& outputs = calls_.outputs();
  if (!same_shapes(outputs, latest_)) return;
  for (std::size_t i = 0; i < poisoned_.size(); ++i) {
    if (poisoned_[i] == outputs[i].data && latest_[i].bytes() == outputs[i].bytes()) {
      upload(setup_.session.memory(), latest_[i], outputs[i]);
    }
  }
}

std::optional<std::string> ArrayCase::objection(RightAnswer& answer) {
  const Arrays got = download(setup_.session.memory(), calls_.outputs());
  std::optional<std::string> diagnosis;
  try {
    answer.check(got, poisoned_.empty() ? std::nullopt : poison_, findings_);
  } catch (const WrongResult& wrong) {
    diagnosis = wrong.what();
    undo_poison();
  }
  if (&answer == &setup_.answer && findings_.checked_runs > 0 && !same_contents(got, latest_)) {
    findings_.reproducible = false;
  }
  ++findings_.checked_runs;
  latest_ = got;
  poisoned_.clear();
  return diagnosis;
}

void ArrayCase::require_right(std::string_view when) {
  setup_.inputs.require_unchanged();
  if (const auto wrong = objection(setup_.answer)) throw WrongResult(std::string(when) + *wrong);
}

void ArrayCase::describe(core::Row& row) const {
  row.checked_runs = findings_.checked_runs;
  row.reproducible = findings_.reproducible;
  row.error_share = findings_.error_share;
  row.tolerance = findings_.tolerance;
  row.one_off = findings_.one_off;
  row.bytes_written = total_bytes(latest_);
  if (calls_.is_host_bound() && std::ranges::count(row.flags, "host-bound") == 0) {
    row.flags.emplace_back("host-bound");
  }
}

}  // namespace warpgauge::bench
