wayside_layer(compiler/syntax USES wayside_schema PRIVATE $<BUILD_INTERFACE:taocpp::pegtl>)
wayside_layer(compiler/lower USES wayside_syntax wayside_operators)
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
