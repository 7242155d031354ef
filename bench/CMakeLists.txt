string(TOUPPER "${CMAKE_BUILD_TYPE}" config)
list(JOIN CMAKE_CUDA_ARCHITECTURES " " architectures)
set(flags "nvcc ${CMAKE_CUDA_COMPILER_VERSION} ${CMAKE_CUDA_FLAGS_${config}} -lineinfo for \
${architectures}, ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION} ${CMAKE_CXX_FLAGS_${config}}")
set(build_facts ${CMAKE_CURRENT_BINARY_DIR}/build_facts.cpp)
add_custom_target(warpgauge_build_facts BYPRODUCTS ${build_facts} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DOUTPUT=${build_facts}
          -DVERSION=${PROJECT_VERSION} -DFLAGS=${flags} -P ${PROJECT_SOURCE_DIR}/cmake/BuildFacts.cmake)

# The engine checks and times one case. It is all that the Python package needs.
file(GLOB_RECURSE engine CONFIGURE_DEPENDS
  gpu/*.cpp gpu/*.cu problem/*.cpp problem/*.cu trial/*.cpp fronts/array*.cpp fronts/measure.cpp)
warpgauge_library(engine ${engine} ${build_facts})
add_dependencies(warpgauge_engine warpgauge_build_facts)
target_link_libraries(warpgauge_engine
  PUBLIC warpgauge::runtime warpgauge::reference
  PRIVATE fmt::fmt Threads::Threads OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})
# CUPTI is loaded at run time. Without its header, rows have no list of kernels.
find_path(WARPGAUGE_CUPTI_INCLUDE cupti.h
  HINTS ${CUDAToolkit_INCLUDE_DIRS} ${CUDAToolkit_BIN_DIR}/../extras/CUPTI/include)
if(WARPGAUGE_CUPTI_INCLUDE)
  target_include_directories(warpgauge_engine SYSTEM PRIVATE ${WARPGAUGE_CUPTI_INCLUDE})
endif()
# The build's facts change with every commit, which would recompile a whole batch.
set_source_files_properties(${build_facts} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.cu)
list(FILTER sources EXCLUDE REGEX "/bench/formats/")
list(REMOVE_ITEM sources ${engine})
warpgauge_bundle(sources pitfalls builtin/pitfalls/*.cu)
file(GLOB untimed CONFIGURE_DEPENDS compiler/*.cpp plan/*.cpp isolation/*.cpp run/*.cpp)
warpgauge_library(bench ${sources} UNTIMED ${untimed})
target_link_libraries(warpgauge_bench
  PUBLIC warpgauge::engine warpgauge::kernels warpgauge::formats warpgauge::reports
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json Threads::Threads OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})

file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
target_compile_definitions(warpgauge_bench_untimed PRIVATE
  WARPGAUGE_INSTALLED_TRY_ARGUMENTS="${bin_to_lib}/warpgauge/try-arguments.txt")

# For the tools and the tests, which also use the headers that are not installed.
add_library(warpgauge_private_headers INTERFACE)
target_include_directories(warpgauge_private_headers INTERFACE .)

# The pitfalls give Thrust only raw pointers, so they can do without its CUDA backend's slow headers.
list(FILTER sources INCLUDE REGEX "/pitfalls(/[^/]*)?\\.cu$")
set_source_files_properties(${sources} PROPERTIES
  COMPILE_DEFINITIONS THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP)
