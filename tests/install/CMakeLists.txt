# A game's build, as docs/building.md describes it. scripts/test-install runs it.
cmake_minimum_required(VERSION 3.25)
project(Game CXX)

if(WAYSIDE_GIT)
  include(FetchContent)
  FetchContent_Declare(Wayside GIT_REPOSITORY ${WAYSIDE_GIT} GIT_TAG ${WAYSIDE_COMMIT})
  FetchContent_MakeAvailable(Wayside)
else()
  find_package(Wayside 0.2 REQUIRED COMPONENTS libraries)
endif()

wayside_add_world(valley_world SOURCE valley.way OUTPUT valley INCLUDE styles)

add_executable(plugin plugin.cpp)
target_link_libraries(plugin PRIVATE wayside::compiler wayside::runtime)
