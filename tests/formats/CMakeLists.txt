warpgauge_tests(formats warpgauge::formats)

add_executable(read_speed read_speed.cpp)
warpgauge_compile_options(read_speed TEST)
target_link_libraries(read_speed PRIVATE warpgauge::formats warpgauge_private_headers)
