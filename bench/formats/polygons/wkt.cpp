// A polygon in well-known text (WKT), such as POLYGON ((0 0, 2 0, 0 1, 0 0)).
#include <cmath>
#include <limits>

#include "common/cursor.hpp"
#include "common/numbers.hpp"
#include "polygons/rings.hpp"

namespace warpgauge::formats {
namespace {

enum class Tag { other, polygon, multipolygon };

/// Reads what precedes the brackets, as in "SRID=4326;POLYGON ZM".
Tag read_tag(Cursor& text) {
  if (text.accept("SRID=")) {
    text.take_until([](char c) { return c == ';'; });
    text.accept(";");
  }
  const Tag tag = text.accept("MULTIPOLYGON") ? Tag::multipolygon : Tag::polygon;
  if (tag == Tag::polygon && !text.accept("POLYGON")) return Tag::other;
  text.accept("Z");
  text.accept("M");
  return tag;
}

double parse_coordinate(std::string_view word) {
  double value = 0;
  if (parse_short_decimal(word, '.', value)) return value;
  const std::errc failure = parse_real(word, value);
  if (failure == std::errc{}) return value;
  throw SyntaxError(fmt::format("{} {}", excerpt(word), describe(failure)));
}

/// Appends x and y, and passes over any z and m. Returns how many coordinates there were.
int read_vertex(Cursor& text, ExactBoundary& ring) {
  const auto is_word_end = [](char c) { return is_space(c) || c == ',' || c == ')'; };
  for (double& coordinate : ring.emplace_back()) {
    const std::string_view word = text.take_until(is_word_end);
    if (word.empty()) text.fail("a coordinate");
    coordinate = parse_coordinate(word);
    if (!std::isfinite(coordinate)) throw SyntaxError(excerpt(word) + " is not finite");
    if (std::isinf(static_cast<float>(coordinate))) {
      throw SyntaxError(excerpt(word) + " is outside the range of float32");
    }
  }
  int coordinates = 2;
  for (; coordinates < 4; ++coordinates) {
    const std::string_view word = text.take_until(is_word_end);
    if (word.empty()) break;
    parse_coordinate(word);
  }
  return coordinates;
}

ExactBoundary read_polygon(Cursor& text) {
  text.expect("(");
  text.expect("(");
  ExactBoundary ring;
  ring.reserve(max_polygon_vertices + 2);
  const int coordinates = read_vertex(text, ring);
  while (ring.size() <= max_polygon_vertices + 1 && text.accept(",")) {
    if (const int found = read_vertex(text, ring); found != coordinates) {
      throw SyntaxError(fmt::format("vertex {} has {} coordinates and the first has {}",
                                    ring.size(), found, coordinates));
    }
  }
  if (ring.size() > 3 && ring.front() == ring.back()) ring.pop_back();
  if (ring.size() > max_polygon_vertices) {
    throw SyntaxError(fmt::format("the polygon has over {} vertices", max_polygon_vertices));
  }
  text.expect(")");
  if (ring.size() < 3) throw SyntaxError("the polygon has fewer than 3 vertices");
  if (text.accept(",")) throw SyntaxError("the polygon has a hole, so it is not convex");
  text.expect(")");
  return ring;
}

/// Text from a web page may have no-break spaces between its words.
std::string with_plain_spaces(std::string_view text) {
  std::string plain(text);
  for (std::size_t at = plain.find("\u00A0"); at != npos; at = plain.find("\u00A0", at)) {
    plain.replace(at, 2, "  ");
  }
  return plain;
}

/// Appends `origin` + `coordinate`, with no more digits than the float32 in it has.
void append_coordinate(std::string& text, float coordinate, double origin) {
  if (origin == 0) return append_real(text, coordinate);
  std::string digits;
  for (int precision = 6; precision <= std::numeric_limits<double>::max_digits10; ++precision) {
    digits = fmt::format("{:.{}g}", origin + coordinate, precision);
    double written = 0;
    const bool is_read = parse_real(digits, written) == std::errc{};
    if (is_read && static_cast<float>(written - origin) == coordinate) break;
  }
  text += digits;
}

}  // namespace

bool looks_like_wkt(std::string_view text) {
  const std::string plain = with_plain_spaces(text);
  Cursor cursor(plain);
  return read_tag(cursor) != Tag::other && (cursor.accept("EMPTY") || cursor.accept("("));
}

ExactBoundary parse_wkt(std::string_view text) {
  const std::string plain = with_plain_spaces(text);
  Cursor cursor(plain);
  const Tag tag = read_tag(cursor);
  if (tag == Tag::other) cursor.fail("POLYGON");
  ExactBoundary ring;
  if (!cursor.accept("EMPTY")) {
    // GIS programs export a whole layer as MULTIPOLYGON, its single polygons included.
    const bool multi = tag == Tag::multipolygon;
    if (multi) cursor.expect("(");
    ring = read_polygon(cursor);
    if (multi && cursor.accept(",")) throw SyntaxError("the MULTIPOLYGON has several polygons");
    if (multi) cursor.expect(")");
  }
  if (!cursor.at_end()) cursor.fail("the end of the polygon");
  return ring;
}

std::string to_wkt(std::span<const Vertex> polygon, Origin origin) {
  if (polygon.empty()) return "POLYGON EMPTY";
  std::string text = "POLYGON ((";
  for (std::size_t i = 0; i <= polygon.size(); ++i) {
    const auto [x, y] = polygon[i % polygon.size()];
    if (i > 0) text += ", ";
    append_coordinate(text, x, origin[0]);
    text += ' ';
    append_coordinate(text, y, origin[1]);
  }
  return text + "))";
}

}  // namespace warpgauge::formats
