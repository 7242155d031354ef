#pragma once

#include "options.hpp"
#include "warpgauge/bench/registry.hpp"

namespace warpgauge::tools {

namespace exit_status {
inline constexpr int ok = 0;
inline constexpr int wrong = 1;  // a wrong result, a crash or a regression
inline constexpr int usage = 2;
inline constexpr int machine = 3;
}  // namespace exit_status

struct Invocation {
  const Registry& registry;
  Arguments command_line;  // all of it, with the program as the user typed it
  Arguments arguments;     // everything after the command's name
};

/// The whole program. It turns errors into messages and exit statuses.
int run_command_line(int argc, char** argv);

// Each returns its exit status, and lives in the file of its name.
int list_command(const Invocation& call);
int run_command(const Invocation& call);
int verify_command(const Invocation& call);
int audit_command(const Invocation& call);
int compute_command(const Invocation& call);
int report_command(const Invocation& call);
int compare_command(const Invocation& call);
int profile_command(const Invocation& call);
int merge_command(const Invocation& call);
int pitfalls_command(const Invocation& call);
int try_command(const Invocation& call);
int new_command(const Invocation& call);

}  // namespace warpgauge::tools
