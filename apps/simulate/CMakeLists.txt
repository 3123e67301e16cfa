add_library(spincue_simulate STATIC
  cloud.cpp hall.cpp mesh.cpp parts.cpp pile.cpp scene.cpp sensor.cpp solid.cpp)
# No fused multiply-add, so that a seed gives the same scene on every CPU.
target_compile_options(spincue_simulate PRIVATE -ffp-contract=off)
target_link_libraries(spincue_simulate PUBLIC spincue_io Eigen3::Eigen)
