# Compiler options for all of Wayside's own code.
add_library(wayside_options INTERFACE)
target_compile_features(wayside_options INTERFACE cxx_std_20)
target_compile_options(wayside_options INTERFACE
  -Wall -Wextra $<$<BOOL:${WAYSIDE_WERROR}>:-Werror>
  # The same bytes on every machine need the same rounding: no fused multiply-add.
  -ffp-contract=off
  # These two change no result, and let loops with square roots and comparisons use vectors.
  -fno-math-errno -fno-trapping-math)

# wayside_layer(runtime/roads USES wayside_geometry ... [PRIVATE libraries ...])
#
# Makes the library wayside_roads from a folder. Its include path holds a link to that folder and
# nothing else, so an #include of a layer that is not among USES does not compile.
function(wayside_layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;PRIVATE")
  cmake_path(GET folder FILENAME name)
  cmake_path(GET folder PARENT_PATH parent)
  set(view ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${view}/${parent})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${view}/${folder} SYMBOLIC)

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(wayside_${name} STATIC ${sources})
  target_include_directories(wayside_${name} PUBLIC $<BUILD_INTERFACE:${view}>)
  set_property(GLOBAL APPEND PROPERTY wayside_layers wayside_${name})
  target_compile_features(wayside_${name} PUBLIC cxx_std_20)
  target_link_libraries(wayside_${name}
    PUBLIC ${layer_USES}
    PRIVATE $<BUILD_INTERFACE:wayside_options> fmt::fmt ${layer_PRIVATE})
endfunction()
