# A user's shared library, such as a Python module, with warpgauge's static libraries inside it.
cmake_minimum_required(VERSION 3.22)
project(shared_library LANGUAGES CXX)
find_package(warpgauge REQUIRED)

add_library(module SHARED module.cpp)
# Whole archives, so that every object must be position-independent and not only those in use.
set(whole "")
foreach(name core kernels reference formats reports bench)
  list(APPEND whole $<TARGET_FILE:warpgauge::${name}>)
endforeach()
target_link_libraries(module PRIVATE
  -Wl,--no-undefined,--whole-archive ${whole} -Wl,--no-whole-archive warpgauge::bench)

add_executable(caller caller.cpp)
target_link_libraries(caller PRIVATE module)
# A linker with its own sysroot, such as conda's, looks for the module's libraries inside that sysroot
# and misses them. The module's own link has already resolved every symbol.
target_link_options(caller PRIVATE LINKER:--allow-shlib-undefined)
