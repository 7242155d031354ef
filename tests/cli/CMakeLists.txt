# The tests here drive whole programs: warpgauge itself, and others with small workloads of their own.

warpgauge_add_program(test_program shapes.cpp faulty.cpp from_file.cpp spin.cu add_one.cu)
warpgauge_add_program(slow_kernels slow_kernels.cu)
add_executable(own_registry own_registry.cpp)
target_link_libraries(own_registry PRIVATE warpgauge::bench)
add_library(nvtx_recorder MODULE nvtx_recorder.cpp)
target_link_libraries(nvtx_recorder PRIVATE CUDA::toolkit)
add_library(old_driver MODULE old_driver.cpp)
# Not a test: the yardstick for `transfer` in docs/reference/timing.md.
add_executable(plain_memcpy plain_memcpy.cpp)
target_link_libraries(plain_memcpy PRIVATE warpgauge::kernels)

foreach(target test_program slow_kernels own_registry nvtx_recorder old_driver plain_memcpy)
  warpgauge_compile_options(${target} TEST)
  warpgauge_optimise_lightly(${target})
  set_target_properties(${target} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endforeach()

warpgauge_tests(cli warpgauge_test_support)
add_dependencies(cli_tests warpgauge test_program slow_kernels own_registry nvtx_recorder old_driver)
