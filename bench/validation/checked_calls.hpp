#pragma once

#include <optional>
#include <string_view>

#include "validation/case_failure.hpp"
#include "validation/inspector.hpp"
#include "validation/overhang.hpp"

namespace warpgauge::bench {

/// The calls of one case, with every defence around them. Each throws WrongResult.
class CheckedCalls {
 public:
  CheckedCalls(Session& session, Path& path, Inspector& inspector)
      : session_(&session), path_(&path), inspector_(&inspector) {}

  /// From now on, each checked call finds poison in the SMs' memory, or zeros where the case says.
  void dirty_on_chip_memory_for(const Case& chosen) { dirtied_for_ = chosen; }

  /// Loads the input, and makes and checks the first call.
  void first(const Dataset& data);
  /// Another call on that input.
  Sample again(bool checked, bool cold = false);
  /// Many more checked calls, each while another kernel competes for the GPU.
  void beside_competitor();
  /// New contents in the same buffers, against a variant that replays an earlier answer. Scratch
  /// must not be frozen, since the variant may need more for them.
  void on_fresh_input(const Dataset& data);
  /// The GPU must have been idle when the timed region ended. `idle_drain_seconds` is what waiting
  /// for it costs even then.
  void check_overhang(double idle_drain_seconds);

  /// Adds what the checks found to a row.
  void describe(core::Row& row) const;

 private:
  Sample call(bool cold, std::optional<unsigned char> late_poison = {});
  void poison();
  /// The diagnosis, if the outputs are wrong.
  std::optional<WrongResult> objection(const Dataset& data, bool inputs_too);
  void require_right(std::string_view when);

  Session* session_;
  Path* path_;
  Inspector* inspector_;
  const Dataset* data_ = nullptr;
  std::optional<Case> dirtied_for_;
  unsigned char poison_ = 0;
  int checked_ = 0;
  std::uint64_t first_fingerprint_ = 0;
  bool reproducible_ = true;
  double error_share_ = 0;
  double first_call_seconds_ = 0;
  OverhangWatch overhang_;
};

/// Whether the host handles the data during a call, which slows its next wait for the GPU. It
/// stages pageable memory, and in any pipeline it joins the outputs of the chunks.
inline bool fills_host_caches(const PathKind& path) {
  return path.memory == Memory::pageable || path.travel == Travel::pipelined;
}

}  // namespace warpgauge::bench
