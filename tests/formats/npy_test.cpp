#include "warpgauge/bench/formats/npy.hpp"

#include <vector>

#include "formats/cluster_items.hpp"
#include "formats/points.hpp"
#include "formats/support.hpp"
#include "warpgauge/bench/formats/columns.hpp"

namespace warpgauge::formats {
namespace {

std::string npy(const std::string& descr, const std::string& shape, const std::string& data,
                const std::string& fortran_order = "False", char version = 1) {
  const std::string header = "{'descr': " + descr + ", 'fortran_order': " + fortran_order +
                             ", 'shape': " + shape + ", }  \n";
  const std::string length = bytes_of({header.size()}).substr(0, version == 1 ? 2 : 4);
  return std::string("\x93NUMPY") + version + '\0' + length + header + data;
}

const std::string six_floats = bytes_of<float>({1, -2, 3, 4, 5, 6});

TEST(Npy, EveryTypeOrderAndVersionGivesTheSamePoints) {
  for (const std::string& contents : {
           npy("'<f4'", "(2, 3)", six_floats),
           npy("'<f4'", "(2L, 3L)", six_floats, "False", 2),
           npy("'>f8'", "(2, 3)", bytes_of<double>({1, 4, -2, 5, 3, 6}, true), "True", 3),
           npy("'<f2'", "(2, 3)",
               bytes_of<std::uint16_t>({0x3C00, 0xC000, 0x4200, 0x4400, 0x4500, 0x4600})),
           npy("'<V2'", "(2, 3)",
               bytes_of<std::uint16_t>({0x3F80, 0xC000, 0x4040, 0x4080, 0x40A0, 0x40C0})),
           npy("'|i1'", "(2, 3)", bytes_of<std::int8_t>({1, -2, 3, 4, 5, 6})),
           npy("'>i8'", "(2, 3)", bytes_of<std::int64_t>({1, -2, 3, 4, 5, 6}, true)),
           npy("[('Z', '<u4'), ('tag', '<U1'), ('y', '<i4'), ('x', '<i4')]", "(2,)",
               bytes_of<std::int32_t>({3, 'a', -2, 1, 6, 'b', 5, 4})),
       }) {
    SCOPED_TRACE(contents.substr(10, 60));
    const Points points = parse_points({"f", contents});
    EXPECT_EQ(points.x, (std::vector<float>{1, 4}));
    EXPECT_EQ(points.y, (std::vector<float>{-2, 5}));
    EXPECT_EQ(points.z, (std::vector<float>{3, 6}));
  }
}

TEST(Npy, ClusterValuesPastFloatPrecisionStayExact) {
  const std::string contents = npy("'<i8'", "(1, 2)", bytes_of<std::int64_t>({2, 16777217}));
  const ClusterItems items = parse_cluster_items({"f", contents}, {}, ClusterValues::detect);
  EXPECT_EQ(items.k, 3);
  EXPECT_EQ(std::get<0>(items.values), std::vector<std::int32_t>{16777217});
}

TEST(Npy, AFileCutAnywhereIsRefused) {
  const std::string whole = npy("'<f4'", "(2, 3)", six_floats);
  for (std::size_t size = 1; size < whole.size(); ++size) {
    expect_refusals(parse_points, {{whole.substr(0, size), "f: the file is cut off"}});
  }
}

TEST(Npy, FaultsAreRefusedWithTheirCause) {
  expect_refusals(parse_points,
                  {{npy("'<f4'", "(4611686018427387906, 3)", six_floats), "f: the file is cut off"},
                   {npy("'<f4'", "(1, 3)", six_floats), "f: 12 bytes follow the array"},
                   {npy("'<f4'", "(3, 2)", six_floats),
                    "f: the array's shape is (3, 2), not (N, 3); save its transpose"},
                   {npy("'<f4'", "(-2, 3)", six_floats),
                    "f: cannot read the .npy header: expected a size at \"-2"},
                   {npy("'|O'", "(2, 3)", six_floats), "f: cannot read dtype \"|O\""},
                   {npy("'<c8'", "(1, 3)", six_floats), "f: cannot read dtype \"<c8\""},
                   {npy("[('x', '<f4')]", "(6,)", six_floats), "f: the array has 0 fields named y"},
                   {npy("'<f4'", "(2, 3)", six_floats, "False", 4), "f: .npy version 4 is unknown"},
                   {npy("'<f8'", "(1, 3)", bytes_of<double>({0, 1e300, 0})),
                    "f: row 0 (from 0): column y: 1e+300 is outside the range of float32"}});
}

using Shape = std::vector<std::int64_t>;

TEST(NpyArray, ElementsComeInCOrderAndNativeByteOrder) {
  // Element (i, j, k) is 100 i + 10 j + k.
  const auto in_c = {0, 1, 10, 11, 20, 21, 100, 101, 110, 111, 120, 121};
  const auto in_fortran = {0, 100, 10, 110, 20, 120, 1, 101, 11, 111, 21, 121};
  for (const std::string& contents : {
           npy("'<i4'", "(2, 3, 2)", bytes_of(in_c)),
           npy("'>i4'", "(2, 3, 2)", bytes_of(in_c, true)),
           npy("'<i4'", "(2, 3, 2)", bytes_of(in_fortran), "True"),
           npy("'>i4'", "(2, 3, 2)", bytes_of(in_fortran, true), "True", 2),
       }) {
    const NpyArray array = parse_npy({"f", contents});
    EXPECT_EQ(array.shape, (Shape{2, 3, 2}));
    EXPECT_EQ(array.values<std::int32_t>(), std::vector(in_c));
  }
}

TEST(NpyArray, MayBeOneNumberOrEmpty) {
  const NpyArray number = parse_npy({"f", npy("'<f8'", "()", bytes_of({2.5}))});
  EXPECT_EQ(number.shape, Shape{});
  EXPECT_EQ(number.values<double>(), std::vector{2.5});
  const NpyArray empty = parse_npy({"f", npy("'<f4'", "(4, 0)", "", "True")});
  EXPECT_EQ(empty.shape, (Shape{4, 0}));
  EXPECT_EQ(empty.bytes, "");
}

TEST(NpyArray, EveryTypeIsWrittenAsNumpySpellsItAndReadBack) {
  using enum NpyType;
  const std::vector<std::pair<NpyType, std::string>> spellings{
      {boolean, "|b1"}, {i8, "|i1"},  {u8, "|u1"},  {i16, "<i2"}, {u16, "<u2"},
      {i32, "<i4"},     {u32, "<u4"}, {i64, "<i8"}, {u64, "<u8"}, {f16, "<f2"},
      {bf16, "<V2"},    {f32, "<f4"}, {f64, "<f8"}};
  const ScratchFolder folder;
  for (const auto& [type, dtype] : spellings) {
    SCOPED_TRACE(dtype);
    std::string bytes(6 * static_cast<std::size_t>(dtype[2] - '0'), '\0');
    bytes[1] = 1;
    write_npy(folder / "a.npy", type, {3, 1, 2}, std::as_bytes(std::span(bytes)));
    const std::string file = load(folder / "a.npy").bytes;
    EXPECT_EQ(file.substr(10, 63),
              "{'descr': '" + dtype + "', 'fortran_order': False, 'shape': (3, 1, 2), } ");
    EXPECT_EQ(file.substr(128), bytes);
    const NpyArray array = read_npy(folder / "a.npy");
    EXPECT_EQ(array.type, type);
    EXPECT_EQ(array.bytes, bytes);
  }
}

TEST(NpyArray, AnyByteButZeroIsTrue) {
  const std::string contents = npy("'|b1'", "(3,)", bytes_of<std::uint8_t>({0, 1, 255}));
  EXPECT_EQ(parse_npy({"f", contents}).bytes, bytes_of({false, true, true}));
}

TEST(NpyArray, FaultsAreRefusedWithTheirCause) {
  expect_refusals([](const Input& input) { parse_npy(input).values<double>(); },
                  {{"", "f: the file is empty"},
                   {"1,2\n", "f: this is not a .npy file"},
                   {"PK\3\4...", "f: this is an archive, such as .npz"},
                   {npy("'<f4'", "(6,)", six_floats), "f: the array holds float32, not float64"},
                   {npy("'<c8'", "(3,)", six_floats), "f: cannot read dtype \"<c8\""},
                   {npy("[('x', '<f4')]", "(6,)", six_floats), "f: the array has named fields"},
                   {npy("'<f4'", "(4294967296, 4294967296)", ""), "f: the file is cut off"}});
}

TEST(NpyArray, BytesThatDoNotFillTheShapeAreAFaultOfTheCaller) {
  const ScratchFolder folder;
  const auto bytes = std::as_bytes(std::span(six_floats));
  EXPECT_THROW(write_npy(folder / "a.npy", NpyType::f32, {5}, bytes), std::invalid_argument);
  EXPECT_THROW(write_npy(folder / "a.npy", NpyType::f32, {-2, -3}, bytes), std::invalid_argument);
}

TEST(Columns, AreFoundByNameInCsvAndByPlaceInNpy) {
  using Columns = std::vector<std::vector<double>>;
  EXPECT_EQ(parse_columns({"f", "name;mass (kg);Age\nx;0,1;7\ny;1e300;8\n"}, {"AGE", "mass"}),
            (Columns{{7, 8}, {0.1, 1e300}}));
  EXPECT_EQ(parse_columns({"f", "a,b\n1,2\n3,4\n"}, {"b"}), (Columns{{2, 4}}));
  EXPECT_EQ(parse_columns({"f", npy("'<f4'", "(3, 2)", six_floats)}, {"a", "b"}),
            (Columns{{1, 3, 5}, {-2, 4, 6}}));
  EXPECT_EQ(parse_columns({"f", npy("'<f4'", "(6,)", six_floats)}, {"a"}),
            (Columns{{1, -2, 3, 4, 5, 6}}));
  EXPECT_EQ(refusal([] { parse_columns({"f", "a,b\n1,x\n"}, {"a", "b"}); }),
            "f:2: column b: \"x\" is not a number");
}

}  // namespace
}  // namespace warpgauge::formats
