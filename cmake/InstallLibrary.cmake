# The shared library and what a program needs to build against it. No file names the prefix, so the tree can move.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set_target_properties(trochoid_shared PROPERTIES EXPORT_NAME trochoid)
install(TARGETS trochoid_shared EXPORT trochoid LIBRARY COMPONENT trochoid
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES host/include/trochoid.h TYPE INCLUDE COMPONENT trochoid)
install(DIRECTORY host/include/trochoid TYPE INCLUDE COMPONENT trochoid FILES_MATCHING PATTERN *.h)

# The library's own dependencies are private, so the CMake package has none to find.
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/trochoid)
set(version_file ${PROJECT_BINARY_DIR}/install/trochoid-config-version.cmake)
write_basic_package_version_file(${version_file} COMPATIBILITY SameMajorVersion)
install(EXPORT trochoid NAMESPACE trochoid:: FILE trochoid-targets.cmake DESTINATION ${package_folder} COMPONENT trochoid)
install(FILES cmake/trochoid-config.cmake ${version_file} DESTINATION ${package_folder} COMPONENT trochoid)

file(RELATIVE_PATH prefix_from_pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
string(REGEX REPLACE /$ "" prefix_from_pkgconfig ${prefix_from_pkgconfig})
cmake_path(APPEND pkgconfig_libdir "\${prefix}" ${CMAKE_INSTALL_LIBDIR})
cmake_path(APPEND pkgconfig_includedir "\${prefix}" ${CMAKE_INSTALL_INCLUDEDIR})
configure_file(cmake/trochoid.pc.in install/trochoid.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/install/trochoid.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT trochoid)
