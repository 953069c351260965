find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(wayside_test_support STATIC ${support})
target_include_directories(wayside_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/support)
target_compile_definitions(wayside_test_support PUBLIC WAYSIDE_ROOT="${PROJECT_SOURCE_DIR}")
set_property(SOURCE support/sandbox.cpp
  PROPERTY COMPILE_DEFINITIONS WAYSIDE_PROGRAM_FOLDER="${PROJECT_BINARY_DIR}")
add_dependencies(wayside_test_support wayside)
target_link_libraries(wayside_test_support
  PUBLIC wayside_cli wayside_options fmt::fmt nlohmann_json::nlohmann_json GTest::gmock
  PRIVATE TinyGLTF::TinyGLTF)

# Always compiled, so that it keeps up with the code; only clang can link it.
add_library(wayside_fuzzed OBJECT fuzz/fuzzer.cpp)
target_link_libraries(wayside_fuzzed PUBLIC wayside_cli wayside_options)
if(WAYSIDE_SANITIZE STREQUAL address)
  add_executable(wayside_fuzzer)
  target_link_libraries(wayside_fuzzer PRIVATE wayside_fuzzed -fsanitize=fuzzer)
endif()

add_subdirectory(bench)

file(GLOB_RECURSE tests CONFIGURE_DEPENDS *_test.cpp)
add_executable(wayside_tests ${tests})
target_link_libraries(wayside_tests PRIVATE wayside_test_support GTest::gtest_main)
# The tests' own code need not be fast, and compiles in half the time like this.
target_compile_options(wayside_tests PRIVATE -O1)
gtest_discover_tests(wayside_tests DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 600)
set_property(SOURCE runtime/typed_rules_test.cpp PROPERTY COMPILE_DEFINITIONS
  WAYSIDE_CMAKE="${CMAKE_COMMAND}" WAYSIDE_COMPILER="${CMAKE_CXX_COMPILER}")
