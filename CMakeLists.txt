cmake_minimum_required(VERSION 3.22)
project(warpgauge VERSION 0.2.0 LANGUAGES CXX
        DESCRIPTION "A benchmarking and correctness harness for CUDA kernels")

option(WARPGAUGE_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(WARPGAUGE_WARNINGS_AS_ERRORS "Treat compiler warnings in the source as errors"
       $ENV{WARPGAUGE_WARNINGS_AS_ERRORS})
option(WARPGAUGE_PORTABLE "Build native code for every major GPU architecture" OFF)
option(WARPGAUGE_BUNDLE_CUDA "Compile CUDA files that share their headers together" ON)
option(WARPGAUGE_UNITY_BUILD "Compile the libraries' C++ files several at a time" OFF)
option(WARPGAUGE_WHEEL "Build the Python package, in place of the program" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/Cuda.cmake)

find_package(fmt 8.1 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Threads REQUIRED)
if(WARPGAUGE_WHEEL)
  # A wheel must not need a shared fmt, and Debian has no static one.
  target_compile_definitions(fmt::fmt INTERFACE FMT_HEADER_ONLY=1)
  add_link_options(LINKER:--as-needed)
endif()

include(cmake/Bundles.cmake)
include(cmake/Targets.cmake)
foreach(folder core kernels reference reports bench/formats bench)
  add_subdirectory(${folder})
endforeach()

if(WARPGAUGE_WHEEL)
  add_subdirectory(tools/python)
  return()
endif()

include(cmake/ProgramOptions.cmake)
find_package(benchmark REQUIRED)  # 1.6.1 or later, but some packages call every version 0.0.0
target_link_libraries(warpgauge_bench PUBLIC benchmark::benchmark)
add_subdirectory(tools/cli)
include(cmake/AddProgram.cmake)
include(cmake/Install.cmake)

if(WARPGAUGE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
