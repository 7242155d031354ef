#include <bit>
#include <cmath>
#include <fstream>
#include <limits>
#include <random>
#include <vector>

#include "formats/cluster_items.hpp"
#include "formats/points.hpp"
#include "formats/support.hpp"

namespace warpgauge::formats {
namespace {

using Floats = std::vector<float>;
using Integers = std::vector<std::int32_t>;

void expect_the_two_points(const std::string& contents) {
  SCOPED_TRACE(contents);
  const Points points = parse_points({"f", contents});
  EXPECT_EQ(points.x, (Floats{1.5, 4}));
  EXPECT_EQ(points.y, (Floats{-2, 5}));
  EXPECT_EQ(points.z, (Floats{3, 0.25}));
}

float read_number(const std::string& text) { return parse_points({"f", text + ",0,0"}).x.at(0); }

TEST(Csv, SavedFormsReadLikeTheCleanFile) {
  for (const char* contents : {
           "x,y,z\n1.5,-2,3\n4,5,0.25\n",
           "\xEF\xBB\xBFx,y,z\r\n1.5,-2,3\r\n4,5,0.25\r\n\x1A",
           "x,y,z\r1.5,-2,3\r4,5,0.25",
           "x;y;z\n1,5;-2;3\n4;5;0,25\n",
           "x;y;z\n1.5;-2;3\n4;5;0.25\n",
           "x;y;z\n1.5e0;-2;3\n4;5;0,25\n",
           "x,y,z\n\"1,5\",-2,3\n4,5,\"0,25\"\n",
           "x\ty\tz\n1,5\t-2\t3\n4\t5\t0,25\n",
           "  x (m)   y (m)  z (m)\n  1.5  -2\t3 \n  4  5  .25\n",
           "x,\ty,\tz\n1.5,\t-2,\t3\n4, 5, 0.25\n",
           "```\n| x | y | z |\n|---|---|---|\n| 1.5 | -2 | 3 |\n| 4 | 5 | 0.25 |\n```\n",
           "\"x\",\"y\",\"z\"\n\"1.5\", \"-2\" ,\"3\"\n\"4\",\"5\",\"0.25\"\n",
           "Z [mm],Y ,X\n3,-2,1.5\n0.25,5,4\n",
           "x,y,z\n[m],[m],[m]\n1.5,-2,3\n4,5,0.25\n",
           ",x,note,y,z,more\n0,1.5,\"a \"\"b\"\",\nc\",-2,3,d\n1,4,5\" pipe,5,0.25\n",
           "The x y z of \"a scan\nOrigin,0,0,0\n\nx,y,z\n1.5,-2,3\n4,5,0.25\n",
           "x,y,z,\n\n1.5,-2,3,\n  \n,,,\n4,5,0.25,\n,,,\n",
           "sep=;\nx;y;z\n1,5;-2;3\n4;5;0,25\n",
           "# made today\nx,y,z\n1.5,-2,3\n# 7,8,9\n\t#it's \"odd\n4,5,0.25\n",
           "x,y,z\n+15D-1,\u22122,3.\n4e0,5\xC2\xA0,25E-2\n",
       }) {
    expect_the_two_points(contents);
  }
}

TEST(Csv, TheHeaderMayBeAbsentOrAComment) {
  for (const char* contents : {
           "1.5,-2,3\n4,5,0.25\n",
           "1,5 -2 3\n4 5 0,25\n",
           "Scan 7\n1.5;-2;3\n4;5;0.25\n",
           "# z y x\n3,-2,1.5\n0.25,5,4\n",
           "% columns: id z y x\na 3 -2 1.5\nb 0.25 5 4\n",
           "//X,Y,Z,R\n1.5,-2,3,9\n4,5,0.25,9\n",
       }) {
    expect_the_two_points(contents);
  }
}

TEST(Csv, Utf16IsReadInEitherOrderWithOrWithoutItsMark) {
  const std::u16string text = u"\uFEFFx\ty\tz\t\U0001F600\r\n1.5\t\u22122\t3\r\n4\t5\t0.25\r\n";
  for (const bool big_endian : {false, true}) {
    std::string bytes;
    for (const char16_t unit : text) bytes += bytes_of({unit}, big_endian);
    expect_the_two_points(bytes);
    expect_the_two_points(bytes.substr(2));
  }
}

TEST(Csv, LongUtf16WithHalvesOfSurrogatePairsIsRead) {
  std::u16string text = u"x,y,z,note\n1.5,-2,3,";
  for (int i = 0; i < 3000; ++i) text += u"\U0001F600\u20AC";
  text += u"\xDC00\xD800\n4,5,0.25,\xD800";
  expect_the_two_points({reinterpret_cast<const char*>(text.data()), 2 * text.size()});
}

TEST(Csv, AHeaderAloneIsATableWithoutRows) {
  EXPECT_TRUE(parse_points({"f", "x,y,z\n"}).x.empty());
}

TEST(Csv, FaultsAreRefusedWithTheirLine) {
  expect_refusals(
      parse_points,
      {{" \n", "f: the file is empty"},
       {"# nothing\n", "f: the file holds no header and no data"},
       {"PK\3\4...", "f: this is a zip archive"},
       {"\x1F\x8B...", "f: the file is compressed"},
       {"\xFF\xFEx", "f: the file is cut off inside a UTF-16 character"},
       {std::string("x,y,z\n1,2,3\n\0", 13), "f:3: a zero byte"},
       {"x,y\n1,2\n", "f:1: expected the columns x, y, z, but found \"x,y\", which lacks z"},
       {"x,y,z\r1,2,3\r\r4,n/a,6\r", "f:4: column y: \"n/a\" is not a number"},
       {"x,y,z\r\n1,2,3\r\n4,,6\r\n", "f:3: column y: no value"},
       {"x,y,z\nm,m,m\n1,2,3\n", "f:2: column x: \"m\" is not a number; remove this row if"},
       {"1,?,3\n4,5,6\n", "f:1: column y: \"?\" is not a number"},
       {"x,y,z\n1e39,2,3\n", "f:2: column x: \"1e39\" is outside the range of float32"},
       {"x;y;z\n1.234,5;2;3\n", "f:2: column x: \"1.234,5\" is not a number; remove thousands"},
       {"x,y,z\n1,5,2,5,3,5\n", "f:2: 6 fields in a table of 3 columns"},
       {"x y z w\n1 2 3\n", "f:2: 3 fields in a table of 4 columns"},
       {"x,y,z\n1,2,3\n4,5", "f:3: column z: no value; is the file cut off?"},
       {"x,y,z,w\n1,2,3,4\n5,6,7", "f:3: 3 fields in a table of 4 columns; is the file cut off?"},
       {"x,y,z\n1,2,\"3", "f:2: a quote is never closed"},
       {"x,y,z\n1,\"2\"0,3\n", "f:2: text follows a closing quote"},
       {"x,y,z\n" + std::string(70000, ','), "f:2: over the limit of 65536 columns"}});
}

TEST(Csv, WhatIsAmbiguousIsNeverGuessed) {
  expect_refusals(
      parse_points,
      {{"x,y,z,X\n1,2,3,4\n", "f:1: two columns are named x"},
       {"1,2,3,4\n", "f:1: 4 columns and no header"},
       {"up,east,north\n1,2,3\n", "f:1: expected the columns x, y, z"},
       {"# z y x in metres\n1 2 3\n", "f:1: this comment names the columns in another order"},
       {"x,y,z\n1,2,3\n#N/A,5,6\n", "f:3: \"#N/A\" could be a value or start a comment"},
       {"#N/A,2,3\n4,5,6\n", "f:1: \"#N/A\" could be a value or start a comment"},
       {"x,y,z\n1,2,3\n\"1,234\",5,6\n", "f:3: the ',' in \"1,234\" could mark decimals or"},
       {"x;y;z\n1.234;5;6\n", "f:2: the '.' in \"1.234\" could mark decimals or thousands"},
       {"x;y;z\n0,5;2;3\n1.234;5;6\n", "f:3: column x: \"1.234\" has another decimal mark"}});
}

TEST(Csv, OneNumberSettlesTheDecimalMarkForTheFile) {
  EXPECT_EQ(parse_points({"f", "1.250;0;0\n0.5;0;0\n"}).x, (Floats{1.25, 0.5}));
  EXPECT_EQ(parse_points({"f", "1,250;0;0\n"}).x, Floats{1.25});
}

TEST(Csv, DecimalsAreRoundedOnce) {
  // Just above the tie between 1 and the next float. By way of a double it would round down.
  EXPECT_EQ(read_number("1.0000000596046447753906251"), 1 + 0x1p-23F);
  EXPECT_EQ(read_number("1.000000059604644775390625"), 1);
  EXPECT_EQ(read_number("1e-45"), std::numeric_limits<float>::denorm_min());
  EXPECT_EQ(std::bit_cast<std::uint32_t>(read_number("-1e-400")), 0x80000000);
  EXPECT_EQ(std::bit_cast<std::uint32_t>(read_number("-0")), 0x80000000);
  EXPECT_EQ(read_number("-Infinity"), -std::numeric_limits<float>::infinity());
  EXPECT_TRUE(std::isnan(read_number("NaN")));
}

TEST(Csv, ShortDecimalsAgreeWithStrtof) {
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed): the test must repeat
  std::string contents;
  Floats expected;
  for (int i = 0; i < 50000; ++i) {
    std::string text = std::to_string(random() % (std::uint64_t{2} << random() % 40));
    text.insert(0, random() % 4, '0');
    text.insert(random() % text.size(), 1, '.');
    expected.push_back(std::strtof(text.c_str(), nullptr));
    contents += text + ",0,0\n";
  }
  EXPECT_EQ(parse_points({"f", contents}).x, expected);
}

TEST(Csv, LinesAreStillCountedOnceTheTextAboveIsReleased) {
  for (const std::string line_end : {"\n", "\r\n", "\r"}) {
    const std::string row = "1,2,3," + std::string(1000, 'a') + line_end;
    std::string contents = "x,y,z,note" + line_end;
    for (int i = 0; i < 3000; ++i) contents += row;
    EXPECT_EQ(parse_points({"f", contents}).z, Floats(3000, 3));
    expect_refusals(parse_points, {{contents + "1,?,3,a", "f:3002: column y"}});
  }
}

/// A line of /proc/self/status, in bytes.
double memory_figure(const std::string& name) {
  const std::string status = load("/proc/self/status").bytes;
  return 1024 * std::stod(status.substr(status.find(name) + name.size()));
}

TEST(Csv, TheWholeTextAndAllItsNumbersAreNeverHeldAtOnce) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "AddressSanitizer's own memory would be counted";
#endif
  constexpr std::size_t size = 12'000'000;
  Input input{"f", {}};
  input.bytes.reserve(size);
  while (input.bytes.size() < size) input.bytes += "5,9,1\n";
  if (!(std::ofstream("/proc/self/clear_refs") << "5" << std::flush)) {
    GTEST_SKIP() << "this system cannot reset a process's peak memory";
  }
  const double with_text = memory_figure("VmRSS:");
  const Points points = parse_points(std::move(input));
  EXPECT_EQ(points.x.size(), size / 6);
  // The floats take twice the text's size, and the text's own memory makes up half of that.
  EXPECT_LT(memory_figure("VmHWM:") - with_text, 1.8 * size);
}

