warpgauge_tests(harness warpgauge_test_support warpgauge::main benchmark::benchmark)
target_include_directories(harness_tests PRIVATE ${PROJECT_SOURCE_DIR}/kernels
  ${PROJECT_SOURCE_DIR}/tools/cli)
