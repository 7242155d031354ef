# The package's native module, for the Python that has been found.
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_folder OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED PATHS ${nanobind_folder} NO_DEFAULT_PATH)

nanobind_add_module(_native STABLE_ABI NB_SUPPRESS_WARNINGS module.cpp results.cpp)
warpgauge_compile_options(_native)
target_include_directories(_native PRIVATE ${PROJECT_SOURCE_DIR}/bench)
target_link_libraries(_native PRIVATE warpgauge::bench warpgauge::reports)
# The frameworks load a CUDA runtime of their own, so this one's symbols stay inside.
target_link_options(_native PRIVATE LINKER:--exclude-libs,ALL)
