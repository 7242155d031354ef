// The report as a whole: its text, its size, and the files that it writes or spares.

#include <gmock/gmock.h>

#include "fixtures.hpp"
#include "warpgauge/internal/atomic_file.hpp"
#include "warpgauge/reports/json.hpp"
#include "warpgauge/reports/render.hpp"

namespace warpgauge::reports {
namespace {

using namespace core;

namespace fs = std::filesystem;
using fixtures::markdown;
using fixtures::results_of;
using fixtures::row;
using fixtures::tables;
using testing::HasSubstr;
using testing::Not;

TEST(Reports, SeveralRunsStandSideBySide) {
  const std::string text =
      markdown({results_of({row("tuned", "device", 8, 1)}),
                results_of({row("tuned", "device", 8, 2)}, fixtures::gpu_machine("Other GPU"))});
  EXPECT_THAT(text, HasSubstr("| Test GPU | Other GPU |"));
  EXPECT_THAT(text, HasSubstr("| tuned | device | 1.00 s | 2.00 s |"));
}

TEST(Reports, HostileNamesStayTextInMarkdownAndTheTerminal) {
  Results results = fixtures::troubled_run();
  EXPECT_EQ(render_tables(results, {}).find_first_of("\x1b\xff"), std::string::npos);
  EXPECT_THAT(markdown({results}), HasSubstr("\n````\n=1+1|<script>"));

  results.command_line.clear();
  results.failures[1].reproduce.clear();
  const std::string text = markdown({results});
  EXPECT_THAT(text, HasSubstr(R"(=1+1\|&lt;script&gt;)"));
  for (const char* markup : {"<script", "1|", "[a]", "*c*", "\x1b", "\xff"}) {
    EXPECT_EQ(text.find(markup), std::string::npos) << markup;
  }
}

TEST(Reports, OnlyCharactersThatCouldSteerADisplayAreReplaced) {
  const auto shown = [](const std::string& name) {
    return tables(results_of({row("<" + name + ">", "device", 8, 1)}));
  };
  for (const std::string kept : {"~", "\u00A0", "\u00E9", "\u2029", "\u202F", "\U0001F600"}) {
    EXPECT_THAT(shown(kept), HasSubstr("<" + kept + ">"));
  }
  for (const char* replaced :
       {"\x1F", "\x7F", "\xC2\x9F", "\xEF\xBF\xBE", "\xEF\xBF\xBF", "\xFF"}) {
    EXPECT_THAT(shown(replaced), HasSubstr("<\uFFFD>"));
  }
  // These are the marks that reverse the direction of the text after them.
  for (const char last : {'\xAA', '\xAE'}) {
    EXPECT_THAT(shown({'\xE2', '\x80', last}), HasSubstr("<\uFFFD>"));
  }
}

TEST(Reports, AnEmptyRunSaysSo) { EXPECT_THAT(markdown({Results{}}), HasSubstr("No case ran.")); }

TEST(Reports, AFullRunStaysSmall) {
  const Results results = fixtures::gpu_run(11);
  ASSERT_GE(results.rows.size(), 1500);
  const fixtures::ScratchFolder folder;
  write_reports({&results, 1}, folder.path, {});
  const std::string text = fixtures::contents_of(folder.path / "report.md");
  std::uintmax_t charts = 0;
  for (const auto& file : fs::directory_iterator(folder.path / "charts")) {
    charts += file.file_size();
    EXPECT_NE(text.find("(charts/" + file.path().filename().string() + ")"), std::string::npos);
  }
  EXPECT_LT(text.size(), 300'000);
  EXPECT_LT(charts, 600'000);
  EXPECT_LT(text.size() + charts + results_text(results).size(), 3'000'000);
}

TEST(Reports, ReplaceTheirOwnChartsAndNoOtherFile) {
  const fixtures::ScratchFolder folder;
  const fs::path charts = folder.path / "charts";
  write_reports(std::vector{fixtures::gpu_run(1)}, folder.path, {});
  write_atomically(charts / "900-mine.svg", "<svg/>");
  fs::copy_file(charts / "001-compact.svg", charts / "kept.svg");
  write_reports(std::vector{results_of({row("tuned", "device", 8, 1)})}, folder.path, {});
  std::vector<std::string> names;
  for (const auto& file : fs::directory_iterator(charts)) names.push_back(file.path().filename());
  EXPECT_THAT(names, testing::UnorderedElementsAre("001-compact.svg", "900-mine.svg", "kept.svg"));
}

TEST(Reports, ChartSizesThatWereSavedWithADecimalPoint) {
  Results results = fixtures::gpu_run(0);
  for (Row& entry : results.rows) entry.id.params[0].second = static_cast<double>(entry.items);
  EXPECT_THAT(markdown({results}), HasSubstr("![Bandwidth on h2d"));
}

TEST(Reports, DrawARooflineOnlyWhereThereAreFlops) {
  EXPECT_THAT(markdown({fixtures::gemm_run()}), HasSubstr("![Roofline on device"));
  EXPECT_THAT(markdown({fixtures::gpu_run(1)}), Not(HasSubstr("Roofline")));
}

TEST(Reports, KeepSomeoneElsesFilesUnderAnotherNameAndSaySo) {
  const fixtures::ScratchFolder folder;
  const std::vector runs{results_of({row("tuned", "device", 8, 1)})};
  const std::string files[][3] = {{"report", ".md", "# warpgauge report\n\nMy notes on it.\n"},
                                  {"report", ".html", "<!DOCTYPE html>\n<title>Mine</title>\n"},
                                  {"results", ".csv", "run,host\n"},
                                  {"charts/001-compact", ".svg", "<svg/>"}};
  for (const std::string mark : {".kept", ".kept-2"}) {
    for (const auto& [stem, extension, text] : files) {
      write_atomically(folder.path / (stem + extension), text + mark);
    }
    testing::internal::CaptureStderr();
    write_reports(runs, folder.path, {});
    EXPECT_THAT(
        testing::internal::GetCapturedStderr(),
        HasSubstr("report.md was not written by this warpgauge, so it is kept as report" + mark));
  }
  for (const auto& [stem, extension, text] : files) {
    EXPECT_THAT(fixtures::contents_of(folder.path / (stem + extension)), HasSubstr("tuned"));
    for (const std::string mark : {".kept", ".kept-2"}) {
      const fs::path kept = fs::path(folder.path / stem).concat(mark).concat(extension);
      EXPECT_EQ(fixtures::contents_of(kept), text + mark);
    }
  }
}

TEST(Reports, ReplaceThePublishedReportsAndTheirOwnInSilence) {
  const fixtures::ScratchFolder folder;
  fs::copy(fs::path(PUBLISHED_RESULTS).parent_path(), folder.path, fs::copy_options::recursive);
  testing::internal::CaptureStderr();
  for (const Results& results :
       {fixtures::cpu_run(), fixtures::troubled_run(), Results{}, Results{}}) {
    write_reports({&results, 1}, folder.path, {});
  }
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  for (const auto& file : fs::recursive_directory_iterator(folder.path)) {
    EXPECT_THAT(file.path().filename().string(), Not(HasSubstr("kept")));
  }
}

}  // namespace
}  // namespace warpgauge::reports
