find_package(GTest 1.11 CONFIG REQUIRED)
include(GoogleTest)

warpgauge_precompiled_headers(warpgauge_test_headers <gmock/gmock.h> <gtest/gtest.h>)
warpgauge_optimise_lightly(warpgauge_test_headers)
target_link_libraries(warpgauge_test_headers PRIVATE GTest::gmock fmt::fmt)

# Makes the test program NAME_tests from this folder's *_test.cpp and *_test.cu files.
function(warpgauge_tests name)
  file(GLOB sources CONFIGURE_DEPENDS *_test.cpp *_test.cu)
  add_executable(${name}_tests ${sources})
  warpgauge_compile_options(${name}_tests TEST)
  warpgauge_optimise_lightly(${name}_tests)
  target_precompile_headers(${name}_tests REUSE_FROM warpgauge_test_headers)
  set_target_properties(${name}_tests PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_include_directories(${name}_tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name}_tests PRIVATE GTest::gtest_main GTest::gmock fmt::fmt
                        warpgauge_private_headers ${ARGN})
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
endfunction()

# Sets `result` to the first Python that runs with the ARGUMENTS and does not fail, or to nothing.
# It tries those BEFORE, then the python3 on the path, and then those AFTER.
function(warpgauge_find_python result)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "ARGUMENTS;BEFORE;AFTER")
  find_program(first_python python3 NO_CACHE)
  set(${result} "" PARENT_SCOPE)
  foreach(python ${arg_BEFORE} ${first_python} ${arg_AFTER})
    execute_process(COMMAND ${python} ${arg_ARGUMENTS} RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
    if(NOT failed)
      set(${result} ${python} PARENT_SCOPE)
      return()
    endif()
  endforeach()
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
