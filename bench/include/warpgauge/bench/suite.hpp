#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

// The cases that a workload offers. Parameters are written as on the command line, such as
// "n=2^20 keep=0.5"; those left out keep their defaults.

namespace warpgauge {

/// A large case for the `headline` preset.
struct Headline {
  std::string params;
  /// Every variant runs on `device`. Those not `for_comparison` run on these paths too.
  std::vector<std::string> host_paths{};
};

/// Sizes from `from` to `to`, at most a factor of 8 apart.
struct Sweep {
  std::string params;
  std::int64_t from = 1;
  std::int64_t to = 1;
};

/// What `run --preset` runs. The default is one case with the default parameters.
struct Presets {
  std::vector<std::string> quick{""};
  std::vector<Headline> headline{{""}};
  std::vector<Sweep> full{};  // if empty, up to the default size
};

/// What `verify` runs. With several size parameters, each is swept in turn, to `largest` / 32.
struct Verification {
  /// Settings of the other parameters. Each runs at the sizes 0 to 3 and around each of `tiles`.
  /// They then take turns at sizes that grow by 5% a step, up to `largest`.
  std::vector<std::string> shapes{""};
  std::vector<std::int64_t> tiles{32, 256, 1024};
  std::int64_t largest = 1 << 18;
  /// Hard cases, each with its own size.
  std::vector<std::string> cases{};

  /// The stresses keep real numbers within these limits. With any limit, there is no NaN.
  struct Domain {
    double low = std::numeric_limits<double>::lowest();
    double high = std::numeric_limits<double>::max();
  };
  Domain domain{};

  /// A kind of stress whose inputs would break the workload's contract. It is listed as skipped.
  struct Exemption {
    std::string stress;  // such as "ties"
    std::string reason;  // such as "the keys must be distinct"
  };
  std::vector<Exemption> exemptions{};
};

}  // namespace warpgauge
