# The build that pip runs: the module, and only as much of the library as it needs. The wheel then
# asks for no shared library but those of g++, and loads the NVIDIA driver if there is one.

find_package(fmt 8.1 QUIET)
find_package(nlohmann_json 3.10 QUIET)
if(NOT fmt_FOUND OR NOT nlohmann_json_FOUND)
  message(FATAL_ERROR
    "The Python package needs the headers of fmt 8.1 and nlohmann/json 3.10, or later. Get them with "
    "`apt-get install libfmt-dev nlohmann-json3-dev` or `conda install -c conda-forge fmt nlohmann_json`.")
endif()
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Threads REQUIRED)
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})

# Debian has no static fmt. With this the module holds its own, and the linker drops the shared one.
target_compile_definitions(fmt::fmt INTERFACE FMT_HEADER_ONLY=1)
add_link_options(LINKER:--as-needed)
add_library(benchmark::benchmark INTERFACE IMPORTED)
add_library(warpgauge::formats INTERFACE IMPORTED)

# The files that are left out may be needed by functions that the module never calls. With a section
# for each function, the linker drops those.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-ffunction-sections;-fdata-sections>")
add_link_options(LINKER:--gc-sections)

set(WARPGAUGE_UNITY_BUILD ON)
include(cmake/Bundles.cmake)
include(cmake/Targets.cmake)

file(STRINGS tools/python/library.txt patterns REGEX "^[^#]")
file(GLOB needed ${patterns})
list(FILTER needed EXCLUDE REGEX "/cpu_caches.cpp$")
foreach(folder core kernels reference reports bench)
  add_subdirectory(${folder})
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target ${targets})
    get_property(unneeded TARGET ${target} PROPERTY SOURCES)
    list(REMOVE_ITEM unneeded ${needed})
    list(FILTER unneeded EXCLUDE REGEX "build_facts|TARGET_OBJECTS")
    set_source_files_properties(${unneeded} DIRECTORY ${folder} PROPERTIES HEADER_FILE_ONLY ON)
  endforeach()
endforeach()

add_subdirectory(tools/python)
target_sources(_native PRIVATE tools/python/no_cpu_caches.cpp)
install(TARGETS _native DESTINATION warpgauge COMPONENT python)
