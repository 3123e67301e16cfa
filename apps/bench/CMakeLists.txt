find_library(LZ4_LIBRARY lz4 REQUIRED) # FLANN's headers call it

add_library(spincue_benchmark STATIC
  bop.cpp command.cpp compare.cpp cue_quality.cpp generated.cpp keypoints.cpp machine_parts.cpp
  measure.cpp method.cpp ours.cpp plot.cpp scale.cpp score.cpp sizes.cpp stages.cpp suite.cpp
  suite_file.cpp
  peers/clouds.cpp peers/global_verification.cpp peers/iss.cpp peers/tuned.cpp peers/tutorials.cpp)
set_property(SOURCE command.cpp PROPERTY COMPILE_DEFINITIONS SPINCUE_PROGRAMS="$<TARGET_FILE_DIR:spincue>")
set_property(SOURCE peers/clouds.cpp peers/tuned.cpp peers/tutorials.cpp
             PROPERTY COMPILE_OPTIONS ${eigen_false_alarms})
target_link_libraries(spincue_benchmark
  PUBLIC spincue::pcl spincue_io spincue_pipeline spincue_simulate OpenMP::OpenMP_CXX
  PRIVATE pcl_recognition pcl_registration pcl_sample_consensus ${LZ4_LIBRARY})

add_executable(spincue-bench main.cpp)
target_link_libraries(spincue-bench PRIVATE spincue_benchmark CLI11::CLI11)
add_dependencies(spincue-bench spincue spincue-example-shot)
