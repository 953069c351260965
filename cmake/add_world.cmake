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
  foreach(folder IN LISTS world_INCLUDE)
    cmake_path(ABSOLUTE_PATH folder NORMALIZE)
    list(APPEND world_OPTIONS -I "${folder}")
  endforeach()
  if(world_TARGET)
    list(APPEND world_OPTIONS --target ${world_TARGET})
  endif()

  # A stamp stands for the world, whose own name CMake may not take, and which `clean` must leave.
  set(own "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${name}.world")
  add_custom_command(OUTPUT "${own}/stamp"
    COMMAND wayside::wayside build "${world_SOURCE}" ${world_RULE} -o "${world_OUTPUT}"
      --depfile "${own}/read.d" ${world_OPTIONS}
    COMMAND ${CMAKE_COMMAND} -DNAME=${name} -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/stamp_world.cmake"
    DEPENDS wayside::wayside
    DEPFILE "${own}/stamp.d"
    COMMENT "Building world ${name}"
    VERBATIM)
  if(world_EXCLUDE_FROM_ALL)
    add_custom_target(${name} DEPENDS "${own}/stamp")
  else()
    add_custom_target(${name} ALL DEPENDS "${own}/stamp")
  endif()
endfunction()

cmake_policy(POP)
