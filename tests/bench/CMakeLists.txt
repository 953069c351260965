# scripts/bench looks for it beside the program.
add_executable(wayside_bench_library library.cpp)
target_link_libraries(wayside_bench_library
  PRIVATE wayside::compiler wayside::runtime wayside_options)
set_target_properties(wayside_bench_library
  PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
