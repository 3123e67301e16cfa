add_executable(wrapper_test cloud_view_test.cpp cue_filter_blob_test.cpp cue_filter_test.cpp
               hypothesis_verification_test.cpp model_test.cpp recognizer_test.cpp runner_test.cpp)
# One translation unit, lightly optimised: PCL's headers are most of the compile time.
set_target_properties(wrapper_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(wrapper_test PRIVATE -Og)
target_link_libraries(wrapper_test PRIVATE spincue::pcl spincue_simulate GTest::gtest_main)
add_test(NAME wrapper COMMAND wrapper_test)
