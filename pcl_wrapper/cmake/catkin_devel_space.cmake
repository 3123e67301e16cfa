# Catkin's own package files know no targets, so the devel space gets the installed kind.
set(devel_dir ${CATKIN_DEVEL_PREFIX}/share/spincue/cmake)
export(EXPORT spincueCoreTargets NAMESPACE spincue:: FILE ${devel_dir}/spincueCoreTargets.cmake)
export(EXPORT spincuePclTargets NAMESPACE spincue:: FILE ${devel_dir}/spincuePclTargets.cmake)
file(COPY ${spincue_core_SOURCE_DIR}/cmake/spincueConfig.cmake
          ${spincue_core_BINARY_DIR}/spincueConfigVersion.cmake
          ${CMAKE_CURRENT_BINARY_DIR}/spincuePcl.cmake
     DESTINATION ${devel_dir})
