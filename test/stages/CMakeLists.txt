add_executable(stages_test asdk_keypoint_test.cpp pipeline_test.cpp spin_image_test.cpp)
# One translation unit, not optimised: PCL's headers are most of the compile time.
set_target_properties(stages_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(stages_test PRIVATE -O0)
target_include_directories(stages_test PRIVATE ..)
target_link_libraries(stages_test PRIVATE spincue_pipeline spincue_simulate pcl_features GTest::gtest_main)
add_test(NAME stages COMMAND stages_test)

if(SPINCUE_BUILD_EXTRAS)
  add_test(NAME stages.examples
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/examples_test.sh $<TARGET_FILE:spincue>
                   $<TARGET_FILE:spincue-example-paper> $<TARGET_FILE:spincue-example-shot>)
endif()
