#include <algorithm>

#include <fmt/format.h>

#include "analysis/findings.hpp"
#include "documents/documents.hpp"
#include "draw/assets.hpp"
#include "privacy.hpp"
#include "text.hpp"
#include "warpgauge/reports/render.hpp"

namespace warpgauge::reports {
namespace {

using Runs = std::span<const Run>;

constexpr std::size_t open_failures = 5;
constexpr std::size_t open_charts = 8;
constexpr std::size_t most_drawn_charts = 120;
constexpr std::size_t unfolded_lines = 14;
constexpr std::size_t unfolded_times = 100;

/// An element that holds `text`, which is escaped here.
std::string element(std::string_view tag, std::string_view text, std::string_view style = "") {
  const std::string attribute = style.empty() ? "" : fmt::format(R"( class="{}")", style);
  return fmt::format("<{0}{1}>{2}</{0}>\n", tag, attribute, escape_xml(text));
}

/// A <div> that holds `html`, or nothing if that is empty.
std::string block(std::string_view style, const std::string& html) {
  return html.empty() ? "" : fmt::format("<div class=\"{}\">\n{}</div>\n", style, html);
}

std::string section(std::string_view id, std::string_view title, const std::string& html) {
  return fmt::format("<section id=\"{}\">\n{}{}</section>\n", id, element("h2", title), html);
}

std::string failure_html(const core::Failure& failure) {
  return block("failure", element("b", failure.status) + element("code", failure.id.name()) +
                              element("p", failure.message) +
                              (failure.reproduce.empty() ? "" : element("pre", failure.reproduce)));
}

std::string banner(const ResultsFile& file) {
  const core::Results& results = *file.results;
  std::string html = element("strong", join({file.label, pass_count_sentence(results)}, ": "));
  for (const std::string& note : notes_of(results)) html += element("p", note);
  std::string later;
  for (std::size_t i = 0; i < results.failures.size(); ++i) {
    std::string& part = i < open_failures ? html : later;
    part += failure_html(results.failures[i]);
  }
  std::string skipped;
  for (const std::string& line : skip_summary(results)) skipped += element("p", line);
  html += fold("The other failures", later) + fold("What could not run", skipped);
  if (!results.failures.empty()) return block("banner failed", html);
  return block(results.partial || results.rows.empty() ? "banner partial" : "banner", html);
}

/// Anchors are numbered, because a name may hold any character.
std::string anchor(std::size_t number) { return fmt::format("workload-{}", number); }

std::string link_to(std::size_t number, const std::string& name) {
  return fmt::format("<a href=\"#{}\">{}</a>", anchor(number), escape_xml(name));
}

std::string card(Runs runs, const Run& run, const WorkloadResults& workload,
                 const std::string& link) {
  std::string html =
      fmt::format("<h3>{}{}</h3>\n", link, runs.size() > 1 ? " · " + escape_xml(run.label) : "");
  html += element("p", summary_of(workload));
  if (const auto chart = summary_chart(runs, workload)) html += draw(*chart, Medium::page);
  for (const std::string& note : summary_notes(workload)) html += element("p", note, "note");
  return block("card", html);
}

/// An image keeps the chart's styles out of the page around it.
std::string as_image(const Chart& chart) {
  std::string data;
  for (const unsigned char letter : draw(chart, Medium::file)) {
    data += std::isalnum(letter) != 0 && letter < 0x80 ? std::string(1, static_cast<char>(letter))
                                                       : fmt::format("%{:02X}", letter);
  }
  return fmt::format("<img alt=\"{}\" src=\"data:image/svg+xml,{}\">\n", escape_xml(chart.title),
                     data);
}

std::string charts_html(Runs runs, const std::string& name) {
  const std::vector<Chart> all = charts_of(runs, name);
  const std::size_t drawn = std::min(all.size(), most_drawn_charts);
  const std::size_t open = drawn <= open_charts + 4 ? drawn : open_charts;
  std::string first;
  std::string rest;
  for (std::size_t i = 0; i < open; ++i) first += draw(all[i], Medium::page);
  for (std::size_t i = open; i < drawn; ++i) rest += draw(all[i], Medium::page);
  const std::string left_out =
      drawn == all.size() ? ""
                          : fmt::format(" (of {}; the table has every case)", all.size() - open);
  return block("charts", first) +
         fold(count_of(drawn - open, "more chart") + left_out, block("charts", rest));
}

std::string workload_section(Runs runs, std::size_t number, const std::string& name) {
  std::string html;
  for (const auto& [run, workload] : runs_with(runs, name)) {
    std::string findings;
    for (const std::string& sentence : findings_of(workload)) findings += element("li", sentence);
    if (findings.empty()) continue;
    if (runs.size() > 1) html += element("h3", run.label);
    html += "<ul>\n" + findings + "</ul>\n";
  }
  html += charts_html(runs, name);
  if (runs.size() > 1) {
    html += to_html(folded_past(side_by_side_table(runs, name), unfolded_lines));
  }
  for (const auto& [run, workload] : runs_with(runs, name)) {
    TextTable times = timing_table(workload, Sizes::largest);
    times.title = "Times at the largest sizes";
    std::string tables = to_html(folded_past(times, unfolded_times));
    for (const TextTable& table : detail_tables(workload, Sizes::all)) {
      tables += to_html(folded_past(table, unfolded_lines));
    }
    if (runs.size() > 1 && !tables.empty()) html += element("h3", run.label);
    html += tables;
  }
  if (html.empty()) html = element("p", "No case has a time.", "caption");
  return section(anchor(number), name, html);
}

std::string cases_section(Runs runs) {
  return section(
      "cases", "All cases",
      R"(<div class="controls" hidden><input id="filter" type="search" aria-label="Filter" )"
      R"(placeholder="Filter by words, such as: device n=2^20"><span id="count"></span>)"
      R"(<button id="more">Show all</button></div>)" +
          to_html(full_table(runs)) + element("p", reading_guide, "caption"));
}

std::string machine_section(Runs runs) {
  std::string html;
  for (const Run& run : runs) {
    if (runs.size() > 1) html += element("h3", run.label);
    html += to_html(machine_table(run));
    if (run.results->command_line.empty()) continue;
    html += element("p", "To reproduce this run", "caption") +
            element("pre", run.results->command_line);
  }
  return section("machine", "Machine", html);
}

std::string body(Runs runs) {
  std::string links;
  std::string cards;
  std::string sections;
  std::size_t number = 0;
  for (const std::string& name : workload_names(runs)) {
    const std::string link = link_to(++number, name);
    links += link;
    for (const auto& [run, workload] : runs_with(runs, name))
      cards += card(runs, run, workload, link);
    sections += workload_section(runs, number, name);
  }
  if (!sections.empty()) {
    links += R"(<a href="#cases">All cases</a>)";
    sections += cases_section(runs);
  }
  std::string html =
      fmt::format("<header>{}{}<nav>{}<a href=\"#machine\">Machine</a></nav></header>\n",
                  element("h1", "warpgauge report"), element("p", byline(runs), "byline"), links);
  for (const ResultsFile& file : results_files_of(runs)) html += banner(file);
  return html + block("cards", cards) + sections + machine_section(runs);
}

}  // namespace

std::string render_html_tables(const core::Results& stored, const ReportOptions& options) {
  const core::Results results = for_sharing(stored);
  std::string html;
  for (const Run& run : analyse({&results, 1}, options)) {
    for (const WorkloadResults& workload : run.workloads) {
      html += element("p", workload.name + ": " + summary_of(workload)) +
              to_html(timing_table(workload, Sizes::all, options.verbose)) +
              to_html(diagnosis_table(workload));
      for (const Chart& chart : charts_of({&run, 1}, workload.name)) {
        if (std::holds_alternative<Lines>(chart.plot)) html += as_image(chart);
      }
    }
  }
  return html + banner({&results, ""});
}

std::string render_html(std::span<const Run> runs) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>warpgauge · {}</title>
<style>
{}{}</style>
</head>
<body>
{}<div id="tip" role="tooltip" hidden></div>
<script>
{}</script>
</body>
</html>
)",
                     escape_xml(byline(runs)), assets::chart_css, assets::page_css, body(runs),
                     assets::page_js);
}

}  // namespace warpgauge::reports
