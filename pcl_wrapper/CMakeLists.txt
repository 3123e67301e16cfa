add_library(spincue_pcl INTERFACE)
add_library(spincue::pcl ALIAS spincue_pcl)
target_include_directories(spincue_pcl INTERFACE
                           $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(spincue_pcl INTERFACE cxx_std_14)
list(TRANSFORM wrapper_pcl_components PREPEND pcl_ OUTPUT_VARIABLE pcl_libraries)
# PCL's targets omit FLANN, which a kd-tree of spin images or of a custom point type needs.
target_link_libraries(spincue_pcl INTERFACE spincue::core ${pcl_libraries} FLANN::FLANN)
set_target_properties(spincue_pcl PROPERTIES EXPORT_NAME pcl)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/spincue)
install(TARGETS spincue_pcl EXPORT spincuePclTargets)
install(DIRECTORY include/ TYPE INCLUDE)
install(EXPORT spincuePclTargets NAMESPACE spincue:: DESTINATION ${package_dir})
configure_file(cmake/spincuePcl.cmake.in spincuePcl.cmake @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/spincuePcl.cmake DESTINATION ${package_dir})

if(in_catkin_workspace)
  include(cmake/catkin_devel_space.cmake)
endif()
