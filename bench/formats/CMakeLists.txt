file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
warpgauge_library(formats ${sources})
target_include_directories(warpgauge_formats PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/bench/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE ${PROJECT_SOURCE_DIR}/bench)
target_link_libraries(warpgauge_formats PUBLIC warpgauge::core PRIVATE fmt::fmt)
