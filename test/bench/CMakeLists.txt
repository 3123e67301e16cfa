add_executable(simulate_test simulate_test.cpp)
target_link_libraries(simulate_test PRIVATE spincue_simulate GTest::gtest_main)
gtest_discover_tests(simulate_test TEST_PREFIX simulate.)

if(NOT SPINCUE_BUILD_EXTRAS)
  return()
endif()

find_package(PNG REQUIRED)
add_executable(bench_test bench_test.cpp)
target_link_libraries(bench_test PRIVATE spincue_benchmark PNG::PNG GTest::gtest_main)
add_dependencies(bench_test spincue)
gtest_discover_tests(bench_test TEST_PREFIX bench. DISCOVERY_TIMEOUT 60)
