add_executable(fit_test feature_test.cpp fit_test.cpp)
target_compile_definitions(fit_test PRIVATE
                           WEIGHTS_FILE="${PROJECT_SOURCE_DIR}/c_core/src/score/weights.inc")
target_link_libraries(fit_test PRIVATE spincue_fitting GTest::gtest_main)
gtest_discover_tests(fit_test TEST_PREFIX fit.)

add_executable(quality_test quality_test.cpp)
target_link_libraries(quality_test PRIVATE spincue_trials spincue::core GTest::gtest_main)
gtest_discover_tests(quality_test TEST_PREFIX fit.)
