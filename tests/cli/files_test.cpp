// What a command reads comes out true, and what it writes over is not lost.

#include "cli/program.hpp"

namespace warpgauge::test {
namespace {

class UsersFiles : public Program {
 protected:
  std::string compute(const std::string& workload, const std::string& input) const {
    folder.write("in", input);
    exits(0, "warpgauge compute --path cpu --input in --output out.csv " + workload);
    return file("out.csv");
  }

  const std::string small_run = "test_program run negate --variant right --benchmark_min_time=2x";
};

TEST_F(UsersFiles, SquaresInMapCoordinatesShareWhatTheyDoAtTheOrigin) {
  const std::string pair =
      "a;b\nPOLYGON ((500000.1 5400000.2, 500001.6 5400000.2, 500001.6 5400001.7, 500000.1 "
      "5400001.7));POLYGON ((500001.3 5400001.5, 500003.8 5400001.5, 500003.8 5400004, 500001.3 "
      "5400004))\n";
  EXPECT_NEAR(std::stod(compute("overlap", pair).substr(5)), 0.06, 1e-6);
  EXPECT_THAT(compute("overlap-polygon", pair), HasSubstr("500001.6 5400001.7"));
  EXPECT_THAT(exits(2, "warpgauge compute overlap-polygon --path cpu --input in --output arrays/"),
              HasSubstr("too far from the origin"));
}

TEST_F(UsersFiles, ACellInMapCoordinatesHasItsOwnSkewness) {
  std::string mesh =
      "# vtk DataFile Version 3.0\n\nASCII\nDATASET STRUCTURED_GRID\nDIMENSIONS 2 2 2\n"
      "POINTS 8 double\n";
  for (const std::string z : {" 0\n", " 0.1\n"}) {
    for (const char* xy : {"500000.1 5400000.1", "500000.2 5400000.1", "500000.13 5400000.14",
                           "500000.23 5400000.14"}) {
      mesh += xy + z;
    }
  }
  const std::string answer = compute("hex-skew", mesh);
  EXPECT_NEAR(std::stod(answer.substr(answer.find("\n0,") + 3)), 0.6, 2e-6);
}

TEST_F(UsersFiles, CompactWritesTheKeptPointsAsTheFileHadThem) {
  EXPECT_EQ(compute("compact", "x,y,z\n500000.11,5400000.2,nan\n1,2,3\n500000.1,5400000.21,nan\n"),
            "x,y,z\n500000.11,5400000.2,nan\n500000.1,5400000.21,nan\n");
  exits(0, "warpgauge compute compact --path cpu --param n=50 --output floats.npy");
  exits(0, "warpgauge compute compact --path cpu --input floats.npy --output again.npy");
  EXPECT_EQ(file("again.npy"), file("floats.npy"));
}

TEST_F(UsersFiles, AnAnswerIsNotWrittenUnderAnotherFormatsName) {
  const std::string compute = "warpgauge compute ring --path cpu --param n=2 --output ";
  for (const std::string name : {"a.npz", "a.PARQUET", "a.csv.gz"}) {
    EXPECT_THAT(exits(2, compute + name), HasSubstr("an answer is .csv or .npy"));
    EXPECT_FALSE(std::filesystem::exists(folder / name));
  }
  exits(0, compute + "tmp.x7Qa");
}

TEST_F(UsersFiles, OutputThatIsLostIsAnError) {
  for (const std::string& command : {small_run, std::string("warpgauge list")}) {
    EXPECT_THAT(exits(3, command + " >/dev/full"), HasSubstr("cannot write the standard output"));
  }
}

TEST_F(UsersFiles, ResultsOfAnotherProgramAreMovedAside) {
  folder.write("results/results.json", R"({"my": "experiment"})");
  folder.write("results/results.previous.json", "my notes");
  exits(0, small_run + " && " + small_run + " && " + small_run);
  EXPECT_EQ(file("results/results.kept.json"), R"({"my": "experiment"})");
  EXPECT_EQ(file("results/results.previous.kept.json"), "my notes");
}

TEST_F(UsersFiles, PrivateResultsStayPrivate) {
  exits(0, small_run + " && chmod 600 results/*.* && " + small_run);
  EXPECT_EQ(exits(0, "stat -c %a results/*.* | uniq"), "600\n");
}

TEST_F(UsersFiles, PipedInputIsNeverNamedByItsCopy) {
  const std::string run = "test_program run from-file --variant adds-one --input ";
  exits(1, "echo 7 | " + run + "-");
  const std::string reproduce = results().failures.at(0).reproduce;
  EXPECT_THAT(reproduce, testing::EndsWith("--input -"));
  EXPECT_THAT(exits(1, "echo 7 | " + reproduce), HasSubstr("got 8"));
  exits(1, run + "<(echo 7)");
  EXPECT_EQ(results().failures.at(0).reproduce, reproduce);
  EXPECT_THAT(exits(2, "echo x,y | warpgauge run compact --path cpu --input -"),
              HasSubstr("warpgauge: standard input:1: expected the columns"));
}

TEST_F(UsersFiles, RunsOnOtherDataUnderOneNameAreNotCompared) {
  const auto run_on = [&](const std::string& name, const std::string& data) {
    folder.write(name + "/in.txt", data);
    exits(0, "test_program run from-file --variant reference --input " + name + "/in.txt --out " +
                 name);
  };
  run_on("old", "7");
  run_on("same", "7");
  run_on("other", "8");
  exits(0, "warpgauge compare old same --path cpu --threshold 1e9");
  EXPECT_THAT(exits(1, "warpgauge compare old other --path cpu --threshold 1e9"),
              HasSubstr("holds other data"));
}

}  // namespace
}  // namespace warpgauge::test
