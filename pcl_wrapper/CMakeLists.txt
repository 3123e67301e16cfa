add_library(spincue_pcl INTERFACE)
add_library(spincue::pcl ALIAS spincue_pcl)
target_include_directories(spincue_pcl INTERFACE
                           $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(spincue_pcl INTERFACE cxx_std_14)
list(TRANSFORM wrapper_pcl_components PREPEND pcl_ OUTPUT_VARIABLE pcl_libraries)
target_link_libraries(spincue_pcl INTERFACE spincue::core ${pcl_libraries})
