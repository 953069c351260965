wayside_layer(compiler/syntax USES wayside_schema PRIVATE $<BUILD_INTERFACE:taocpp::pegtl>)
wayside_layer(compiler/lower USES wayside_syntax wayside_build)
add_library(wayside::compiler ALIAS wayside_lower)
set_target_properties(wayside_lower PROPERTIES EXPORT_NAME compiler)

file(GLOB_RECURSE shipped CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/stdlib/*.way ${PROJECT_SOURCE_DIR}/rules/*.way)
set(embed ${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
add_custom_command(OUTPUT shipped.cpp
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DOUTPUT=shipped.cpp -P ${embed}
  DEPENDS ${shipped} ${embed}
  VERBATIM)
target_sources(wayside_lower PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/shipped.cpp)

add_subdirectory(commands/preview)
wayside_layer(compiler/commands USES wayside::compiler
  PRIVATE wayside_page Boost::headers CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(wayside_commands PRIVATE WAYSIDE_VERSION="${PROJECT_VERSION}")

add_executable(wayside commands/main.cpp)
if(WAYSIDE_SANITIZE)
  target_compile_definitions(wayside PRIVATE WAYSIDE_SANITIZED)
endif()
add_executable(wayside::wayside ALIAS wayside)
target_link_libraries(wayside PRIVATE mimalloc wayside_commands wayside_options)
set_target_properties(wayside PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
