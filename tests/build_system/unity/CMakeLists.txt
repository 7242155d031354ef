# Sources whose private names clash, built as the project's libraries are.
cmake_minimum_required(VERSION 3.22)
project(unity LANGUAGES CXX)
include(${BUNDLES})
add_executable(halves whole.cpp real.cpp main.cpp other.cpp)
warpgauge_unity_build(halves)
