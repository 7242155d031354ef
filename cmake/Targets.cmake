# How every target of this project is compiled.

function(warpgauge_compile_options target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "TEST" "" "")
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF CUDA_STANDARD 20 UNITY_BUILD OFF)
  target_compile_features(${target} PUBLIC cxx_std_20)
  # Without contraction, the references round alike on every processor. Without interposition,
  # position-independent code is inlined as a program's code is.
  set(host -Wall -Wextra -fopenmp -ffp-contract=off -fno-semantic-interposition)
  list(JOIN host "," host_for_nvcc)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:${host};-Wpedantic>"
    $<$<COMPILE_LANGUAGE:CUDA>:-lineinfo --extended-lambda -Xcompiler=${host_for_nvcc}>)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # It sees overlapping and oversized copies in std::string's operator+ where there are none.
    target_compile_options(${target} PRIVATE
      $<$<COMPILE_LANGUAGE:CXX>:-Wno-restrict -Wno-stringop-overflow -Wno-array-bounds>)
  endif()
  if(WARPGAUGE_WARNINGS_AS_ERRORS AND NOT arg_TEST)
    set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ON)
  endif()
endfunction()

# For code whose speed does not matter: -O1 compiles in a little over half of -O3's time.
function(warpgauge_optimise_lightly target)
  target_compile_options(${target} PRIVATE $<$<AND:$<COMPILE_LANGUAGE:CXX>,$<CONFIG:Release>>:-O1>)
endfunction()

# Makes a target that only precompiles the given headers, with the standard ones that most files use.
# Whatever reuses it must have the same optimisation level, or GCC may crash.
function(warpgauge_precompiled_headers target)
  file(CONFIGURE OUTPUT ${target}.cpp CONTENT "")
  add_library(${target} OBJECT EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/${target}.cpp)
  warpgauge_compile_options(${target})
  target_precompile_headers(${target} PRIVATE
    <algorithm> <array> <cmath> <filesystem> <functional> <map> <memory> <optional> <set> <span>
    <sstream> <string> <variant> <vector> ${ARGN})
endfunction()

foreach(headers warpgauge_headers warpgauge_untimed_headers)
  warpgauge_precompiled_headers(${headers} <fmt/format.h>)
  target_link_libraries(${headers} PRIVATE fmt::fmt)
  set_target_properties(${headers} PROPERTIES POSITION_INDEPENDENT_CODE ON)
endforeach()
warpgauge_optimise_lightly(warpgauge_untimed_headers)

# Compiles a part of a library, so that it can go into a shared library too.
function(warpgauge_library_options target headers)
  warpgauge_compile_options(${target})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_precompile_headers(${target} REUSE_FROM ${headers})
  # The precompiled headers need fmt's definitions. An installed library asks for fmt only if its
  # own folder links it.
  target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:fmt::fmt>)
  if(WARPGAUGE_UNITY_BUILD)
    warpgauge_unity_build(${target})
  endif()
endfunction()

# warpgauge_library(NAME sources... [UNTIMED sources...]) makes warpgauge::NAME, with this folder's
# include/ as its public headers, less warpgauge/internal/. UNTIMED sources are optimised lightly.
# They must hold nothing that runs inside a measurement or over a workload's data.
function(warpgauge_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" UNTIMED)
  set(library warpgauge_${name})
  set(timed ${arg_UNPARSED_ARGUMENTS})
  list(REMOVE_ITEM timed ${arg_UNTIMED})

  add_library(${library} STATIC ${timed})
  add_library(warpgauge::${name} ALIAS ${library})
  set_target_properties(${library} PROPERTIES EXPORT_NAME ${name})
  warpgauge_library_options(${library} warpgauge_headers)
  target_include_directories(${library} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/include)
    target_include_directories(${library} PUBLIC
      $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
      $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    install(DIRECTORY include/ TYPE INCLUDE PATTERN internal EXCLUDE)
  endif()

  if(arg_UNTIMED)
    # They need a target of their own, because a target has only one precompiled header.
    add_library(${library}_untimed OBJECT ${arg_UNTIMED})
    warpgauge_library_options(${library}_untimed warpgauge_untimed_headers)
    warpgauge_optimise_lightly(${library}_untimed)
    target_include_directories(${library}_untimed PRIVATE
      $<TARGET_PROPERTY:${library},INCLUDE_DIRECTORIES>)
    target_link_libraries(${library}_untimed PRIVATE
      $<TARGET_GENEX_EVAL:${library},$<TARGET_PROPERTY:${library},LINK_LIBRARIES>>)
    target_sources(${library} PRIVATE $<TARGET_OBJECTS:${library}_untimed>)
  endif()
endfunction()
