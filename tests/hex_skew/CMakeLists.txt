warpgauge_tests(hex_skew warpgauge_test_support)
target_include_directories(hex_skew_tests PRIVATE
  ${PROJECT_SOURCE_DIR}/bench ${PROJECT_SOURCE_DIR}/kernels)
