// Reports get posted, so they name no host and no home folder.

#include <cstdlib>

#include <gmock/gmock.h>

#include "fixtures.hpp"
#include "warpgauge/reports/compare.hpp"

namespace warpgauge::reports {
namespace {

using namespace core;

using testing::HasSubstr;
using testing::Not;

Results private_run(const std::string& host) {
  Results results = fixtures::results_of({fixtures::row("tuned", "device", 8, 1)});
  results.machines[0].host = host;
  results.machines[0].compiler_flags = "nvcc -I/home/someone/include";
  results.command_line = "/home/someone/bench run --input=/nfs/home/someone/a --out r-" + host;
  results.notes = {"/Users/someone/a.csv:3: passed over this row"};
  const CaseId id = fixtures::row("mine", "device", 8, 1).id;
  results.failures = {{id, "crashed", "File \"/accounts/someone/k.py\", line 3",
                       "bench --input '/home/someone/my data' --input /srv/homework"}};
  results.skipped = {{fixtures::row("other", "device", 8, 1).id, "/home/someone/a has changed"}};
  return results;
}

class Privacy : public testing::Test {
 protected:
  Privacy() { setenv("HOME", "/accounts/someone", 1); }
  ~Privacy() override { setenv("HOME", home_.c_str(), 1); }

 private:
  std::string home_ = std::getenv("HOME") != nullptr ? std::getenv("HOME") : "";
};

TEST_F(Privacy, NoReportNamesAHostOrAHome) {
  const std::vector runs{private_run("node-17"), private_run("node-18")};
  const fixtures::ScratchFolder folder;
  write_reports(runs, folder.path, {});
  std::string all = render_junit(runs[0]) + render_html_tables(runs[0], {}) +
                    render_comparison_markdown(compare_results(runs[0], runs[1], {}));
  for (const auto& file : std::filesystem::recursive_directory_iterator(folder.path)) {
    if (file.is_regular_file()) all += fixtures::contents_of(file);
  }
  EXPECT_THAT(all, Not(HasSubstr("someone")));
  EXPECT_THAT(all, Not(HasSubstr("node-1")));
  EXPECT_THAT(all, HasSubstr("Test GPU, host 2"));
}

TEST_F(Privacy, CommandsStillRun) {
  const std::string text = fixtures::markdown({private_run("node-17")});
  EXPECT_THAT(text, HasSubstr("~/bench run --input=$HOME/a --out r-HOST"));
  EXPECT_THAT(text, HasSubstr(R"(bench --input ''"$HOME"'/my data' --input /srv/homework)"));
}

TEST_F(Privacy, AHomeMayHoldASpaceAndARelativePathIsNoHome) {
  setenv("HOME", "/accounts/some one", 1);
  Results results = private_run("node-17");
  results.command_line = "/home/someone data/users/a/b --input '/accounts/some one'";
  results.notes = {"/mnt/c/Users/Some One/a.csv is in /home/someone /srv/b"};
  const std::string text = fixtures::markdown({results});
  EXPECT_THAT(text, HasSubstr(R"(~ data/users/a/b --input ''"$HOME"'')"));
  EXPECT_THAT(text, Not(HasSubstr("One")));
  EXPECT_THAT(text, HasSubstr(" /srv/b"));
}

}  // namespace
}  // namespace warpgauge::reports
