// Tables as pandas, R and spreadsheets save them: what could mean two things is refused, and
// no row is left out in silence.

#include <vector>

#include <gmock/gmock.h>

#include "formats/cluster_items.hpp"
#include "formats/points.hpp"
#include "formats/polygon_pairs.hpp"
#include "formats/support.hpp"

namespace warpgauge::formats {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;
using Floats = std::vector<float>;
using Integers = std::vector<std::int32_t>;

struct SavedTables : testing::Test {
  Input file(const std::string& contents) {
    notes.clear();
    return {"f", contents, &notes};
  }
  Floats x_of(const std::string& contents) { return parse_points(file(contents)).x; }
  ClusterItems items_of(const std::string& contents) {
    return parse_cluster_items(file(contents), {}, ClusterValues::detect);
  }

  std::vector<std::string> notes;
};

TEST_F(SavedTables, OrdinaryOnesGetNoNote) {
  for (const char* contents : {
           "x,y,z\n0,1,2\n\n \n4,5,6\n",
           "# z y x\n2,1,0\n6,5,4\n",
           "# x y z\n0 1 2\n4.0 5.5 6.5\n",
           "# as the scanner wrote it\n0 2 3\n4 5 6\n",
           ",x,y,z\n0,0,2,3\n1,4,5,6\n",
           "\"\",\"x\",\"y\",\"z\"\n\"1\",0,2,3\n\"2\",4,5,6\n",
           "name,x,y,z\nSummit,0,2,3\nMean sea level,4,16777216,1e30\n",
       }) {
    EXPECT_EQ(x_of(contents), (Floats{0, 4})) << contents;
    EXPECT_THAT(notes, IsEmpty()) << contents;
  }
}

TEST_F(SavedTables, WhatPandasAndRAddIsNoData) {
  for (const char* contents : {
           ",0,1,2\n0,7,2,3\n1,4,5,6\n",
           "\t0\t1\t2\n0\t7\t2\t3\n1\t4\t5\t6\n",
           "V1,V2,V3\n7,2,3\n4,5,6\n",
           "\"\",\"X1\",\"X2\",\"X3\"\n\"1\",7,2,3\n\"2\",4,5,6\n",
           "\"V1\" \"V2\" \"V3\"\n\"1\" 7 2 3\n\"2\" 4 5 6\n",
           "\"x\" \"y\" \"z\"\n\"3\" 7 2 3\n\"9\" 4 5 6\n",
           "\"x\" \"y\" \"z\"\n\"1\" \"7\" \"2\" \"3\"\n\"2\" \"4\" \"5\" \"6\"\n",
           "\"z\",\"y\",\"x\",\"tag\"\n\"1\",3,2,7,\"\"\n\"Bo\",6,5,4,\"a\"\n",
       }) {
    EXPECT_EQ(x_of(contents), (Floats{7, 4})) << contents;
    EXPECT_THAT(notes, IsEmpty()) << contents;
  }
  EXPECT_EQ(items_of(",0,1\n0,2,5\n1,3,7\n").clusters, (Integers{2, 3}));
  for (const char* contents : {
           "0,1\n\"POLYGON ((0 0, 1 0, 0 1))\",POLYGON EMPTY\n",
           ",0,1\n0,\"POLYGON ((0 0, 1 0, 0 1))\",POLYGON EMPTY\n",
           "\"a\" \"b\"\n\"1\" \"POLYGON ((0 0, 1 0, 0 1))\" \"POLYGON EMPTY\"\n",
       }) {
    EXPECT_THAT(parse_polygon_pairs(file(contents)).a.offsets, ElementsAre(0, 3)) << contents;
  }
}

TEST_F(SavedTables, AFirstRowThatCountsTheColumnsIsRefused) {
  expect_refusals(parse_points,
                  {{"0,1,2\n7.0,2.0,3.5\n", "f:1: 0, 1, 2 could be data, or the header"},
                   {"Scan\n0;1;2\n3;4;5\n", "f:2: 0, 1, 2 could be data, or the header"}});
  EXPECT_EQ(x_of("x,y,z\n0,1,2\n3,4,5\n"), (Floats{0, 3}));
  EXPECT_EQ(x_of("3,4,5\n0,1,2\n"), (Floats{3, 0}));
  EXPECT_EQ(x_of("# x y z\n0 1 2\n"), Floats{0});
}

TEST_F(SavedTables, AnExtraFieldThatIsNoRowNameIsRefused) {
  expect_refusals(
      parse_points,
      {{"x,y,z\n0,5,2,3\n1,5,2,3\n", "f:2: 4 fields in a table of 3 columns"},
       {"x y z\n1 2 3 4\n5 6 7 8\n", "f:2: 4 fields in a table of 3 columns"},
       {"x y z\n1 2 3 4\n2 6 7 8\n", "f:2: 4 fields in a table of 3 columns"},
       {"x,y,z\n\"a\",2,3,4\n", "f:2: 4 fields in a table of 3 columns"},
       {"x,y,\"z\"\n\"1\",\"2\",\"3\",\"4\"\n", "f:2: 4 fields in a table of 3 columns"},
       {"x,y,\"z\"\n\"1,5\",2,3,4\n", "f:2: 4 fields in a table of 3 columns"},
       {"0,1,2,3\n0.5,1.5,2.5,3.5\n", "f:1: 4 columns and no header"}});
}

TEST_F(SavedTables, ALineThatCouldNameOtherColumnsIsRefused) {
  for (const std::string line : {"# value id", "# weight label", "# Values,label", "weight label",
                                 "% columns: weight (kg) cluster_id", "//weight;label"}) {
    EXPECT_THAT(
        refusal([&] { items_of(line + "\n5,0\n2,1\n"); }),
        testing::AllOf(StartsWith("f:1: "), HasSubstr("could be a header with other names")));
    EXPECT_EQ(items_of(line + "\n# value cluster\n5,0\n2,1\n").clusters, (Integers{0, 1}));
    EXPECT_EQ(items_of(line + "\ncluster,value\n5,0\n2,1\n").clusters, (Integers{5, 2}));
  }
}

TEST_F(SavedTables, ALabelMayStartLikeAComment) {
  for (const char* contents : {
           "name,x,y,z\n% fat,7,2,3\n# a remark\n#12,4,5,6\n",
           "name;x;y;z;unit\n// a;7;2;3\n# 12;4;5;6;m\n",
           "# name x y z\n%a 7 2 3\n# from run 3 of 5\nb 4 5 6\n",
           "id x y z\n1 7 2 3\n# 100 200 300\n# scan 2 follows\n2 4 5 6\n",
           "#,x,y,z\n#1,7,2,3\n2,4,5,6\n",
       }) {
    EXPECT_EQ(x_of(contents), (Floats{7, 4})) << contents;
  }
  expect_refusals(parse_points, {{"name,x,y,z\n% fat,7,n/a,3\n", "f:2: column y: \"n/a\" is not"},
                                 {"name,x,y,z\n% fat,7,2\n", "f:2: column z: no value"},
                                 {"x,y,z\n#N/A,#N/A,#N/A\n", "f:2: \"#N/A\" could be a value"}});
}

TEST_F(SavedTables, JoinedFilesMayRepeatTheirHeaderButNotChangeIt) {
  EXPECT_EQ(items_of(",0,1\n0,2,5\n,0,1\n0,3,7\n").clusters, (Integers{2, 3}));
  EXPECT_THAT(notes, ElementsAre("f:3: passed over this row with the header again"));
  EXPECT_EQ(x_of("x,y,z\n7,2,3\nx,y,z\n4,5,6\n"), (Floats{7, 4}));
  EXPECT_EQ(x_of("# z y x\n3 2 7\n# z y x\n6 5 4\n"), (Floats{7, 4}));
  expect_refusals(
      parse_points,
      {{"# x y z\n1 2 3\n# z y x\n4 5 6\n", "f:3: this header has the columns in another"},
       {"x,y,z\n1,2,3\nz,y,x\n4,5,6\n", "f:3: column x: \"z\" is not a number"}});
}

TEST_F(SavedTables, RowsOfEmptyFieldsAreCounted) {
  EXPECT_EQ(x_of("x,y,z\n6,6,6\n,,\n7,7,7\n"), (Floats{6, 7}));
  EXPECT_THAT(notes, ElementsAre("f:3: passed over this row of empty fields"));
  items_of("cluster\tvalue\n\t\n1\t2\n\n\"\"\t\"\"\n");
  EXPECT_THAT(notes, ElementsAre("f:2: passed over 2 rows of empty fields; this is the first"));
  parse_polygon_pairs(file("a,b\n,\nPOLYGON EMPTY,POLYGON EMPTY\n"));
  EXPECT_THAT(notes, ElementsAre("f:2: passed over this row of empty fields"));
}

TEST_F(SavedTables, ARowOfTotalsIsNeverAddedIn) {
  for (const std::string label : {"Total", "**GRAND TOTAL:**", "Subtotal", "Sub-total 1",
                                  "East total", "Total for east", "sum", "Mean", "All"}) {
    const std::string above = "name,cluster,value\na,3,5\n" + label;
    EXPECT_THAT(refusal([&] { items_of(above + ",3,5\nb,4,2\n"); }),
                testing::AllOf(StartsWith("f:3: the row labelled"), HasSubstr("or sum up other")));
    EXPECT_EQ(items_of(above + ",,5\nb,4,2\n").clusters, (Integers{3, 4}));
    EXPECT_THAT(notes, ElementsAre("f:3: passed over this row of totals"));
  }
  EXPECT_THAT(refusal([&] { items_of("name,cluster,value\nTotal,3,5\na,3,5\n"); }),
              StartsWith("f:2: the row labelled"));
}

TEST_F(SavedTables, ALabelOnEveryRowIsNoTotal) {
  EXPECT_EQ(x_of("x,y,z,by\n7,2,3,Total Station\n4,5,6,Total Station\n"), (Floats{7, 4}));
}

TEST_F(SavedTables, TheFirstIntegerThatIsRoundedIsShown) {
  const std::string start = "f: the values are read as float32, which rounds ";
  items_of("cluster,value\n0,3000000001\n0,3000000002\n");
  EXPECT_THAT(notes, ElementsAre(start + "3000000001 to 3000000000"));
  items_of("cluster,value\n0,16777217\n0,0.5\n");
  EXPECT_THAT(notes, ElementsAre(start + "16777217 to 16777216"));
  x_of("x,y,z\n0,-16777217,0\n");
  EXPECT_THAT(notes, ElementsAre(start + "-16777217 to -16777216"));
  items_of("cluster,value\n0,16777217\n");
  EXPECT_THAT(notes, IsEmpty());
}

}  // namespace
}  // namespace warpgauge::formats
