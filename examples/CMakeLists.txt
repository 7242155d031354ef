# A project of its own, as yours would be:
#   cmake -S examples -B examples/build -DCMAKE_PREFIX_PATH=/where/warpgauge/is/installed
cmake_minimum_required(VERSION 3.22)
project(warpgauge_examples LANGUAGES CXX CUDA)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(WARPGAUGE_GIT_URL "" CACHE STRING "Fetch warpgauge from here, and do not look for it installed")
if(WARPGAUGE_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(warpgauge GIT_REPOSITORY ${WARPGAUGE_GIT_URL} GIT_TAG HEAD)
  FetchContent_MakeAvailable(warpgauge)
else()
  find_package(warpgauge REQUIRED)
endif()

warpgauge_add_program(examples compact_variant.cu axpy.cu transpose.cu first.cu softmax.cu gemm.cu
                      spmv.cu histogram.cu)
find_package(CUDAToolkit REQUIRED)
if(TARGET CUDA::cublas)
  target_link_libraries(examples PRIVATE CUDA::cublas)
endif()

add_executable(call_kernels call_kernels.cpp)
target_link_libraries(call_kernels PRIVATE warpgauge::kernels)
add_executable(compact_vectors compact_vectors.cpp)
target_link_libraries(compact_vectors PRIVATE warpgauge::kernels)

# A program with a main of its own links warpgauge::bench.
set(CMAKE_CUDA_STANDARD 20)
add_executable(launcher launcher.cu)
target_link_libraries(launcher PRIVATE warpgauge::bench)
add_executable(measure measure.cu)
target_link_libraries(measure PRIVATE warpgauge::bench)

add_library(axpy OBJECT axpy.cu)
target_link_libraries(axpy PUBLIC warpgauge::bench)
add_executable(with_google_benchmark with_google_benchmark.cpp)
target_link_libraries(with_google_benchmark PRIVATE axpy)

find_package(GTest)
if(GTest_FOUND)
  add_executable(with_gtest with_gtest.cpp)
  target_link_libraries(with_gtest PRIVATE axpy GTest::gtest_main)
endif()
