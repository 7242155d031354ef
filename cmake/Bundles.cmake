# nvcc parses a file's headers several times and cannot precompile them, which often costs more than
# the file's own code. So CUDA files that share their headers are compiled together, as one bundle.

# Takes the files that match the patterns out of the variable `list`, and adds a file that includes
# them. Each of them must have a namespace of its own, so that their private names cannot clash.
function(warpgauge_bundle list name)
  if(NOT WARPGAUGE_BUNDLE_CUDA)
    return()
  endif()
  file(GLOB members CONFIGURE_DEPENDS ${ARGN})
  set(includes "")
  foreach(member ${members})
    string(APPEND includes "#include \"${member}\"\n")
  endforeach()
  set(bundle ${CMAKE_CURRENT_BINARY_DIR}/bundles/${name}.cu)
  file(CONFIGURE OUTPUT ${bundle} CONTENT "@includes@" @ONLY)

  list(REMOVE_ITEM ${list} ${members})
  set(${list} ${${list}} ${bundle} PARENT_SCOPE)
endfunction()

# C++ files instantiate the same templates over and over, so a unity build compiles them in batches.
# The private names of one library's files must then differ.
function(warpgauge_unity_build target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 16)
  # A unity file includes the sources, so GCC takes their private types for a header's.
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)

  # CMake 3.31 and later would batch the CUDA files too.
  get_target_property(cuda_sources ${target} SOURCES)
  list(FILTER cuda_sources INCLUDE REGEX "\\.cu$")
  set_property(SOURCE ${cuda_sources} PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
