#include "analysis/flags.hpp"

#include <string_view>
#include <utility>

#include "text.hpp"

namespace warpgauge::reports {
namespace {

constexpr std::pair<std::string_view, std::string_view> explanations[] = {
    {"mostly-events",
     "Most of this time is the cost of the timing events themselves, so use --launch auto."},
    {"writes-in-cache",
     "The writes fit the L2 cache, which flatters the share of the limit, so use --launch auto."},
    {"includes-events",
     "A batch would not be true for this variant, so it was timed in single calls, and the timing "
     "events add about 3 us."},
    {"host-bound",
     "The host queued too slowly or the variant waits for the GPU, so the time is partly the "
     "host's."},
    {"wrong-in-graph",
     "It failed in a CUDA graph and passed on a stream, where it was timed; verify says why."},
    {"not-native",
     "The code was not built for this card, so add the card to CMAKE_CUDA_ARCHITECTURES or to "
     "nvcc's -arch and build again."},
    {"in-place-repeated",
     "Each call worked on the output of the call before it, so use --launch single if the time "
     "depends on the values."},
    {"throttled",
     "The GPU's clock was well under its peak, so let the card cool or raise its power limit, and "
     "run again."},
    {"past-ceiling",
     "This is faster than the memory allows, so check that the variant does all the work, and "
     "that the declared traffic is not too high."},
    {"profiled", "A profiler or sanitizer distorted this time, so run again without it."}};

std::string_view explanation_of(const std::string& flag) {
  for (const auto& [name, explanation] : explanations) {
    if (name == flag) return explanation;
  }
  return "This warpgauge does not know the flag, so make the report with the version that set it.";
}

}  // namespace

std::vector<std::string> explain_flags(const std::vector<std::string>& flags) {
  std::vector<std::string> sentences;
  for (const std::string& flag : flags) {
    add_once(sentences, (flag + ": ").append(explanation_of(flag)));
  }
  return sentences;
}

}  // namespace warpgauge::reports
