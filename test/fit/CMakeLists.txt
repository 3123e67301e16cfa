add_executable(fit_test fit_test.cpp)
target_link_libraries(fit_test PRIVATE spincue_fitting GTest::gtest_main)
gtest_discover_tests(fit_test TEST_PREFIX fit.)
