# What version 0.1.0 promised: its results open whole, and its examples run unchanged (see
# tests/package).
warpgauge_tests(released warpgauge::reports)
target_compile_definitions(released_tests PRIVATE
  STORED_RESULTS="${CMAKE_CURRENT_SOURCE_DIR}/format-1.json"
  FIRST_RUN="${CMAKE_CURRENT_SOURCE_DIR}/first-run.json")
