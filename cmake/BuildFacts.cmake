# Run on each build, so that results name the commit that was built and not the one configured.
set(commit unknown)
if(EXISTS ${SOURCE}/.git)
  execute_process(COMMAND git -C ${SOURCE} describe --always --dirty --abbrev=12 --exclude=*
                  OUTPUT_VARIABLE described RESULT_VARIABLE failed
                  OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  if(NOT failed)
    set(commit ${described})
  endif()
endif()

file(CONFIGURE OUTPUT ${OUTPUT} @ONLY CONTENT [[
#include "gpu/build_facts.hpp"

const warpgauge::bench::BuildFacts& warpgauge::bench::build_facts() {
  static constexpr BuildFacts facts{"@VERSION@", "@commit@", R"flags(@FLAGS@)flags"};
  return facts;
}
]])
