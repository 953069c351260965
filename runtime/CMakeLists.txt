wayside_layer(runtime/schema)
wayside_layer(runtime/graph USES wayside_schema)

# Headers made from stdlib/kinds/. They are written while configuring, so no target waits for them.
set(kinds ${PROJECT_SOURCE_DIR}/stdlib/kinds)
set(generator ${PROJECT_SOURCE_DIR}/cmake/kinds.cmake)
set(generated ${PROJECT_BINARY_DIR}/generated)
file(GLOB declarations CONFIGURE_DEPENDS ${kinds}/* ${PROJECT_SOURCE_DIR}/cmake/kinds/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${declarations} ${generator})
execute_process(COMMAND ${CMAKE_COMMAND} -DKINDS=${kinds} -DOUTPUT=${generated} -P ${generator}
  COMMAND_ERROR_IS_FATAL ANY)
target_include_directories(wayside_schema PUBLIC $<BUILD_INTERFACE:${generated}/schema>)
target_include_directories(wayside_graph PUBLIC $<BUILD_INTERFACE:${generated}/graph>)

wayside_layer(runtime/geometry USES Eigen3::Eigen PRIVATE wayside_found::polyclipping TBB::tbb)
target_include_directories(wayside_geometry SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})

wayside_layer(runtime/terrain USES wayside_geometry PRIVATE TBB::tbb)
wayside_layer(runtime/streets USES wayside_geometry PRIVATE TBB::tbb)
wayside_layer(runtime/roads USES wayside_terrain wayside_schema PRIVATE TBB::tbb)
wayside_layer(runtime/shapes USES wayside_geometry wayside_graph)
wayside_layer(runtime/flora USES wayside_geometry)
wayside_layer(runtime/scatter USES wayside_geometry)

wayside_layer(runtime/formats
  USES wayside_roads wayside_graph
  PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> PNG::PNG wayside_found::stb TBB::tbb TinyGLTF::TinyGLTF
    TIFF::TIFF BZip2::BZip2 EXPAT::EXPAT ZLIB::ZLIB ${CMAKE_DL_LIBS})
target_include_directories(wayside_formats SYSTEM PRIVATE ${OSMIUM_INCLUDE_DIR} ${PROJ_INCLUDE_DIRS}
  ${XXHASH_INCLUDE_DIR})
set_property(SOURCE formats/projection.cpp
  PROPERTY COMPILE_DEFINITIONS WAYSIDE_PROJ_LIBRARY="$<TARGET_SONAME_FILE_NAME:PROJ::proj>")

wayside_layer(runtime/operators USES wayside_formats wayside_shapes wayside_flora)
wayside_layer(runtime/bind USES wayside_operators wayside_streets PRIVATE TBB::tbb)
wayside_layer(runtime/chunks
  USES wayside_bind $<BUILD_INTERFACE:Boost::headers>
  PRIVATE meshoptimizer::meshoptimizer TBB::tbb)
wayside_layer(runtime/features USES wayside_chunks wayside_scatter PRIVATE TBB::tbb)
wayside_layer(runtime/build USES wayside_features PRIVATE TBB::tbb)
wayside_layer(runtime/render USES wayside_build PRIVATE TBB::tbb)
target_include_directories(wayside_render SYSTEM PRIVATE ${EMBREE_INCLUDE_DIR})

file(GLOB_RECURSE code CONFIGURE_DEPENDS *pp ${PROJECT_SOURCE_DIR}/compiler/lower/*pp)
set(digest ${PROJECT_SOURCE_DIR}/cmake/digest.cmake)
add_custom_command(OUTPUT version.cpp
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DOUTPUT=version.cpp -P ${digest}
  DEPENDS ${code} ${declarations} ${digest}
  VERBATIM)
target_sources(wayside_bind PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/version.cpp)

add_library(wayside::runtime ALIAS wayside_build)
set_target_properties(wayside_build PROPERTIES EXPORT_NAME runtime)
