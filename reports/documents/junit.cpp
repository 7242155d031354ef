#include <map>

#include <fmt/format.h>

#include "analysis/case.hpp"
#include "privacy.hpp"
#include "text.hpp"
#include "warpgauge/reports/render.hpp"

namespace warpgauge::reports {
namespace {

/// A JUnit test suite: one workload's cases.
struct Suite {
  std::string body;
  int tests = 0;
  int failures = 0;  // wrong answers
  int errors = 0;    // crashes and time-outs
  int skipped = 0;
  double seconds = 0;

  void add(const core::CaseId& id, double took, const std::string& detail) {
    ++tests;
    seconds += took;
    body += fmt::format(R"(    <testcase classname="{}" name="{}" time="{:.6f}")",
                        escape_xml(id.workload), escape_xml(id.name()), took);
    body += detail.empty() ? "/>\n" : ">\n      " + detail + "\n    </testcase>\n";
  }

  /// The schema allows a suite's time three decimals, and allows `skipped` only on a <testsuite>.
  std::string counts() const {
    return fmt::format(R"(tests="{}" failures="{}" errors="{}" time="{:.3f}")", tests, failures,
                       errors, seconds);
  }
};

void add_failure(Suite& suite, const core::Failure& failure) {
  const bool wrong = failure.status == "wrong";
  suite.failures += wrong ? 1 : 0;
  suite.errors += wrong ? 0 : 1;
  const std::string message = escape_xml(failure.message);
  const std::string reproduce =
      failure.reproduce.empty() ? "" : "\nreproduce: " + escape_xml(failure.reproduce);
  suite.add(
      failure.id, 0,
      fmt::format(R"(<{0} type="{1}" message="{2}">{2}{3}</{0}>)", wrong ? "failure" : "error",
                  escape_xml(failure.status), message, reproduce));
}

}  // namespace

std::string render_junit(const core::Results& stored) {
  const core::Results results = for_sharing(stored);
  std::map<std::string, Suite> suites;
  for (const PooledCase& entry : pool_cases(results)) {
    Suite& suite = suites[entry.id->workload];
    if (entry.failure) {
      add_failure(suite, *entry.failure);
    } else {
      suite.add(*entry.id, entry.median, "");
    }
  }
  for (const core::Skip& skip : results.skipped) {
    Suite& suite = suites[skip.id.workload];
    ++suite.skipped;
    suite.add(skip.id, 0, fmt::format(R"(<skipped message="{}"/>)", escape_xml(skip.reason)));
  }
  if (results.partial) {
    // Otherwise an interrupted run would show as all green.
    add_failure(suites["warpgauge"], {.id = {"warpgauge", "run", "complete"},
                                      .status = "partial",
                                      .message = "the run ended before every case had run"});
  }

  Suite total;
  for (const auto& [name, suite] : suites) {
    total.body += fmt::format("  <testsuite name=\"{}\" {} skipped=\"{}\">\n{}  </testsuite>\n",
                              escape_xml(name), suite.counts(), suite.skipped, suite.body);
    total.tests += suite.tests;
    total.failures += suite.failures;
    total.errors += suite.errors;
    total.seconds += suite.seconds;
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"warpgauge\" "
      "{}>\n{}</testsuites>\n",
      total.counts(), total.body);
}

}  // namespace warpgauge::reports
