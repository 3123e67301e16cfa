add_executable(picking_test picking_test.cpp)
target_link_libraries(picking_test PRIVATE spincue_trials spincue::core GTest::gtest_main)
add_test(NAME picking COMMAND picking_test)
