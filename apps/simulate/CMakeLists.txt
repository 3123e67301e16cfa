# The simulator proper needs Eigen alone.
add_library(spincue_simulator STATIC
  artefacts.cpp hall.cpp hardware.cpp mesh.cpp parts.cpp pile.cpp scene.cpp sensor.cpp solid.cpp)
# No fused multiply-add, so that a seed gives the same scene on every CPU.
target_compile_options(spincue_simulator PRIVATE -ffp-contract=off)
target_include_directories(spincue_simulator PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_link_libraries(spincue_simulator PUBLIC Eigen3::Eigen)

add_library(spincue_simulate STATIC cloud.cpp)
target_link_libraries(spincue_simulate PUBLIC spincue_simulator spincue_io)
