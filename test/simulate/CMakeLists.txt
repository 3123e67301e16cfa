add_executable(simulate_test simulate_test.cpp)
target_link_libraries(simulate_test PRIVATE spincue_simulator GTest::gtest_main)
gtest_discover_tests(simulate_test TEST_PREFIX simulate.)
