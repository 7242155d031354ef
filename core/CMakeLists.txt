file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
file(GLOB untimed CONFIGURE_DEPENDS results/*.cpp nearest.cpp text.cpp)
warpgauge_library(core ${sources} UNTIMED ${untimed})
# Only the untimed files need fmt and JSON. A program that links just the kernels never pulls their
# objects from the archive, so the installed library does not ask for them.
target_link_libraries(warpgauge_core PRIVATE OpenMP::OpenMP_CXX
  $<BUILD_INTERFACE:fmt::fmt> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
