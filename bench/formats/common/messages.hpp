#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "common/text.hpp"
#include "warpgauge/core/error.hpp"
#include "warpgauge/internal/text.hpp"

namespace warpgauge::formats {

/// "PLACE: text", on one line even if a file's name holds a line end.
inline std::string message_at(std::string_view place, std::string_view text) {
  std::string message = fmt::format("{}: {}", place, text);
  std::ranges::replace_if(message, [](unsigned char c) { return c < ' '; }, '?');
  return message;
}

/// Throws a UsageError that reads "PLACE: cause". A place starts with the file's name.
template <class... Args>
[[noreturn]] void refuse(std::string_view place, fmt::format_string<Args...> cause,
                         Args&&... args) {
  throw UsageError(message_at(place, fmt::format(cause, std::forward<Args>(args)...)));
}

/// Tells the user of something that was left out, rounded or open to another reading.
template <class... Args>
void note(const Input& input, std::string_view place, fmt::format_string<Args...> text,
          Args&&... args) {
  if (input.notes == nullptr) return;
  input.notes->push_back(message_at(place, fmt::format(text, std::forward<Args>(args)...)));
}

/// The place "FILE:LINE" of the byte at `offset`.
inline std::string line_place(const Input& input, std::size_t offset) {
  return fmt::format("{}:{}", input.name, line_number(input.bytes, offset));
}

/// A piece of a file as a message shows it: quoted, escaped and short.
inline std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 48;
  return core::json_string(text.substr(0, longest)) + (text.size() > longest ? "..." : "");
}

}  // namespace warpgauge::formats
