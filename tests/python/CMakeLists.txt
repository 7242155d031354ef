# The Python package, linked from the libraries that this build already has, and its tests.

# tools/test.sh makes python-env if python3 lacks a package.
warpgauge_find_python(test_python ARGUMENTS ${CMAKE_CURRENT_SOURCE_DIR}/has_packages.py
                      BEFORE ${PROJECT_BINARY_DIR}/python-env/bin/python)

if(test_python)
  set(Python_EXECUTABLE ${test_python})
  find_package(Python 3.10 COMPONENTS Interpreter Development.Module)
endif()
if(NOT test_python OR NOT Python_FOUND)
  add_test(NAME Python.Package COMMAND ${CMAKE_COMMAND} -E echo
           "Skipped: no Python has its headers and all that tests/python/has_packages.py imports")
  set_tests_properties(Python.Package PROPERTIES SKIP_REGULAR_EXPRESSION "^Skipped: ")
  return()
endif()

# The linter reads the list of compile commands, so nanobind's own sources stay out of it.
set(exports_commands ${CMAKE_EXPORT_COMPILE_COMMANDS})
set(CMAKE_EXPORT_COMPILE_COMMANDS OFF)
add_subdirectory(${PROJECT_SOURCE_DIR}/tools/python module)
set_target_properties(_native PROPERTIES EXPORT_COMPILE_COMMANDS "${exports_commands}")

set(site ${PROJECT_BINARY_DIR}/python)
set_target_properties(_native PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${site}/warpgauge)
file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tools/python/warpgauge/*.py*)
file(MAKE_DIRECTORY ${site}/warpgauge)
foreach(file ${files})
  cmake_path(GET file FILENAME name)
  file(CREATE_LINK ${file} ${site}/warpgauge/${name} SYMBOLIC)
endforeach()

# Each file is one test here. pytest's status is 5 if the whole file was skipped.
file(GLOB suites CONFIGURE_DEPENDS *_test.py)
foreach(suite ${suites})
  cmake_path(GET suite STEM name)
  add_test(NAME Python.${name} COMMAND ${test_python} -B -m pytest -q -rs -p no:cacheprovider ${suite})
  set_tests_properties(Python.${name} PROPERTIES SKIP_RETURN_CODE 5 TIMEOUT 600 ENVIRONMENT
    "PYTHONPATH=${site};WARPGAUGE_PROGRAM=$<TARGET_FILE:warpgauge>;\
WARPGAUGE_TEST_PROGRAM=$<TARGET_FILE:test_program>")
endforeach()
