#include "privacy.hpp"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <map>

namespace warpgauge::reports {
namespace {

constexpr std::size_t npos = std::string_view::npos;
constexpr std::string_view around_a_path = " \t\n'\"`=:;,()<>[]";

/// Where the word that starts at `from` ends.
std::size_t word_end(std::string_view text, std::size_t from = 0) {
  return std::min(text.size(), text.find_first_of(around_a_path, from));
}

/// How many of the text's first characters name a home folder. It is zero if none do.
std::size_t home_length(std::string_view text, bool may_hold_spaces) {
  if (!text.starts_with('/')) return 0;
  const char* variable = std::getenv("HOME");
  std::string_view own = variable != nullptr ? variable : "";
  while (own.ends_with('/')) own.remove_suffix(1);
  // The results may come from another machine, so the usual places count too.
  for (const std::string_view home : {own, std::string_view("/root")}) {
    if (home.empty() || !text.starts_with(home)) continue;
    if (word_end(text, home.size()) == home.size() || text[home.size()] == '/') return home.size();
  }
  const std::string_view path = text.substr(0, word_end(text));
  for (const std::string_view homes : {"/home/", "/Users/", "/users/"}) {
    const std::size_t at = path.find(homes);
    if (at == npos) continue;
    // A name may be two words, as in /Users/First Last/data.
    const std::size_t slash = text.find('/', at + homes.size());
    const bool goes_on = may_hold_spaces && text.substr(path.size()).starts_with(' ') &&
                         slash > path.size() + 1 && slash < word_end(text, path.size() + 1);
    return goes_on ? slash : std::min(slash, path.size());
  }
  return 0;
}

/// A command must still run, and a shell expands ~ only at the start of a word without quotes.
enum class Text { prose, command };

std::string without_homes(std::string_view text, Text kind) {
  std::string result;
  const auto keep = [&](std::size_t length) {
    result += text.substr(0, length);
    text.remove_prefix(length);
  };
  bool is_quoted = false;
  while (!text.empty()) {
    if (text.starts_with('\'') && (is_quoted || !result.ends_with('\\'))) is_quoted = !is_quoted;
    // A path may follow a compiler's option, as in -I/home/name/include.
    if (text.starts_with('-') && text.find('/') < word_end(text)) keep(text.find('/'));
    const std::size_t length = home_length(text, is_quoted || kind == Text::prose);
    if (length == 0) {
      keep(std::max<std::size_t>(1, word_end(text)));
      continue;
    }
    if (kind == Text::command && is_quoted) {
      result += R"('"$HOME"')";
    } else {
      result += kind == Text::prose || result.empty() || result.ends_with(' ') ? "~" : "$HOME";
    }
    text.remove_prefix(length);
    keep(word_end(text));
  }
  return result;
}

/// Only whole words count. A name without a digit or a mark may be any word, such as "device".
void hide_host(std::string& text, const std::string& host) {
  if (host.find_first_of("0123456789-.") == npos) return;
  const auto is_in_word = [&](std::size_t at) {
    return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
  };
  for (std::size_t at = text.find(host); at != npos; at = text.find(host, at + 1)) {
    if (!is_in_word(at - 1) && !is_in_word(at + host.size())) text.replace(at, host.size(), "HOST");
  }
}

void make_shareable(core::Results& results) {
  const auto clean = [&](std::string& text, Text kind) {
    text = without_homes(text, kind);
    for (const core::Machine& machine : results.machines) hide_host(text, machine.host);
  };
  clean(results.command_line, Text::command);
  for (std::string& note : results.notes) clean(note, Text::prose);
  for (core::Skip& skip : results.skipped) clean(skip.reason, Text::prose);
  for (core::Failure& failure : results.failures) {
    clean(failure.message, Text::prose);
    clean(failure.reproduce, Text::command);
  }
  for (core::Machine& machine : results.machines) clean(machine.compiler_flags, Text::prose);
}

}  // namespace

std::vector<core::Results> for_sharing(std::span<const core::Results> runs) {
  std::vector<core::Results> shared(runs.begin(), runs.end());
  std::map<std::string, std::size_t> host_numbers;
  for (core::Results& results : shared) {
    make_shareable(results);
    for (const core::Machine& machine : results.machines) {
      host_numbers.try_emplace(machine.host, host_numbers.size() + 1);
    }
  }
  for (core::Results& results : shared) {
    for (core::Machine& machine : results.machines) {
      const std::size_t number = host_numbers.at(machine.host);
      machine.host = host_numbers.size() > 1 ? "host " + std::to_string(number) : "";
    }
  }
  return shared;
}

core::Results for_sharing(const core::Results& results) {
  return std::move(for_sharing(std::span(&results, 1)).front());
}

}  // namespace warpgauge::reports
