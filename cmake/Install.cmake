# The installed program, libraries and CMake package, and the archive that CPack makes of them.

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/warpgauge)

install(TARGETS warpgauge)
install(TARGETS warpgauge_core warpgauge_runtime warpgauge_kernels EXPORT KernelTargets)
install(TARGETS warpgauge_reference warpgauge_reports warpgauge_formats warpgauge_engine
                warpgauge_bench warpgauge_main EXPORT HarnessTargets)
install(EXPORT KernelTargets NAMESPACE warpgauge:: DESTINATION ${package_folder})
install(EXPORT HarnessTargets NAMESPACE warpgauge:: DESTINATION ${package_folder})
write_basic_package_version_file(warpgaugeConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/warpgaugeConfig.cmake cmake/AddProgram.cmake cmake/Architectures.cmake
              cmake/Cuda20.cmake cmake/ProgramOptions.cmake
              ${PROJECT_BINARY_DIR}/warpgaugeConfigVersion.cmake
        DESTINATION ${package_folder})
install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DOCDIR} PATTERN build EXCLUDE)

# What `warpgauge try` gives nvcc, one argument to a line. @BIN@ stands for the program's folder, so
# that an installation can be moved.
function(warpgauge_try_arguments file)
  set(arguments ${ARGN} -lwarpgauge_main -lwarpgauge_bench -lwarpgauge_engine -lwarpgauge_formats
                -lwarpgauge_reports -lwarpgauge_reference -lwarpgauge_kernels -lwarpgauge_runtime
                -lwarpgauge_core)
  foreach(library Boost::program_options benchmark::benchmark fmt::fmt)
    # By its versioned name, or the linker could take another release that the machine has too.
    get_target_property(type ${library} TYPE)
    set(name $<TARGET_FILE_NAME:${library}>)
    if(type STREQUAL SHARED_LIBRARY)
      set(soname $<TARGET_SONAME_FILE_NAME:${library}>)  # which some packages leave empty
      set(name $<IF:$<BOOL:${soname}>,${soname},${name}>)
    endif()
    list(APPEND arguments -L$<TARGET_FILE_DIR:${library}> -l:${name}
                          -Xlinker=-rpath,$<TARGET_FILE_DIR:${library}>)
  endforeach()
  list(JOIN arguments "\n" text)
  file(GENERATE OUTPUT ${file} CONTENT "${text}\n")
endfunction()

set(in_build_tree)
foreach(name core kernels reference reports formats bench main)
  list(APPEND in_build_tree -L$<TARGET_FILE_DIR:warpgauge_${name}>)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${name}/include)
    list(APPEND in_build_tree -I${PROJECT_SOURCE_DIR}/${name}/include)
  endif()
endforeach()
warpgauge_try_arguments(${PROJECT_BINARY_DIR}/try-arguments.txt ${in_build_tree})

file(RELATIVE_PATH to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH to_include ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
warpgauge_try_arguments(${PROJECT_BINARY_DIR}/installed/try-arguments.txt
                        "-I@BIN@/${to_include}" "-L@BIN@/${to_lib}")
install(FILES ${PROJECT_BINARY_DIR}/installed/try-arguments.txt
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/warpgauge)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  include(CPack)
endif()
