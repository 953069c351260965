add_subdirectory(preview)
wayside_layer(cli USES wayside::compiler wayside::runtime wayside_render
  PRIVATE wayside_page Boost::headers CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(wayside_cli PRIVATE WAYSIDE_VERSION="${PROJECT_VERSION}")

add_executable(wayside main.cpp)
if(WAYSIDE_SANITIZE)
  target_compile_definitions(wayside PRIVATE WAYSIDE_SANITIZED)
endif()
add_executable(wayside::wayside ALIAS wayside)
target_link_libraries(wayside PRIVATE mimalloc wayside_cli wayside_options)
set_target_properties(wayside PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
