#include "problem/cause.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace warpgauge::bench {
namespace {

struct CauseText {
  Cause cause;
  std::string_view name;
  std::string_view explanation{};    // only for a condition
  std::string_view for_workloads{};  // goes on from that, with what only a workload can declare
};

constexpr auto cause_texts = std::to_array<CauseText>({
    {Cause::none, ""},
    {Cause::wrong_value, "wrong-value"},
    {Cause::wrong_shape, "wrong-shape"},
    {Cause::wrong_type, "wrong-type"},
    {Cause::unwritten, "unwritten"},
    {Cause::out_of_bounds, "out-of-bounds"},
    {Cause::changed_input, "changed-input"},
    {Cause::later_call, "later-call"},
    {Cause::stale_answer, "stale-answer"},
    {Cause::wrong_stream, "wrong-stream"},
    {Cause::exception, "exception"},
    {Cause::cannot_launch, "cannot-launch"},
    {Cause::gpu_fault, "gpu-fault"},
    {Cause::trap, "trap"},
    {Cause::process_died, "process-died"},
    {Cause::timeout, "timeout"},
    {Cause::sanitizer, "sanitizer"},
    {Cause::unset_shared_memory, "unset-shared-memory",
     "right with clean shared memory and wrong with dirty: it reads shared memory that it never "
     "wrote. Initialise every slot that is read, or read only those that were written"},
    {Cause::unset_variable, "unset-variable",
     "right with clean registers and local memory and wrong with dirty: it reads a variable or a "
     "local array that it never set. Give each a starting value"},
    {Cause::misaligned, "misaligned",
     "right with buffers on 16-byte boundaries and wrong without: it assumes an alignment that a "
     "part of an array does not have. Test the address before a vector load or store, and fall "
     "back on single elements",
     ", or register it with .aligned_to = 16"},
    {Cause::read_past_end, "read-past-end",
     "right with memory beyond its buffers and wrong with an unmapped page there: it reads past "
     "the end of a buffer. Bound every load, in a partial tile, a halo and the last vector too"},
    {Cause::read_before_start, "read-before-start",
     "right with memory before its buffers and wrong with an unmapped page there: it reads before "
     "the start of a buffer. Bound every load, in a halo too"},
    {Cause::ties, "ties",
     "right on distinct values and wrong when many are equal: it breaks ties in another way than "
     "the reference, or by chance. Compare the indices where values are equal"},
    {Cause::overflow, "overflow",
     "right on ordinary inputs, but a NaN or an infinity on inputs far from zero: a step "
     "overflows, underflows or cancels. Subtract the maximum before exp, and the mean before "
     "squaring",
     ", or state the workload's domain"},
    {Cause::race, "race",
     "right on some calls and wrong on others: it has a race, or keeps state between calls. Look "
     "for a missing __syncthreads() around shared memory, or __threadfence() before a flag or a "
     "ticket",
     ". racecheck, in `--stress races`, may name the line"},
    {Cause::not_capturable, "not-capturable",
     "right when called, but it cannot be captured in a CUDA graph. Do not allocate or "
     "wait for the GPU",
     ". Take memory from context.scratch(), or register it with .can_be_captured = false"},
    {Cause::wrong_in_graph, "wrong-in-graph",
     "right when called and wrong when replayed from a CUDA graph: it relies on host code that a "
     "replay does not run, or on host memory that is gone. Keep its state on the GPU, and pass "
     "values as kernel arguments"},
    {Cause::launch_limit, "launch-limit",
     "right at small sizes, but at this one it cannot launch: a grid's y and z end at 65,535 "
     "blocks, a block at 1,024 threads, and a cooperative launch at what the GPU holds. Put the "
     "long dimension in x, or loop over it"},
    {Cause::deadlock, "deadlock",
     "right at small sizes, but at this one it traps or does not end: blocks may be waiting for "
     "others that cannot start, since the GPU is full. Launch at most resident_blocks(), and loop "
     "over the items",
     ". If it is only slow, state its .most_items"},
    {Cause::index_overflow, "index-overflow",
     "right at small sizes and wrong past 2^31 elements: an index or a product of sizes overflows "
     "32 bits. Widen it to 64 bits before the multiplication",
     ", or state the variant's .most_items"},
    {Cause::long_dimension, "long-dimension",
     "right at small sizes and wrong when one dimension is long: a grid that is cut short, a "
     "buffer of fixed size or a narrow index leaves items out, or a long sum loses precision. Loop "
     "over the items, and keep sums in float32",
     ", or state the variant's .most_items"},
    {Cause::empty_input, "empty-input",
     "it fails in this way only on empty input. Return early when a size is zero, or declare that "
     "it takes none: .at_least(1) on the size, or .at_least = 1 on the variant"},
    {Cause::concurrent_calls, "concurrent-calls",
     "right on one chunk at a time and wrong when calls overlap on several streams: they share "
     "something, such as a static buffer. Take memory from context.scratch(), or register it with "
     ".one_call_at_a_time = true"},
    {Cause::first_call, "first-call",
     "wrong at first, and right when it was checked again: look for what only a first call does, "
     "such as an autotuner's reruns, which need reset_to_zero or restore_value. Or it has a race"},
    {Cause::reused_output, "reused-output",
     "right when it returns, but a later call changes that result: it returns a buffer that it "
     "keeps. Allocate the output in each call, or return a copy"},
    {Cause::fixed_stream, "fixed-stream",
     "right on one stream and wrong when another is the current one: it launches on a fixed "
     "stream, such as the default one. Pass the current stream to each launch"},
    {Cause::wrong_gradient, "wrong-gradient",
     "right in its forward pass and wrong with the backward one. The upstream gradient may have "
     "any values and strides, and saved tensors must stay as they are"},
    {Cause::other_size, "other-size",
     "right at the example's sizes and wrong at another: it assumes a size, or a multiple of its "
     "block. Mask each load and store in the last block, and keep its spare lanes out of sums"},
    {Cause::strides, "strides",
     "right on contiguous arrays and wrong on others: it ignores a stride. Pass every stride to "
     "the kernel, or make the array contiguous first"},
    {Cause::storage_offset, "storage-offset",
     "right on a whole array and wrong on a view that starts later: it takes the storage's "
     "address. Take the view's own, as data_ptr() gives it"},
    {Cause::sign, "sign",
     "right on the example and wrong on values of another sign: it leaves a case out, starts a "
     "maximum at zero, or loses a sum of like terms in a short type"},
    {Cause::tiny_values, "tiny-values",
     "right on ordinary values and wrong on zeros or tiny ones: it has another epsilon than the "
     "reference, has it in another place, or has none",
     ". If it takes no such values, state the workload's domain"},
    {Cause::ignored_array, "ignored-array",
     "right while an array is all ones or all zeros, and wrong when it is not: it ignores that "
     "weight, bias or mask, or reads it at the wrong index"},
    {Cause::masked_values, "masked-values",
     "right on finite values and wrong with runs of -inf: a block or a row that is all masked "
     "gives -inf minus -inf. Use 0 in place of a maximum that is -inf",
     ", or state the workload's domain"},
    {Cause::lost_nan, "lost-nan",
     "right on numbers, but it turns a NaN among its inputs into a number, as fmaxf and tl.maximum "
     "do. Write x < 0 ? 0 : x, or use a maximum that propagates NaNs",
     ", or state the workload's domain"},
    {Cause::empty_part, "empty-part",
     "right on the example, but a NaN or an infinity where a length is zero or a whole row is "
     "masked out. Keep the count that it divides by at one or more"},
    {Cause::ignored_scalar, "ignored-scalar",
     "right with the example's scalar and wrong with another: it has that value built in, or keeps "
     "the one from an earlier call. Pass it to the kernel each time"},
    {Cause::repeated_integers, "repeated-integers",
     "right on the example and wrong when its integers repeat: equal indices lose updates, or "
     "equal offsets make an empty segment. Add atomically, and allow for a length of zero"},
});

const CauseText& text_of(Cause cause) {
  const auto* found = std::ranges::find(cause_texts, cause, &CauseText::cause);
  // Another release's worker may know more causes.
  return found == cause_texts.end() ? cause_texts.front() : *found;
}

}  // namespace

std::string_view cause_name(Cause cause) { return text_of(cause).name; }

bool is_condition(Cause cause) { return !text_of(cause).explanation.empty(); }

bool is_undeclared_limit(const core::Failure& failure) {
  return failure.cause == cause_name(Cause::empty_input) ||
         failure.cause == cause_name(Cause::concurrent_calls);
}

Outcome blamed_on(Cause condition, Outcome failure, bool is_workload) {
  if (condition == Cause::none) return failure;
  failure.message =
      fmt::format("{}{}. Seen: {}", text_of(condition).explanation,
                  is_workload ? text_of(condition).for_workloads : "", failure.message);
  failure.cause = condition;
  return failure;
}

}  // namespace warpgauge::bench
