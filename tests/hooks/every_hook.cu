// Every optional hook, with `auto` wherever a parameter can have it. Each one records its call.

#include <cstdio>
#include <set>

#include <warpgauge/bench/registry.hpp>
#include <warpgauge/workload.hpp>

using namespace warpgauge;

std::set<std::string> called;

struct Generic {
  struct Params {
    std::int64_t n = 3;
  };
  template <class Space>
  struct Io {
    View<const int, Space> x;
    View<int, Space> y;
  };

  static void parameters(auto& params, auto& declare) {
    declare.size("n", params.n, "");
    called.insert("parameters");
  }
  static void complete(auto& /*params*/) { called.insert("complete"); }
  static std::int64_t items(const auto& params) { return note("items", params.n); }
  static std::int64_t split_unit(const auto& /*params*/) { return note("split_unit", 1); }
  static double flops(const auto& /*params*/) { return note("flops", 1.0); }
  static Traffic traffic(const auto& /*params*/) { return note("traffic", Traffic{}); }
  static void buffers(auto& io, const auto& params, auto&& declare) {
    declare("x", io.x, per_item(params.n));
    declare("y", io.y, per_item(params.n));
  }
  static void generate(const auto& /*io*/, const auto& /*params*/, auto& /*random*/) {
    called.insert("generate");
  }
  static int load(auto& /*file*/, auto& /*params*/) { return note("load", 7); }
  static void fill(const auto& /*file*/, const auto& /*io*/, const auto& /*params*/) {
    called.insert("fill");
  }
  static void reference(const auto& /*io*/, const auto& /*params*/) { called.insert("reference"); }
  static int expect(const auto& /*want*/, const auto& /*params*/) { return note("expect", 5); }
  static void check(const auto& /*got*/, const auto& want, const auto& /*params*/,
                    auto& /*checker*/) {
    if (want == 5) called.insert("check");
  }
  static formats::Table answer(const auto& /*io*/, const auto& /*params*/, const int* file) {
    if (*file == 7) called.insert("answer");
    return {};
  }

  template <class T>
  static T note(const char* hook, T result) {
    called.insert(hook);
    return result;
  }
};

int main() {
  Registry registry;
  add_workload<Generic>(registry, "generic");
  const auto problem = registry.workload("generic").make({}, "/dev/null");
  const RawViews views(2);
  Random random(1);
  Checker checker;
  problem->generate(views, random);
  problem->read_input(views, random);
  problem->reference(views);
  problem->check(views, views, problem->expect(views), checker);
  problem->answer(views);
  for (const std::string& hook : called) {
    std::printf("%s ", hook.c_str());
  }
}
