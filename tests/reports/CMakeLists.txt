add_library(reports_fixtures STATIC fixtures.cpp)
warpgauge_compile_options(reports_fixtures TEST)
target_link_libraries(reports_fixtures PUBLIC warpgauge::reports)

warpgauge_tests(reports reports_fixtures)
target_compile_definitions(reports_tests PRIVATE
  PUBLISHED_RESULTS="${PROJECT_SOURCE_DIR}/reports/published/results.json")

add_executable(reports_sample_pages sample_pages.cpp)
warpgauge_compile_options(reports_sample_pages TEST)
target_link_libraries(reports_sample_pages PRIVATE reports_fixtures)
add_dependencies(reports_tests reports_sample_pages)

# Debian installs Selenium for its own Python, which need not be the first on the path.
warpgauge_find_python(page_python ARGUMENTS -c "import selenium" AFTER /usr/bin/python3)

if(page_python)
  add_test(NAME Page.WorksInChromium
           COMMAND ${page_python} ${CMAKE_CURRENT_SOURCE_DIR}/page_test.py
                   $<TARGET_FILE:reports_sample_pages>)
else()
  add_test(NAME Page.WorksInChromium
           COMMAND ${CMAKE_COMMAND} -E echo "Skipped: no Python with Selenium is installed")
endif()
set_tests_properties(Page.WorksInChromium PROPERTIES SKIP_REGULAR_EXPRESSION "^Skipped: " TIMEOUT 300)
