cmake_policy(PUSH)
cmake_policy(VERSION 3.25)

# wayside_add_world(NAME SOURCE world.way [RULE Name] [OUTPUT folder-or.glb] [TARGET unity]
#                   [INCLUDE folders...] [OPTIONS words...] [EXCLUDE_FROM_ALL])
#
# Makes the target NAME, which builds a rule file again whenever a file that it read has changed.
function(wayside_add_world name)
  cmake_parse_arguments(PARSE_ARGV 1 world EXCLUDE_FROM_ALL "SOURCE;RULE;OUTPUT;TARGET" "INCLUDE;OPTIONS")
  if(NOT world_SOURCE OR world_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "wayside_add_world(${name}) needs SOURCE, and knows no '${world_UNPARSED_ARGUMENTS}'")
  endif()
  if(NOT world_OUTPUT)
    set(world_OUTPUT ${name}-world)
  endif()
  cmake_path(ABSOLUTE_PATH world_SOURCE NORMALIZE)
  cmake_path(ABSOLUTE_PATH world_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)
  set(built "${world_OUTPUT}")
  if(NOT built MATCHES "\\.[gG][lL][bB]$")
    cmake_path(APPEND built manifest.json)
  endif()
  foreach(folder IN LISTS world_INCLUDE)
    cmake_path(ABSOLUTE_PATH folder NORMALIZE)
    list(APPEND world_OPTIONS -I "${folder}")
  endforeach()
  if(world_TARGET)
    list(APPEND world_OPTIONS --target ${world_TARGET})
  endif()

  set(depfile "${CMAKE_CURRENT_BINARY_DIR}/${name}.d")
  add_custom_command(OUTPUT "${built}"
    COMMAND wayside::wayside build "${world_SOURCE}" ${world_RULE} -o "${world_OUTPUT}"
      --depfile "${depfile}" ${world_OPTIONS}
    # Unchanged bytes leave it untouched, and a newer Wayside is in no depfile.
    COMMAND ${CMAKE_COMMAND} -E touch_nocreate "${built}"
    DEPENDS "${world_SOURCE}" wayside::wayside
    DEPFILE "${depfile}"
    COMMENT "Building world ${name}"
    VERBATIM)
  if(world_EXCLUDE_FROM_ALL)
    add_custom_target(${name} DEPENDS "${built}")
  else()
    add_custom_target(${name} ALL DEPENDS "${built}")
  endif()
endfunction()

cmake_policy(POP)
