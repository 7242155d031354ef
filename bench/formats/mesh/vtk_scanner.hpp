#pragma once

#include "common/binary.hpp"
#include "common/messages.hpp"
#include "common/numbers.hpp"

namespace warpgauge::formats {

struct VtkType {
  char kind;
  std::size_t size;
  std::array<std::string_view, 3> names;
};

// vtkIdType is written as 32 bits whatever its size in memory. A long is as on Linux and macOS.
inline constexpr std::array<VtkType, 10> vtk_types{{
    {'f', 4, {"vtktypefloat32", "float"}},
    {'f', 8, {"vtktypefloat64", "double"}},
    {'i', 1, {"vtktypeint8", "char", "signed_char"}},
    {'i', 2, {"vtktypeint16", "short"}},
    {'i', 4, {"vtktypeint32", "int", "vtkidtype"}},
    {'i', 8, {"vtktypeint64", "long"}},
    {'u', 1, {"vtktypeuint8", "unsigned_char"}},
    {'u', 2, {"vtktypeuint16", "unsigned_short"}},
    {'u', 4, {"vtktypeuint32", "unsigned_int"}},
    {'u', 8, {"vtktypeuint64", "unsigned_long"}},
}};

/// A run of numbers in a legacy VTK file.
struct VtkArray {
  std::string_view section;  // the keyword that announced it
  BinaryType type;
  std::int64_t size = 0;
  std::size_t offset = 0;
};

/// Reads the words and arrays of a legacy VTK file, ASCII or BINARY. A `section` is for messages.
class VtkScanner {
 public:
  /// Reads the version, the title, and ASCII or BINARY.
  explicit VtkScanner(const Input& input) : input_(input), text_(input.bytes) {
    word();
    skip_line();
    // The title may be empty, and some writers leave its line out.
    const std::size_t title = at_;
    skip_line();
    if (accept("DATASET")) at_ = title;
    binary_ = accept("BINARY");
    if (!binary_ && keyword() != "ascii") refuse_word("ASCII or BINARY");
  }

  /// The next word in lower case. It is empty at the end of the file.
  std::string keyword() { return lower_case(word()); }

  /// Passes the next word if it is the expected one, in any case.
  bool accept(std::string_view expected) {
    VtkScanner ahead = *this;
    const bool matches = std::ranges::equal(ahead.word(), expected, {}, to_lower, to_lower);
    if (matches) word();
    return matches;
  }

  void expect(std::string_view expected) {
    if (keyword() != lower_case(expected)) refuse_word(expected);
  }

  std::int64_t integer(std::string_view section, std::int64_t least = 0) {
    std::string_view text = word();
    if (text.starts_with('+')) text.remove_prefix(1);
    std::int32_t value = 0;
    if (parse_whole(text, value) == std::errc{} && value >= least) return value;
    refuse_word(fmt::format("an integer from {} to {} in {}", least, INT32_MAX, section));
  }

  /// Starts on an array's values, having checked that the file has room for them.
  VtkArray begin_array(std::string_view section, std::string_view type, std::int64_t size) {
    for (const VtkType& known : vtk_types) {
      if (type.empty() || std::ranges::count(known.names, type) == 0) continue;
      if (binary_) skip_line();
      require_room(section, size, binary_ ? known.size : 2);  // ASCII takes a space and a digit.
      return {section, {.kind = known.kind, .size = known.size, .big_endian = true}, size, at_};
    }
    refuse_word(fmt::format("a numeric type in {}", section));
  }

  double next_number(const VtkArray& array) {
    if (binary_) return load_real<double>(take_bytes(array.section, array.type.size), array.type);
    const std::string_view text = word();
    double value = 0;
    if (parse_short_decimal(text, '.', value)) return value;
    const std::errc failure = parse_real(text, value);
    if (failure == std::errc::invalid_argument) {
      refuse_word(fmt::format("one of the {} numbers of {}", array.size, array.section));
    }
    if (failure != std::errc{}) refuse(place(), "{} {}", excerpt(text), describe(failure));
    return value;
  }

  std::int32_t next_index(const VtkArray& array) {
    const double value = next_number(array);
    if (value != std::trunc(value) || std::abs(value) > INT32_MAX) {
      refuse(place(), "{} in {} is not an integer of 32 bits", value, array.section);
    }
    return static_cast<std::int32_t>(value);
  }

  void skip_array(std::string_view section, std::string_view type, std::int64_t size) {
    if (type == "string" || type == "utf8_string" || type == "variant") {
      skip_line();
      require_room(section, size, 1);
      for (std::int64_t i = 0; i < size; ++i) {
        if (binary_ && type != "variant") {
          skip_binary_string(section);
        } else {
          skip_line();
        }
      }
      return;
    }
    if (type == "bit" && binary_) size = (size + 7) / 8;
    const VtkArray array = begin_array(section, type == "bit" ? "char" : type, size);
    for (std::int64_t i = 0; i < size; ++i) next_number(array);
  }

  void skip_metadata(std::int64_t components) {
    if (!accept("METADATA")) return;
    skip_line();
    while (at_ < text_.size()) {
      const std::string line = lower_case(trim(take_line(text_, at_)));
      if (line.empty()) return;
      if (line != "component_names") continue;
      // A component without a name has an empty line, which does not end the block.
      for (std::int64_t i = 0; i < components && at_ < text_.size(); ++i) skip_line();
    }
  }

  /// The place, for a message, of the last thing read.
  std::string place() const {
    return binary_ ? fmt::format("{}: byte {}", input_.name, last_) : line_place(input_, last_);
  }

  /// The place of one value of an array. The scanner is of no further use afterwards.
  std::string place(const VtkArray& array, std::int64_t index) {
    at_ = array.offset;
    last_ = array.offset;
    for (std::int64_t i = 0; i <= index && i < array.size; ++i) next_number(array);
    return place();
  }

  [[noreturn]] void refuse_word(std::string_view expected) const {
    if (last_ == text_.size()) refuse(place(), "the file is cut off: expected {}", expected);
    refuse(place(), "expected {}, but found {}{}", expected,
           excerpt(text_.substr(last_, at_ - last_)),
           at_ == text_.size() ? "; is the file cut off?" : "");
  }

 private:
  std::string_view word() {
    while (at_ < text_.size() && is_space(text_[at_])) ++at_;
    last_ = at_;
    while (at_ < text_.size() && !is_space(text_[at_])) ++at_;
    return text_.substr(last_, at_ - last_);
  }

  void skip_line() { take_line(text_, at_); }

  void require_room(std::string_view section, std::size_t count, std::size_t size_of_each) const {
    const std::size_t left = text_.size() - at_;
    if (count <= left / size_of_each) return;
    refuse(place(), "the file is cut off: {} needs {} values, and {} bytes are left", section,
           count, left);
  }

  std::string_view take_bytes(std::string_view section, std::size_t size) {
    require_room(section, size, 1);
    last_ = at_;
    at_ += size;
    return text_.substr(last_, size);
  }

  void skip_binary_string(std::string_view section) {
    // The length comes first. Its top two bits say whether it takes 8, 4, 2 or 1 bytes.
    const std::uint64_t first = load_bits(take_bytes(section, 1), true);
    const std::size_t more = (8U >> (first >> 6)) - 1;
    const std::uint64_t rest = load_bits(take_bytes(section, more), true);
    take_bytes(section, ((first & 0x3F) << (8 * more)) | rest);
  }

  const Input& input_;
  std::string_view text_;
  bool binary_ = false;
  std::size_t at_ = 0;
  std::size_t last_ = 0;  // where the last thing read begins
};

}  // namespace warpgauge::formats
