include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/spincue)
install(TARGETS spincue_core EXPORT spincueCoreTargets
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/ TYPE INCLUDE)
install(EXPORT spincueCoreTargets NAMESPACE spincue:: DESTINATION ${package_dir})

write_basic_package_version_file(spincueConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/spincueConfig.cmake ${PROJECT_BINARY_DIR}/spincueConfigVersion.cmake
        DESTINATION ${package_dir})

# Relative paths, so that the prefix can be moved.
file(RELATIVE_PATH include_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/spincue.pc.in spincue.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/spincue.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
