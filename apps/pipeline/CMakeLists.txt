add_library(spincue_pipeline STATIC describe.cpp locate.cpp pipeline.cpp rivals.cpp scan.cpp)
set_target_properties(spincue_pipeline PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(spincue_pipeline PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_link_libraries(spincue_pipeline PUBLIC spincue::pcl PRIVATE pcl_features pcl_keypoints pcl_octree
                      pcl_recognition pcl_registration OpenMP::OpenMP_CXX)
set_property(SOURCE locate.cpp PROPERTY COMPILE_OPTIONS ${eigen_false_alarms})
