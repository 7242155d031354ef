#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "warpgauge/bench/input_file.hpp"
#include "warpgauge/bench/suite.hpp"
#include "warpgauge/bench/variant.hpp"

namespace warpgauge {

/// A parameter, for `list`.
struct ParameterInfo {
  std::string name;
  std::string help;
  Parameter::Type type;
  core::Value default_value;
  std::vector<std::string> choices;
  SizeRule rule{};
};

/// A registered workload. `make` takes the parameters, and the input file if there is one.
struct WorkloadEntry {
  std::string name;
  std::string about;
  detail::WorkloadKey key;  // how a user's variant finds its workload
  std::function<std::unique_ptr<WorkloadProblem>(const ParamTexts&, const std::filesystem::path&)>
      make;
  bool reads_files = false;  // It has a `load`. Any workload reads a folder of .npy files.
  std::vector<ParameterInfo> parameters{};
  Presets presets{};
  Verification verification{};
  std::vector<VariantEntry> variants{};
  std::vector<std::string> types{};  // the values of its `type` parameter, if it is a ForTypes

  /// An unknown name is a UsageError that gives the nearest.
  const VariantEntry& variant(std::string_view name) const;
  /// A name that is taken, or holds a character that case names reserve, is a UsageError.
  void add(VariantEntry variant);
};

/// Every workload and variant. Commands, tests, NVTX names and reports all derive from it.
class Registry {
 public:
  /// Also gives the workload its `reference` variant.
  WorkloadEntry& add(WorkloadEntry workload, const Parameters& declared);

  const std::deque<WorkloadEntry>& workloads() const { return workloads_; }
  /// Each throws UsageError if there is no such workload. `variant` is only for the message.
  const WorkloadEntry& workload(std::string_view name) const;
  WorkloadEntry& workload_of(const detail::WorkloadKey& key, std::string_view variant);

  /// Adds what users' `Workload` and `Variant` objects queued before main: workloads first.
  void add_queued();

 private:
  std::deque<WorkloadEntry> workloads_;
};

/// `add` runs in each later `Registry::add_queued`. These are safe to call before main.
void queue_workload(std::function<void(Registry&)> add);
void queue_variant(std::function<void(Registry&)> add);

}  // namespace warpgauge
