#pragma once

#include <cstdint>
#include <filesystem>
#include <ostream>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "isolation/process.hpp"
#include "warpgauge/bench/formats/table.hpp"
#include "warpgauge/bench/registry.hpp"

namespace warpgauge::test {

/// False with no GPU; with WARPGAUGE_REQUIRE_GPU=1 that also fails the test.
bool have_gpu();

#define SKIP_WITHOUT_GPU() \
  if (!::warpgauge::test::have_gpu()) GTEST_SKIP() << "no GPU"

using AddWorkloads = void (*)(Registry&);

/// One variant on one path.
struct Runner {
  AddWorkloads add;
  std::string workload;
  std::string variant;
  std::string path;
  std::int64_t chunk_items = 0;  // as `--chunk-items`

  bool needs_gpu() const { return path != "cpu"; }
  /// What `compute` would write. Throws if validation fails.
  formats::Table answer(const std::string& params, const std::filesystem::path& input = {}) const;
};

/// Each variant of the workload, on `device` and `cpu` as it allows: the values of a TEST_P.
std::vector<Runner> runners(AddWorkloads add, const std::string& workload);
std::string runner_name(const testing::TestParamInfo<Runner>& info);
void PrintTo(const Runner& runner, std::ostream* stream);

/// A fixture for such tests, which skips those that need a missing GPU.
class EveryVariant : public testing::TestWithParam<Runner> {
 protected:
  void SetUp() override {
    if (GetParam().needs_gpu()) {
      SKIP_WITHOUT_GPU();
    }
  }
};

template <class T>
std::vector<T> column(const formats::Table& table, const std::string& name) {
  for (const formats::Column& candidate : table) {
    if (candidate.name == name) return std::get<std::vector<T>>(candidate.values);
  }
  throw std::out_of_range("no column " + name);
}

using bench::TemporaryFolder;

}  // namespace warpgauge::test
