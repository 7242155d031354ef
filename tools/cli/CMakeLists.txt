# warpgauge::main is the whole program. Link it with your own workloads and variants.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
warpgauge_library(main UNTIMED ${sources})
# It stays an object of its own, so that a program can bring another main.
set_source_files_properties(main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(warpgauge_main
  PUBLIC warpgauge::bench
  PRIVATE $<BUILD_INTERFACE:warpgauge_private_headers> Boost::program_options fmt::fmt nlohmann_json::nlohmann_json)

# The program is that library and nothing else, but CMake wants a source file for it.
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_executable(warpgauge ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
target_link_libraries(warpgauge PRIVATE warpgauge::main)
set_target_properties(warpgauge PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} INSTALL_RPATH_USE_LINK_PATH ON)
