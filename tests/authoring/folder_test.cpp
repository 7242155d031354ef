#include <span>
#include <vector>

#include "authoring/support.hpp"
#include "warpgauge/bench/catalogue.hpp"
#include "warpgauge/bench/formats/npy.hpp"

namespace warpgauge::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Folder : public Authoring {
 protected:
  void SetUp() override { add_workload<ForTypes<Product, float, double>>(registry, "mine"); }

  template <class T>
  void save(const std::string& name, const std::vector<std::int64_t>& shape,
            const std::vector<T>& values) const {
    formats::write_npy(in / (name + ".npy"), formats::npy_type_of<T>(), shape,
                       std::as_bytes(std::span(values)));
  }

  bench::Selection from_folder(const std::string& workload = "mine") const {
    bench::Selection selection = on_cpu("reference");
    selection.workloads = {workload};
    selection.input = in.path();
    return selection;
  }

  formats::NpyArray computed(const bench::Selection& selection, const std::string& name) const {
    RunOptions how = options();
    how.settings.mode = bench::Mode::compute;
    how.settings.output = out / "new/";
    EXPECT_EQ(run_one_case(selection, how).outcome.message, "");
    return formats::read_npy(out / "new" / (name + ".npy"));
  }

  TemporaryFolder in;
  TemporaryFolder out;
};

TEST_F(Folder, SetsTheSizesAndTheTypeAndGetsTheOutputs) {
  save<double>("a", {2, 3}, {1, 2, 3, 4, 5, 6});
  save<double>("b", {3, 1}, {1, 10, 100});
  const formats::NpyArray c = computed(from_folder(), "c");
  EXPECT_THAT(c.shape, ElementsAre(2, 1));
  EXPECT_THAT(c.values<double>(), ElementsAre(321, 654));
}

TEST_F(Folder, AWrongTypeOrShapeNamesTheBufferAndWhatItWanted) {
  save<float>("a", {1, 2}, {1, 2});
  save<float>("b", {3, 1}, {1, 2, 3});
  EXPECT_THAT(refusal(from_folder()),
              HasSubstr("b.npy: the input 'b' wants float32 with shape (2, 1), but this is float32 "
                        "with shape (3, 1)"));
  save<int>("b", {2, 1}, {1, 2});
  EXPECT_THAT(refusal(from_folder()),
              HasSubstr("'b' wants float32 with shape (2, 1), but this is int32"));
}

TEST_F(Folder, AMissingInputIsAnErrorUnlessItMayBeGenerated) {
  save<float>("a", {1, 2}, {0, 0});
  bench::Selection selection = from_folder();
  selection.params = {{"n", {"3"}}};
  EXPECT_THAT(refusal(selection),
              HasSubstr("b.npy is missing: the input 'b' wants float32 with shape (2, 3)"));
  selection.generates_missing_inputs = true;
  EXPECT_THAT(computed(selection, "c").values<float>(), ElementsAre(0, 0, 0));
}

TEST_F(Folder, AFileIsRefusedWithoutALoadFunction) {
  bench::Selection selection = from_folder();
  selection.input = in.write("a.csv", "1\n");
  EXPECT_THAT(refusal(selection), HasSubstr("a folder with NAME.npy for each input"));
}

/// One size is an extent less one, and the other only shows in a product.
struct Indirect {
  struct Params {
    std::int64_t n = 10;
    std::int64_t width = 4;
  };
  template <class Space>
  struct Io {
    View<const int, Space> flat, offsets;
    View<int, Space> y;
  };
  static void parameters(Params& params, Parameters& declare) {
    declare.size("width", params.width, "");
    declare.size("n", params.n, "");
  }
  static void buffers(auto& io, const Params& params, auto&& declare) {
    declare("flat", io.flat, whole(params.n * params.width));
    declare("offsets", io.offsets, whole(params.n + 1));
    declare("y", io.y, Shape::of({params.n, params.width}, {1, params.n + 1}));
  }
  static void reference(const Io<Host>& io, const Params& params) {
    for (std::int64_t i = 0; i < io.flat.size(); ++i) {
      io.y[i / params.width + i % params.width * (params.n + 1)] = io.flat[i];
    }
  }
};

TEST_F(Folder, SolvesSizesInTurnAndWritesAStridedOutputDensely) {
  add_workload<Indirect>(registry, "indirect");
  save<int>("flat", {6}, {1, 2, 3, 4, 5, 6});
  save<int>("offsets", {3}, {0, 0, 0});
  const formats::NpyArray y = computed(from_folder("indirect"), "y");
  EXPECT_THAT(y.shape, ElementsAre(2, 3));
  EXPECT_THAT(y.values<int>(), ElementsAre(1, 2, 3, 4, 5, 6));
}

TEST_F(Folder, BuiltInWorkloadsReadOneAndCheckItsIndices) {
  bench::add_builtins(registry);
  save<float>("x", {2}, {0, 9});
  save<float>("y", {2}, {0, 8});
  save<float>("z", {2}, {0, 7});
  EXPECT_THAT(computed(from_folder("compact"), "kept_y").values<float>(), ElementsAre(8));
  save<int>("clusters", {2}, {0, -1});
  EXPECT_THAT(refusal(from_folder("cluster-group")), HasSubstr("clusters[1] has the id -1"));
}

}  // namespace
}  // namespace warpgauge::test
