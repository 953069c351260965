include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/wayside)

install(TARGETS wayside EXPORT wayside-program)
get_property(layers GLOBAL PROPERTY wayside_layers)
list(FILTER layers EXCLUDE REGEX cli)
install(TARGETS ${layers} EXPORT wayside-libraries
  ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/wayside
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/wayside)
install(DIRECTORY runtime ${PROJECT_BINARY_DIR}/generated/schema/runtime
  ${PROJECT_BINARY_DIR}/generated/graph/runtime
  DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/wayside FILES_MATCHING PATTERN *.hpp)
install(DIRECTORY compiler/syntax compiler/lower
  DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/wayside/compiler FILES_MATCHING PATTERN *.hpp)
install(EXPORT wayside-program NAMESPACE wayside:: DESTINATION ${package_folder})
install(EXPORT wayside-libraries NAMESPACE wayside:: DESTINATION ${package_folder})
write_basic_package_version_file(wayside-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/wayside-config.cmake cmake/add_world.cmake cmake/linked_libraries.cmake
  cmake/stamp_world.cmake ${PROJECT_BINARY_DIR}/wayside-config-version.cmake DESTINATION ${package_folder})

add_custom_command(OUTPUT wayside.1 wayside.bash
  COMMAND wayside man > wayside.1
  COMMAND wayside completion > wayside.bash
  DEPENDS wayside)
add_custom_target(wayside_shell_help ALL DEPENDS wayside.1 wayside.bash)
install(FILES ${PROJECT_BINARY_DIR}/wayside.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_BINARY_DIR}/wayside.bash RENAME wayside
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(DIRECTORY editors examples rules stdlib USE_SOURCE_PERMISSIONS
  DESTINATION ${CMAKE_INSTALL_DATADIR}/wayside)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/wayside)
install(FILES README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/wayside)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Wayside project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Builds roads, bridges, terrain and flowers from rule files")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libembree3-3, libproj25")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libbz2-dev, libeigen3-dev, libexpat1-dev, libfmt-dev, \
libmeshoptimizer-dev, libpng-dev, libpolyclipping-dev, libstb-dev, libtbb-dev, libtiff-dev, \
libtinygltf-dev, zlib1g-dev")
include(CPack)
