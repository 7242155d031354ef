# What the engine needs too: CUDA's plumbing, and the pipeline that moves host memory.
file(GLOB runtime CONFIGURE_DEPENDS runtime/* pipeline/*.cpp)
list(FILTER runtime EXCLUDE REGEX "/host(_runner)?\\.cpp$")
warpgauge_library(runtime ${runtime})
target_link_libraries(warpgauge_runtime
  PUBLIC warpgauge::core CUDA::cudart_static
  PRIVATE OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})

file(GLOB sources CONFIGURE_DEPENDS */*.cpp */*.cu)
list(REMOVE_ITEM sources ${runtime})
# Each folder has its own namespace, so a bundle may take one file from each.
warpgauge_bundle(sources thrust */thrust.cu)
warpgauge_bundle(sources cub */cub.cu)
warpgauge_bundle(sources naive */naive.cu clusters/counters.cu)
warpgauge_bundle(sources tuned */tuned.cu)
warpgauge_bundle(sources others cluster_sum/grouped.cu clusters/partition.cu)

# The compiler vectorises the CPU forms' loops only at -O3, and only if a square root need not set
# errno and a division may be done for lanes that do not use it. None of this changes a result.
file(GLOB cpu_forms CONFIGURE_DEPENDS */cpu.cpp)
set_source_files_properties(${cpu_forms} PROPERTIES SKIP_PRECOMPILE_HEADERS ON
  COMPILE_OPTIONS "$<$<NOT:$<CONFIG:Debug>>:-O3>;-fno-math-errno;-fno-trapping-math")

warpgauge_library(kernels ${sources})
target_link_libraries(warpgauge_kernels PUBLIC warpgauge::runtime PRIVATE OpenMP::OpenMP_CXX)
