cmake_minimum_required(VERSION 3.22)
project(warpgauge VERSION 0.2.0 LANGUAGES CXX
        DESCRIPTION "A benchmarking and correctness harness for CUDA kernels")

option(WARPGAUGE_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(WARPGAUGE_WARNINGS_AS_ERRORS "Treat compiler warnings in the source as errors"
       $ENV{WARPGAUGE_WARNINGS_AS_ERRORS})
option(WARPGAUGE_PORTABLE "Build native code for every major GPU architecture" OFF)
option(WARPGAUGE_BUNDLE_CUDA "Compile CUDA files that share their headers together" ON)
option(WARPGAUGE_UNITY_BUILD "Compile the libraries' C++ files several at a time" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/Cuda.cmake)

if(SKBUILD_PROJECT_NAME STREQUAL "warpgauge")  # pip is building the Python package
  include(tools/python/Wheel.cmake)
  return()
endif()

include(cmake/ProgramOptions.cmake)
find_package(benchmark REQUIRED)  # 1.6.1 or later, but some packages call every version 0.0.0
find_package(fmt 8.1 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Threads REQUIRED)

include(cmake/Bundles.cmake)
include(cmake/Targets.cmake)
foreach(folder core kernels reference reports bench/formats bench tools/cli)
  add_subdirectory(${folder})
endforeach()
include(cmake/AddProgram.cmake)
include(cmake/Install.cmake)

if(WARPGAUGE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