TEST(Files, EachThatCannotBeReadGetsItsCause) {
  const ScratchFolder folder;
  const auto cause = [&](std::string_view name) {
    return refusal([&] { parse_points(load(folder / name)); })
        .substr((folder / name).string().size());
  };
  std::ofstream(folder / "empty").close();
  std::ofstream(folder / "huge").close();
  std::filesystem::resize_file(folder / "huge", max_file_bytes + 1);  // sparse

  EXPECT_EQ(cause("missing"), ": cannot read the file: No such file or directory");
  EXPECT_EQ(cause("."), ": this is a folder, not a file");
  EXPECT_EQ(cause("empty"), ": the file is empty");
  EXPECT_EQ(cause("huge"), ": the file is over the limit of 16 GiB");
}

ClusterItems clusters(const std::string& rows, ClusterValues type = ClusterValues::detect,
                      std::optional<std::int64_t> k = std::nullopt) {
  return parse_cluster_items({"f", "cluster,value\n" + rows}, k, type);
}

TEST(ClusterItems, ValuesAreIntegersOnlyIfAllOfThemFit) {
  const ClusterItems items = clusters("3,2147483647\n0.0e0,-2147483648\n1,5.0\n");
  EXPECT_EQ(items.clusters, (Integers{3, 0, 1}));
  EXPECT_EQ(std::get<Integers>(items.values), (Integers{2147483647, -2147483648, 5}));
  EXPECT_EQ(std::get<Floats>(clusters("0,1\n0,2147483648\n").values), (Floats{1, 0x1p31}));
  EXPECT_EQ(std::get<Floats>(clusters("0,1\n0,2.5\n").values), (Floats{1, 2.5}));
  EXPECT_EQ(std::get<Floats>(clusters("0,1\n", ClusterValues::f32).values), Floats{1});
  EXPECT_TRUE(std::get<Integers>(clusters("0,any\n", ClusterValues::ignore).values).empty());
}

