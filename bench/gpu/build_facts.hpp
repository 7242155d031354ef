#pragma once

namespace warpgauge::bench {

/// How this copy was built.
struct BuildFacts {
  const char* version;
  const char* commit;
  const char* compiler_flags;
};

const BuildFacts& build_facts();

}  // namespace warpgauge::bench
