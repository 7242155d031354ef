#include "validation/checked_calls.hpp"

#include <algorithm>
#include <array>

#include "gpu/nvtx.hpp"

namespace warpgauge::bench {
namespace {

// 0xff is a NaN in every float type, and 0x7f a huge number. They alternate, so that a right value
// which happens to look like one of them cannot hide an unwritten element.
constexpr std::array<unsigned char, 2> poisons{0xff, 0x7f};

}  // namespace

Sample CheckedCalls::call(bool cold, std::optional<unsigned char> late_poison) {
  path_->caller().restore();
  const Sample sample = path_->run(cold, late_poison);
  overhang_.note(sample);
  return sample;
}

void CheckedCalls::poison() {
  poison_ = poisons[checked_ % poisons.size()];
  path_->poison(poison_);
  if (!dirtied_for_) return;
  const auto byte_if = [this](bool is_dirty) { return is_dirty ? poison_ : std::uint8_t{0}; };
  path_->leave_on_chip(Leftovers{.in_shared_memory = byte_if(dirtied_for_->dirty_shared_memory),
                                 .in_variables = byte_if(dirtied_for_->dirty_variables)});
}

std::optional<WrongResult> CheckedCalls::objection(const Dataset& data, bool inputs_too) {
  const NvtxRange range("validate");
  try {
    if (inputs_too) inspector_->check_inputs(*path_, data);
    error_share_ = std::max(error_share_, inspector_->check_outputs(*path_, data, poison_));
  } catch (const WrongResult& wrong) {
    return wrong;
  }
  ++checked_;
  return std::nullopt;
}

void CheckedCalls::require_right(std::string_view when) {
  if (const auto wrong = objection(*data_, true)) {
    throw WrongResult(std::string(when) + wrong->what(), wrong->symptom);
  }
}

void CheckedCalls::first(const Dataset& data) {
  data_ = &data;
  path_->caller().load(data.inputs());
  poison();
  const Stopwatch watch;
  call(false);
  first_call_seconds_ = watch.seconds();
  require_right("");
  first_fingerprint_ = inspector_->fingerprint();
  path_->freeze_scratch(true);
}

Sample CheckedCalls::again(bool checked, bool cold) {
  if (!checked) return call(cold);
  poison();
  const Sample sample = call(cold);
  require_right(path_->setup().launch == Launch::graph
                    ? "right on its first call, but not on a later one from a CUDA graph, which "
                      "leaves out host code and work on another stream: "
                    : "right on its first call, but not on a later one: ");
  reproducible_ = reproducible_ && inspector_->fingerprint() == first_fingerprint_;
  return sample;
}

void CheckedCalls::beside_competitor() {
  constexpr int most_calls = 300;
  constexpr double most_seconds = 0.5;
  constexpr double competitor_seconds = 300e-6;  // The timer's delay takes a third of this.
  constexpr int word_bits = 20;
  const auto memory = session_->memory().allocate(Memory::device, sizeof(unsigned) << word_bits);
  const Stream side;
  // The kernels that dirty the SMs would wait for the competitor to leave.
  dirtied_for_.reset();
  path_->leave_on_chip(std::nullopt);
  const Stopwatch watch;
  for (int number = 0; number < most_calls && watch.seconds() < most_seconds; ++number) {
    poison();
    queue_competitor(competitor_seconds, reinterpret_cast<unsigned*>(memory.get()),
                     1U << (number % (word_bits + 1)), session_->gpu(), side.get());
    call(false);
    require_right("");
  }
}

void CheckedCalls::on_fresh_input(const Dataset& data) {
  path_->caller().load(data.inputs());
  const bool late = path_->caller().memory() == Memory::device && !session_->instrumented() &&
                    !session_->memory().exact();
  poison();
  call(false, late ? std::optional(poison_) : std::nullopt);
  const auto wrong = objection(data, false);
  if (!wrong) return;
  const std::string evidence = wrong->what();

  if (late) {
    poison();
    call(false);
    if (!objection(data, false)) {
      throw WrongResult(
          "its work is not ordered on context.stream(): it ran on another stream, ahead of what "
          "was queued before it, so its time would mean nothing. " +
              evidence,
          Symptom::wrong_stream);
    }
  }
  throw WrongResult("right on one input, but not on fresh input in the same buffers: " + evidence,
                    Symptom::stale_answer);
}

void CheckedCalls::check_overhang(double idle_drain_seconds) {
  overhang_.check(idle_drain_seconds, [this] { return call(false); }, "context.stream()");
}

void CheckedCalls::describe(core::Row& row) const {
  row.checked_runs = checked_;
  row.reproducible = reproducible_;
  row.error_share = error_share_;
  row.scratch_bytes = path_->scratch_bytes();
  row.chunks = path_->chunks();
  row.one_off = path_->one_off();
  row.one_off.first_call = first_call_seconds_;
}

}  // namespace warpgauge::bench
