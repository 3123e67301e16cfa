find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)
find_package(Threads REQUIRED)
find_program(GNU_TIME time REQUIRED)

add_executable(cli_test
  command.cpp files.cpp pcl_files.cpp scenes.cpp
  command_test.cpp failure_test.cpp format_test.cpp model_test.cpp reader_test.cpp scene_test.cpp)
set_target_properties(cli_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(cli_test PRIVATE -Og)
target_compile_definitions(cli_test PRIVATE SPINCUE="$<TARGET_FILE:spincue>" GNU_TIME="${GNU_TIME}")
target_link_libraries(cli_test PRIVATE spincue_io spincue_simulate pcl_io PNG::PNG Threads::Threads
                      nlohmann_json::nlohmann_json GTest::gtest_main util)
add_dependencies(cli_test spincue)
gtest_discover_tests(cli_test TEST_PREFIX cli. DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 600)

if(SPINCUE_FUZZ)
  add_executable(text_fuzzer text_fuzzer.cpp)
  target_link_libraries(text_fuzzer PRIVATE spincue_io)
  target_link_options(text_fuzzer PRIVATE -fsanitize=fuzzer)
  # New inputs go to the first folder, so the seeds stay as they are.
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/corpus)
  add_test(NAME fuzz.text COMMAND text_fuzzer -seed=1 -runs=30000 -max_len=1024 -malloc_limit_mb=64
           corpus ${CMAKE_CURRENT_SOURCE_DIR}/seeds)
endif()
