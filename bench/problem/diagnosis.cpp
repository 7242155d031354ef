#include "problem/diagnosis.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace warpgauge::bench {
namespace {

constexpr std::size_t most_findings_shown = 2;

bool are_in_one_column(const IndexPattern& indices, const BufferSpec& buffer) {
  const std::int64_t columns = buffer.shape.columns;
  const bool is_dense_matrix =
      columns > 0 && (buffer.shape.axes.empty() || buffer.shape.axes[0].stride == columns);
  return is_dense_matrix && indices.count > 1 && indices.stride % columns == 0;
}

/// "elements 4352..8191", if the indices follow a pattern that such words can give.
std::string pattern_text(const IndexPattern& indices, const BufferSpec& buffer,
                         std::int64_t offset) {
  const std::int64_t first = offset + indices.first;
  const std::int64_t last = offset + indices.last;
  if (indices.count > 1 && last - first != (indices.count - 1) * indices.stride) return {};
  const std::int64_t columns = buffer.shape.columns;
  if (are_in_one_column(indices, buffer) && indices.stride == columns) {
    return fmt::format("rows {}..{} of column {}", first / columns, last / columns,
                       first % columns);
  }
  const std::string span = columns > 0 || buffer.shape.axes.size() > 2
                               ? position_text(buffer, first) + ".." + position_text(buffer, last)
                               : fmt::format("{}..{}", first, last);
  if (indices.count == 1 || indices.stride == 1) return "elements " + span;
  return indices.count > 2 ? fmt::format("elements {} in steps of {}", span, indices.stride) : "";
}

std::string unwritten_text(const Finding& finding, const BufferSpec& buffer, std::int64_t offset) {
  const IndexPattern& unwritten = finding.unwritten;
  if (unwritten.count == finding.size) return "it was never written";
  const std::string first = position_text(buffer, offset + unwritten.first);
  if (unwritten.count == 1) return first + " was never written";
  const std::string pattern = pattern_text(unwritten, buffer, offset);
  if (!pattern.empty()) return pattern + " were never written";
  return fmt::format("{} elements from {} to {} were never written", unwritten.count, first,
                     position_text(buffer, offset + unwritten.last));
}

}  // namespace

std::string position_text(const BufferSpec& buffer, std::int64_t index) {
  const std::size_t dimensions = buffer.shape.axes.size();
  if (dimensions > 2) return fmt::format("({})", fmt::join(buffer.indices_of(index), ", "));
  const std::int64_t columns = buffer.shape.columns;
  if (columns == 0) return fmt::format("[{}]", index);
  const auto at =
      dimensions == 2 ? buffer.indices_of(index) : std::vector{index / columns, index % columns};
  return fmt::format("(row {}, column {})", at[0], at[1]);
}

std::string diagnose(const Finding& finding, const BufferSpec& buffer, std::int64_t first) {
  const IndexPattern& wrong = finding.wrong;
  std::string text =
      fmt::format("{}: {} of {} elements {} wrong, first at {}: got {}, wanted {}", buffer.name,
                  wrong.count, finding.size, wrong.count == 1 ? "is" : "are",
                  position_text(buffer, first + wrong.first), finding.got, finding.wanted);
  if (finding.unwritten.count > 0) {
    return text + "; " + unwritten_text(finding, buffer, first) +
           (finding.poison.empty() ? "" : " (unless the variant wrote " + finding.poison + ")");
  }
  if (wrong.count == 1 || wrong.count == finding.size) return text;
  const std::string pattern = pattern_text(wrong, buffer, first);
  if (!pattern.empty()) return text + "; they are " + pattern;
  const bool share_a_column = buffer.shape.columns > 1 && are_in_one_column(wrong, buffer);
  return text + "; the last is at " + position_text(buffer, first + wrong.last) +
         (share_a_column ? ", and all are in that column" : "");
}

std::string diagnose(const Checker& checker, std::span<const BufferSpec> buffers,
                     const RawViews& got) {
  std::vector<std::string> parts;
  for (const Finding& finding : checker.findings()) {
    // A check may look at part of a buffer, or at values of its own making.
    const BufferSpec derived{.name = "a derived value", .shape = {}};
    const BufferSpec* buffer = &derived;
    std::int64_t first = 0;
    for (std::size_t i = 0; i < got.size(); ++i) {
      const BufferSpec& spec = buffers[i];
      const auto at = reinterpret_cast<std::intptr_t>(finding.view) -
                      reinterpret_cast<std::intptr_t>(got[i].data);
      if (at < 0 || at >= spec.bytes()) continue;
      buffer = &spec;
      first = at / spec.element_bytes;
    }
    parts.push_back(diagnose(finding, *buffer, first));
  }
  return first_few(std::move(parts));
}

std::string first_few(std::vector<std::string> parts) {
  if (const std::size_t found = parts.size(); found > most_findings_shown) {
    parts.resize(most_findings_shown);
    parts.push_back(fmt::format("And {} more like that", found - most_findings_shown));
  }
  return fmt::to_string(fmt::join(parts, ". "));
}

}  // namespace warpgauge::bench
