#pragma once

#include <string>
#include <string_view>

namespace warpgauge::core {

/// `text` as one word of a POSIX shell command. It is quoted only if it needs to be.
std::string shell_word(std::string_view text);

/// `text` as one cell of a CSV file. It is quoted only if it needs to be. Text that a spreadsheet
/// would run as a formula gets an apostrophe in front, so do not pass a negative number.
std::string csv_cell(std::string_view text);

/// `bytes` in double quotes, with JSON's escapes, and with U+FFFD in place of invalid UTF-8.
std::string json_string(std::string_view bytes);

/// `bytes` with U+FFFD in place of every sequence that is not valid UTF-8.
std::string valid_utf8(std::string_view bytes);

}  // namespace warpgauge::core
