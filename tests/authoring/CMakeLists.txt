warpgauge_tests(authoring warpgauge_test_support)
cmake_path(REPLACE_FILENAME CMAKE_CUDA_COMPILER ptxas OUTPUT_VARIABLE ptxas)
target_compile_definitions(authoring_tests PRIVATE PTXAS="${ptxas}")
