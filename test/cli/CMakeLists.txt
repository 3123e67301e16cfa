find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)
find_package(Threads REQUIRED)
find_package(TIFF REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(OpenCASCADE QUIET)
find_package(ZLIB REQUIRED)
find_program(GNU_TIME time REQUIRED)

add_executable(cli_test
  command.cpp files.cpp pcl_files.cpp scenes.cpp
  cell_test.cpp command_test.cpp failure_test.cpp format_test.cpp model_test.cpp scene_test.cpp)
target_link_libraries(cli_test PRIVATE spincue_picture spincue_simulate pcl_io PNG::PNG Threads::Threads
                      nlohmann_json::nlohmann_json GTest::gtest_main util)

# The readers alone. A program finds their modules from the command's folder.
add_executable(reader_test command.cpp image_test.cpp mesh_file_test.cpp reader_test.cpp)
target_link_libraries(reader_test PRIVATE spincue_io Eigen3::Eigen PNG::PNG TIFF::TIFF ZLIB::ZLIB
                      GTest::gtest_main)
if(TARGET spincue_cad_reader)
  target_sources(reader_test PRIVATE cad_test.cpp)
  target_include_directories(reader_test SYSTEM PRIVATE
                             $<TARGET_PROPERTY:spincue_cad_reader,INCLUDE_DIRECTORIES>)
  get_target_property(cad_libraries spincue_cad_reader LINK_LIBRARIES)
  target_link_libraries(reader_test PRIVATE ${cad_libraries})
endif()

foreach(program cli_test reader_test)
  set_target_properties(${program} PROPERTIES
    UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 RUNTIME_OUTPUT_DIRECTORY ${program_dir})
  target_compile_options(${program} PRIVATE -Og)
  target_compile_definitions(${program} PRIVATE SPINCUE="$<TARGET_FILE:spincue>" GNU_TIME="${GNU_TIME}")
  add_dependencies(${program} spincue)
  gtest_discover_tests(${program} TEST_PREFIX cli. DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 600)
endforeach()

if(SPINCUE_FUZZ)
  add_executable(text_fuzzer text_fuzzer.cpp)
  target_link_libraries(text_fuzzer PRIVATE spincue_io)
  target_link_options(text_fuzzer PRIVATE -fsanitize=fuzzer)
  # New inputs go to the first folder, so the seeds stay as they are.
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/corpus)
  add_test(NAME fuzz.text COMMAND text_fuzzer -seed=1 -runs=30000 -max_len=1024 -malloc_limit_mb=64
           corpus ${CMAKE_CURRENT_SOURCE_DIR}/seeds)
endif()
