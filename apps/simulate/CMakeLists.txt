find_package(Eigen3 REQUIRED NO_MODULE)

add_library(spincue_simulate STATIC hall.cpp mesh.cpp parts.cpp pile.cpp scene.cpp sensor.cpp solid.cpp)
target_compile_features(spincue_simulate PUBLIC cxx_std_17)
# No fused multiply-add, so that a seed gives the same scene on every CPU.
target_compile_options(spincue_simulate PRIVATE -Wall -Wextra -ffp-contract=off)
target_include_directories(spincue_simulate PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_link_libraries(spincue_simulate PUBLIC Eigen3::Eigen)
