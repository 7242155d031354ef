#include <vector>

#include "formats/hex_mesh.hpp"
#include "formats/support.hpp"

namespace warpgauge::formats {
namespace {

const std::string ascii = "# vtk DataFile Version 4.2\ntitle\nASCII\n";
const std::string binary = "# vtk DataFile Version 4.2\ntitle\nBINARY\n";
const std::string mesh = "DATASET UNSTRUCTURED_GRID\n";
const std::string grid = "DATASET STRUCTURED_GRID\n";
const std::string corners = "0 0 0 1 0 0 0 1 0 1 1 0\n0 0 2 1 0 2 0 1 2 1 1 2\n";
const std::string points = "POINTS 8 float\n" + corners;
const std::string cells = "CELLS 2 14\n4 0 1 2 4\n8 0 1 3 2 4 5 7 6\n";
const std::string types = "CELL_TYPES 2\n10\n12\n";
const std::string whole = ascii + mesh + points + cells + types;

template <class Number>
std::string binary_corners() {
  return bytes_of<Number>({0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 0, 2, 1, 0, 2, 0, 1, 2, 1, 1, 2},
                          true);
}

const std::string binary_cells =
    "\nCELLS 2 14\n" + bytes_of({4, 0, 1, 2, 4, 8, 0, 1, 3, 2, 4, 5, 7, 6}, true);
const std::string binary_types = "\nCELL_TYPES 2\n" + bytes_of({10, 12}, true);

void expect_the_corners(const HexMesh& read) {
  const std::vector<std::array<float, 3>> expected{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0},
                                                   {0, 0, 2}, {1, 0, 2}, {0, 1, 2}, {1, 1, 2}};
  EXPECT_EQ(read.points, expected);
}

TEST(Vtk, EveryFormGivesTheSameMesh) {
  const std::vector<std::string> forms{
      whole,
      whole + "CELL_DATA 2\nSCALARS s int\nLOOKUP_TABLE default\n1 2\n",
      ascii + mesh + types + cells + points,
      "\xEF\xBB\xBF# vtk DataFile Version 2.0\r\n\r\nascii\r\n\r\ndataset unstructured_grid\r\n"
      "points 8 Double\r\n" +
          corners + cells + types,
      "# vtk DataFile Version 3.0\nASCII\n" + mesh + points + cells + types,
      ascii + mesh + "FIELD f 4\nTIME 1 1 double\n0.5\nNULL_ARRAY\ns 1 2 string\n\nPOINTS\n" +
          "v 1 1 variant\n6 3\n" + points + cells + types,
      ascii + mesh + points + "METADATA\nCOMPONENT_NAMES\n\nY\n\nINFORMATION 0\n\n" + cells + types,
      ascii + mesh + points + "CELLS 3 12\nOFFSETS vtktypeint64\n0 4 12\n" +
          "CONNECTIVITY vtktypeint64\n0 1 2 4 0 1 3 2 4 5 7 6\n" + types,
      ascii + mesh + points + "CELLS 2 15\n5 1 99 0 1 2\n8 0 1 3 2 4 5 7 6\nCELL_TYPES 2\n42 12\n",
      binary + mesh + "POINTS 8 float\n" + binary_corners<float>() + binary_cells + binary_types,
      binary + mesh + "FIELD f 2\ns 1 2 string\n\xC1x\x80\x02\n\n\nb 1 9 bit\n\n\x80\n" +
          "POINTS 8 short\n" + binary_corners<std::int16_t>() + binary_cells + binary_types,
      binary + mesh + "POINTS 8 double\n" + binary_corners<double>() +
          "\nCELLS 3 12\nOFFSETS vtktypeint32\n" + bytes_of({0, 4, 12}, true) +
          "\nCONNECTIVITY vtktypeint64\n" +
          bytes_of<std::int64_t>({0, 1, 2, 4, 0, 1, 3, 2, 4, 5, 7, 6}, true) + binary_types,
  };
  for (const std::string& contents : forms) {
    SCOPED_TRACE(contents);
    const HexMesh read = parse_hex_mesh({"f", contents});
    expect_the_corners(read);
    EXPECT_EQ(read.cells, (std::vector<std::array<std::int32_t, 8>>{{0, 1, 3, 2, 4, 5, 7, 6}}));
    EXPECT_EQ(read.cell_numbers, std::vector<std::int64_t>{1});
    EXPECT_EQ(read.other_cells, 1);
    EXPECT_FALSE(read.dimensions);
  }
}

TEST(Vtk, AGridHasDimensionsOrAnExtent) {
  const std::vector<std::string> forms{ascii + grid + "DIMENSIONS 2 2 2\n" + points,
                                       ascii + grid + points + "EXTENT -1 0 0 1 5 6\n"};
  for (const std::string& contents : forms) {
    const HexMesh read = parse_hex_mesh({"f", contents});
    expect_the_corners(read);
    EXPECT_EQ(read.dimensions, (std::array<std::int64_t, 3>{2, 2, 2}));
    EXPECT_EQ(read.other_cells, 0);
  }
}

TEST(Vtk, AFlatGridHasOnlyOtherCells) {
  EXPECT_EQ(parse_hex_mesh({"f", ascii + grid + "DIMENSIONS 4 1 2\n" + points}).other_cells, 3);
}

TEST(Vtk, AMeshCutAnywhereIsRefused) {
  const std::string whole_binary =
      binary + mesh + "POINTS 8 float\n" + binary_corners<float>() + binary_cells + binary_types;
  for (const std::string& contents : {whole.substr(0, whole.size() - 1), whole_binary}) {
    for (std::size_t size = 0; size < contents.size(); ++size) {
      expect_refusals([](const Input& input) { parse_hex_mesh(input); },
                      {{contents.substr(0, size), "f:"}});
    }
  }
}

TEST(Vtk, ACountPastTheFilesEndIsRefusedBeforeAnyValueIsRead) {
  expect_refusals(
      [](const Input& input) { parse_hex_mesh(input); },
      {{ascii + mesh + "POINTS 2000000000 float\n0 0 0\n", "f:5: the file is cut off: POINTS"},
       {ascii + mesh + points + "CELLS 1 2000000000\n1 0\n", "f:8: the file is cut off: CELLS"},
       {binary + mesh + "FIELD f 1\na 2000000000 2000000000 double\n",
        "f: byte 100: the file is cut off"},
       {ascii + mesh + "POINTS 99999999999 float\n",
        "f:5: expected an integer from 0 to 2147483647"}});
}

TEST(Vtk, FaultsAreRefusedWithTheirLine) {
  const std::string start = ascii + mesh + points;
  expect_refusals(
      [](const Input& input) { parse_hex_mesh(input); },
      {{start + "CELLS 2 14\n4 0 1 2 4\n8 0 1 3 2 4 5 8 6\n" + types,
        "f:10: cell 1 has point id 8, outside the mesh's [0, 8)"},
       {start + "CELLS 2 14\n4 0 1 2 -1\n8 0 1 3 2 4 5 7 6\n" + types,
        "f:9: cell 0 has point id -1"},
       {start + "CELLS 1 2\n1 0.5\n", "f:9: 0.5 in CELLS is not an integer"},
       {start + "CELLS 1 2\n8 0\nCELL_TYPES 1\n12\n", "f:9: cell 0 runs past the end of CELLS"},
       {start + "CELLS 1 3\n1 0 0\nCELL_TYPES 1\n1\n", "f:9: the 1 cells use 2 of the 3 numbers"},
       {start + "CELLS 2 1\nOFFSETS int\n0 9\nCONNECTIVITY int\n0\nCELL_TYPES 1\n1\n",
        "f:10: OFFSETS must rise from 0 to 1"},
       {start + cells + "CELL_TYPES 2\n12\n12\n", "f:12: cell 0 has 4 points, but its type, 12,"},
       {start + cells + "CELL_TYPES 1\n10\n", "f:11: CELL_TYPES lists 1 cells and CELLS 2"},
       {start + points, "f:8: this section is in the file twice"},
       {start, "f:7: no CELLS"},
       {ascii + mesh + "POINTS 2 float\n0 0 0\n0 nan 0\n",
        "f:7: point 1 has a coordinate that is not finite"},
       {ascii + mesh + "POINTS 1 double\n0 1e39 0\n",
        "f:6: point 0 has a coordinate that is not finite"},
       {ascii + mesh + "POINTS 1 float\n0,5 0 0\n", "f:6: expected one of the 3 numbers of POINTS"},
       {ascii + grid + "DIMENSIONS 2 2 3\n" + points, "f: a grid of 2 x 2 x 3 has 12 points"},
       {ascii + "DATASET POLYDATA\n", "f:4: POLYDATA is a surface"}});
}

TEST(Vtk, AnotherFormatGetsACommandThatIsSafeToPaste) {
  EXPECT_EQ(refusal([] { parse_hex_mesh({"-it's $x.vtu", "<VTKFile>"}); }),
            "-it's $x.vtu: this is not a legacy VTK file; convert it (pip install meshio) with: "
            R"(meshio convert './-it'\''s $x.vtu' './-it'\''s $x.vtu.vtk')");
  const std::string message =
      refusal([] { parse_hex_mesh({"a.vtk", ascii + "DATASET STRUCTURED_POINTS\n"}); });
  EXPECT_TRUE(message.ends_with(".cast_to_structured_grid().save(sys.argv[2])' a.vtk a.vtk.vtk"))
      << message;
}

}  // namespace
}  // namespace warpgauge::formats
