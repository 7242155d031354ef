# The package's native module.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module NumPy
             ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_folder OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED PATHS ${nanobind_folder} NO_DEFAULT_PATH)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
nanobind_add_module(_native STABLE_ABI NB_SUPPRESS_WARNINGS ${sources})
warpgauge_compile_options(_native)
target_link_libraries(_native PRIVATE warpgauge::engine warpgauge::reports warpgauge_private_headers
                      Python::NumPy ${CMAKE_DL_LIBS})
# The frameworks load a CUDA runtime of their own, so this one's symbols stay inside.
target_link_options(_native PRIVATE LINKER:--exclude-libs,ALL)
if(WARPGAUGE_WHEEL)
  install(TARGETS _native DESTINATION warpgauge COMPONENT python)
endif()
