#pragma once

#include <filesystem>
#include <string>

#include <gmock/gmock.h>

#include "support/harness.hpp"
#include "warpgauge/reports/json.hpp"

namespace warpgauge::test {

using testing::HasSubstr;
using testing::Not;

struct Ran {
  int status = 0;
  std::string text;  // stdout and stderr
};

/// A machine may lack a tool, or may not let it use the GPU. No other error excuses a test.
inline bool machine_refused(const Ran& ran) {
  const auto says = [&](const char* words) { return ran.text.find(words) != std::string::npos; };
  return ran.status == 3 && (says("was not found; ") || says("cannot work on this machine") ||
                             says("the driver refuses performance counters"));
}

/// Runs shell commands in a folder of the test's own, with `warpgauge` and `test_program` on the
/// PATH.
class Program : public testing::Test {
 protected:
  static std::filesystem::path tests_folder() { return bench::this_program().parent_path(); }

  bench::Command command(const std::string& script) const {
    return {"bash", "-c",           "PATH=$1:$1/..:$PATH; cd \"$2\" && " + script,
            "bash", tests_folder(), folder.path()};
  }

  Ran shell(const std::string& script) const {
    const int status = bench::run_command(command(script), folder / "log");
    return {status, bench::file_text(folder / "log")};
  }

  /// What the script printed. The test fails unless it ends with `status`.
  std::string exits(int status, const std::string& script) const {
    const Ran ran = shell(script);
    EXPECT_EQ(ran.status, status) << script << "\n" << ran.text;
    return ran.text;
  }

  core::Results results(const std::string& out = "results") const {
    return reports::read_results(folder / out);
  }
  std::string file(const std::string& name) const { return bench::file_text(folder / name); }

  TemporaryFolder folder;
};

}  // namespace warpgauge::test
