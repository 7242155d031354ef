#include "support/harness.hpp"

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

#include "isolation/supervisor.hpp"
#include "warpgauge/bench/plan.hpp"
#include "warpgauge/kernels/cuda.hpp"

namespace warpgauge::test {

bool have_gpu() {
  int count = 0;
  if (cudaGetDeviceCount(&count) == cudaSuccess && count > 0) return true;
  const char* required = std::getenv("WARPGAUGE_REQUIRE_GPU");
  if (required != nullptr && std::string(required) == "1") {
    ADD_FAILURE() << "there is no GPU, and WARPGAUGE_REQUIRE_GPU=1";
  }
  return false;
}

formats::Table Runner::answer(const std::string& params, const std::filesystem::path& input) const {
  Registry registry;
  add(registry);
  bench::Selection selection{
      .workloads = {workload}, .variants = {variant}, .paths = {path}, .input = input};
  selection.chunk_items = chunk_items;
  for (const auto& [name, value] : parse_param_texts(params))
    selection.params.push_back({name, {value}});
  const bench::Job job = bench::make_plan(registry, {selection}).front();

  formats::Table table;
  bench::Supervisor supervisor(
      registry, {.mode = bench::Mode::compute, .wants_gpu = needs_gpu(), .answer = &table},
      {.enabled = false});
  const bench::Outcome outcome = supervisor.run(job, job.cases.front());
  if (outcome.verdict != bench::Verdict::passed) throw std::runtime_error(outcome.message);
  return table;
}

std::vector<Runner> runners(AddWorkloads add, const std::string& workload) {
  Registry registry;
  add(registry);
  std::vector<Runner> all;
  for (const VariantEntry& variant : registry.workload(workload).variants) {
    if (variant.on_device) all.push_back({add, workload, variant.name, "device"});
    if (variant.on_host) all.push_back({add, workload, variant.name, "cpu"});
  }
  return all;
}

std::string runner_name(const testing::TestParamInfo<Runner>& info) {
  std::string name = info.param.variant + "_" + info.param.path;
  std::ranges::replace(name, '-', '_');
  return name;
}

void PrintTo(const Runner& runner, std::ostream* stream) {
  *stream << runner.workload << '.' << runner.variant << '.' << runner.path;
}

}  // namespace warpgauge::test
