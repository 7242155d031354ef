set(check ${CMAKE_CURRENT_SOURCE_DIR}/check.sh)
set(work ${CMAKE_CURRENT_BINARY_DIR})

add_test(NAME Package.InstallsAndMoves COMMAND ${check} install ${work} ${PROJECT_BINARY_DIR})
set_tests_properties(Package.InstallsAndMoves PROPERTIES FIXTURES_SETUP installed)

add_test(NAME Package.BuildsTheExamplesAndRunsThemOnTheCpu COMMAND ${check} examples ${work})
add_test(NAME Package.TheFirstReleasesExamplesRunOnTheCpu
         COMMAND ${check} released_examples ${work} ${PROJECT_SOURCE_DIR}/tests/released/examples)
add_test(NAME Package.TheFirstReleasesExamplesRunOnAGpu
         COMMAND ${check} released_examples_on_gpu ${work})
add_test(NAME Package.NewFilesCompile COMMAND ${check} new_files ${work})
add_test(NAME Package.TryCompilesVerifiesAndRuns COMMAND ${check} try_on_cpu ${work})
add_test(NAME Package.ExamplesPassOnAGpuAndFailWithABug COMMAND ${check} examples_on_gpu ${work})
set_tests_properties(Package.BuildsTheExamplesAndRunsThemOnTheCpu PROPERTIES FIXTURES_SETUP examples)
set_tests_properties(
  Package.BuildsTheExamplesAndRunsThemOnTheCpu Package.NewFilesCompile
  Package.TryCompilesVerifiesAndRuns
  Package.TheFirstReleasesExamplesRunOnTheCpu
  PROPERTIES FIXTURES_REQUIRED installed)
set_tests_properties(Package.ExamplesPassOnAGpuAndFailWithABug PROPERTIES
  FIXTURES_REQUIRED "installed;examples" SKIP_RETURN_CODE 77)
set_tests_properties(Package.TheFirstReleasesExamplesRunOnTheCpu PROPERTIES FIXTURES_SETUP released)
set_tests_properties(Package.TheFirstReleasesExamplesRunOnAGpu PROPERTIES
  FIXTURES_REQUIRED "installed;released" SKIP_RETURN_CODE 77)

add_test(NAME Package.LinksIntoASharedLibrary
         COMMAND ${check} shared_library ${work} ${CMAKE_CURRENT_SOURCE_DIR}/shared_library)
set_tests_properties(Package.LinksIntoASharedLibrary PROPERTIES FIXTURES_REQUIRED installed)
