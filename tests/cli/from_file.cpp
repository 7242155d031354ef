// A workload that tells how often its input file was read.

#include <cstdlib>
#include <fstream>

#include "warpgauge/bench/registry.hpp"
#include "warpgauge/bench/workload.hpp"

namespace warpgauge {
namespace {

struct FromFile {
  struct Params {
    std::int64_t n = 1;
    int x = 0;
  };
  template <class Space>
  struct Io {
    View<const int, Space> in;
    View<int, Space> out;
  };
  static void parameters(Params& params, Parameters& declare) {
    declare.integer("x", params.x, "");
  }
  static void buffers(auto& io, const Params& /*params*/, auto&& declare) {
    declare("in", io.in, whole(1));
    declare("out", io.out, whole(1));
  }
  static void generate(const Io<Host>& io, const Params& /*params*/, Random& random) {
    random.uniform(io.in, 0, 99);
  }
  static int load(InputFile& file, Params& /*params*/) {
    std::ofstream(file.path.string() + ".reads", std::ios::app) << "read\n";
    int value = 0;
    std::ifstream(file.path) >> value;
    return value;
  }
  static void fill(const int& value, const Io<Host>& io, const Params& /*params*/) {
    writable(io.in)[0] = value;
  }
  static void reference(const Io<Host>& io, const Params& /*params*/) { io.out[0] = io.in[0]; }
};

/// Changes the file that REWRITE names, as a user might during a long run.
void rewrites(FromFile::Io<Host> io, const FromFile::Params& params, Context<Host>& /*context*/) {
  FromFile::reference(io, params);
  if (const char* file = std::getenv("REWRITE")) std::ofstream(file) << 8;
}

void adds_one(FromFile::Io<Host> io, const FromFile::Params& /*params*/,
              Context<Host>& /*context*/) {
  io.out[0] = io.in[0] + 1;
}

const Workload<FromFile> workload{"from-file"};
const Variant<FromFile> variant{"rewrites", rewrites};
const Variant<FromFile> wrong_variant{"adds-one", adds_one};

}  // namespace
}  // namespace warpgauge