TEST(ClusterItems, KIsTheLargestIdPlusOneUnlessGiven) {
  EXPECT_EQ(clusters("").k, 1);
  EXPECT_EQ(clusters("7,0\n2,0\n").k, 8);
  EXPECT_EQ(clusters("7,0\n", ClusterValues::detect, 100).k, 100);
  EXPECT_EQ(clusters("268435455,0\n").k, max_cluster_count);
}

TEST(ClusterItems, BadIdsAndValuesAreRefusedWithTheirLine) {
  expect_refusals(
      [](const Input& rows) { clusters(rows.bytes); },
      {{"0,1\n-1,1\n", "f:3: column cluster: \"-1\" is outside [0, 268435456)"},
       {"268435456,1\n", "f:2: column cluster: \"268435456\" is outside"},
       {"1.5,1\n", "f:2: column cluster: \"1.5\" is not an integer"},
       {"\"1,200\",1\n", "f:2: column cluster: \"1,200\" is not an integer; ids take no"},
       {"nan,1\n", "f:2: column cluster: \"nan\" is not an integer"},
       {"0,inf\n", "f:2: column value: \"inf\" is not finite"}});
  expect_refusals([](const Input& rows) { clusters(rows.bytes, ClusterValues::i32, 4); },
                  {{"4,1\n", "f:2: column cluster: \"4\" is outside [0, 4)"},
                   {"3,1.5\n", "f:2: column value: \"1.5\" is not an int32"}});
  EXPECT_EQ(refusal([] { clusters("", ClusterValues::i32, max_cluster_count + 1); }),
            "f: k is 268435457, and must be from 1 to 268435456");
}

}  // namespace
}  // namespace warpgauge::formats
