#include "warpgauge/bench/formats/table.hpp"

#include <bit>
#include <cmath>
#include <locale>
#include <sstream>

#include "formats/points.hpp"
#include "formats/support.hpp"

namespace warpgauge::formats {
namespace {

using Floats = std::vector<float>;
using WideIntegers = std::vector<std::int64_t>;
using Texts = std::vector<std::string>;

std::string written(std::string_view name, const Table& table) {
  const ScratchFolder folder;
  write_table(folder / name, table);
  return load(folder / name).bytes;
}

/// As numpy.save writes it.
std::string npy_head(const std::string& descr, const std::string& shape) {
  std::string head = std::string("\x93NUMPY\1\0v\0", 10) + "{'descr': " + descr +
                     ", 'fortran_order': False, 'shape': " + shape + ", }";
  head.resize(127, ' ');
  return head + '\n';
}

TEST(Table, CsvHasTheShortestExactDigits) {
  EXPECT_EQ(written("a.csv", {{"i", WideIntegers{9007199254740993, -1}},
                              {"f", Floats{0.1F, -INFINITY}},
                              {"d", std::vector<double>{0.1F, -0.0}}}),
            "i,f,d\n9007199254740993,0.1,0.10000000149011612\n-1,-inf,-0\n");
}

TEST(Table, FloatsReadBackDirectlyAndByWayOfADouble) {
  // The shortest digits of this one, 7.038531e-26, round to its neighbour by way of a double.
  Floats values{std::bit_cast<float>(0x15AE43FD)};
  for (std::uint32_t bits = 1; bits < 0x7F800000; bits += 100003) {
    values.push_back(std::bit_cast<float>(bits));
  }
  const std::string text = written("a.csv", {{"x", values}, {"y", values}, {"z", values}});
  EXPECT_EQ(parse_points({"f", text}).z, values);

  std::istringstream lines(text.substr(text.find('\n') + 1));
  Floats through_double;
  for (std::string line; std::getline(lines, line);) {
    through_double.push_back(static_cast<float>(std::stod(line)));
  }
  EXPECT_EQ(through_double, values);
}

TEST(Table, TextIsQuotedAndNeverAFormula) {
  EXPECT_EQ(
      written("a.csv", {{"=t", Texts{"plain", "a, \"b\"", "", "x;=1", "-1+1", " @a", "\tb"}}}),
      "'=t\nplain\n\"a, \"\"b\"\"\"\n\"\"\n\"x;=1\"\n'-1+1\n' @a\n\"'\tb\"\n");
}

TEST(Table, TheLocaleChangesNothing) {
  struct Continental : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    char do_thousands_sep() const override { return '.'; }
    std::string do_grouping() const override { return "\3"; }
  };
  const std::locale before = std::locale::global(std::locale(std::locale(), new Continental));
  const std::string text =
      written("a.csv", {{"x", Floats{1234.5}}, {"y", WideIntegers{1234567}}, {"z", Floats{0}}});
  const Points points = parse_points({"f", text});
  std::locale::global(before);
  EXPECT_EQ(text, "x,y,z\n1234.5,1234567,0\n");
  EXPECT_EQ(points.x, Floats{1234.5});
}

TEST(Table, NpyIsAVectorAMatrixOrRecords) {
  EXPECT_EQ(written("a.NPY", {{"x", Floats{1, 2}}}),
            npy_head("'<f4'", "(2,)") + bytes_of<float>({1, 2}));
  EXPECT_EQ(written("a.npy", {{"a", WideIntegers{1, 2}}, {"b", WideIntegers{3, 4}}}),
            npy_head("'<i8'", "(2, 2)") + bytes_of<std::int64_t>({1, 3, 2, 4}));
  EXPECT_EQ(written("a.npy", {{"a", WideIntegers{7}}, {"b", std::vector<double>{0.5}}}),
            npy_head(R"([("a", '<i8'), ("b", '<f8')])", "(1,)") + bytes_of<std::int64_t>({7}) +
                bytes_of({0.5}));
}

TEST(Table, TextIsRefusedForNpyAndTheOldFileStays) {
  const ScratchFolder folder;
  write_table(folder / "a.npy", {{"x", Floats{1}}});
  const std::string before = load(folder / "a.npy").bytes;
  const std::string message = refusal([&] { write_table(folder / "a.npy", {{"t", Texts{"a"}}}); });
  EXPECT_TRUE(message.ends_with("column t is text, so write a .csv file instead")) << message;
  EXPECT_EQ(load(folder / "a.npy").bytes, before);
}

TEST(Table, ColumnsOfUnequalLengthAreAFaultOfTheCaller) {
  EXPECT_THROW(written("a.csv", {{"x", Floats{1}}, {"y", Floats{}}}), std::invalid_argument);
}

}  // namespace
}  // namespace warpgauge::formats
