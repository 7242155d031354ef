string(TOUPPER "${CMAKE_BUILD_TYPE}" config)
list(JOIN CMAKE_CUDA_ARCHITECTURES " " architectures)
set(flags "nvcc ${CMAKE_CUDA_COMPILER_VERSION} ${CMAKE_CUDA_FLAGS_${config}} -lineinfo for \
${architectures}, ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION} ${CMAKE_CXX_FLAGS_${config}}")
set(build_facts ${CMAKE_CURRENT_BINARY_DIR}/build_facts.cpp)
add_custom_target(warpgauge_build_facts BYPRODUCTS ${build_facts} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DOUTPUT=${build_facts}
          -DVERSION=${PROJECT_VERSION} -DFLAGS=${flags} -P ${PROJECT_SOURCE_DIR}/cmake/BuildFacts.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.cu)
list(FILTER sources EXCLUDE REGEX "/bench/formats/")
warpgauge_bundle(sources pitfalls builtin/pitfalls/*.cu)
file(GLOB_RECURSE untimed CONFIGURE_DEPENDS
  cases/*.cpp planning/*.cpp registry/*.cpp runner/*.cpp worker/*.cpp)
warpgauge_library(bench ${sources} ${build_facts} UNTIMED ${untimed})
add_dependencies(warpgauge_bench warpgauge_build_facts)
target_link_libraries(warpgauge_bench
  PUBLIC warpgauge::kernels warpgauge::reference warpgauge::formats benchmark::benchmark
  INTERFACE warpgauge::reports  # not used here, but the programs that link this library expect it
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json Threads::Threads OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})

# The build's facts change with every commit, which would recompile a whole batch. The generators
# each have a Point of their own, which would split one.
set_source_files_properties(${build_facts} builtin/workloads/hex_meshes.cpp
  builtin/workloads/polygon_generator.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# The pitfalls give Thrust only raw pointers, so they can do without its CUDA backend's slow headers.
list(FILTER sources INCLUDE REGEX "/pitfalls(/[^/]*)?\\.cu$")
set_source_files_properties(${sources} PROPERTIES
  COMPILE_DEFINITIONS THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP)
