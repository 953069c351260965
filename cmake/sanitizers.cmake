# WAYSIDE_SANITIZE is `address` or `thread`, and needs clang. See scripts/compile-sanitized.
if(WAYSIDE_SANITIZE STREQUAL address)
  # With libFuzzer's coverage, so that the tests and the fuzzer share one build.
  set(sanitizing -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all)
else()
  set(sanitizing -fsanitize=thread)
  foreach(header IN ITEMS collaborative_call_once enumerable_thread_specific global_control
      parallel_for parallel_for_each parallel_invoke parallel_sort task_arena task_group)
    file(CONFIGURE OUTPUT plain_threads/tbb/${header}.h CONTENT "#include <plain_threads.hpp>\n")
  endforeach()
  include_directories(SYSTEM ${PROJECT_BINARY_DIR}/plain_threads ${PROJECT_SOURCE_DIR}/tests/races)
endif()
string(JOIN " " CMAKE_CXX_FLAGS -O1 -gline-tables-only ${sanitizing})
