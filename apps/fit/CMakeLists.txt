# Trials and their true answers. It leaves the choice of the core to each program.
add_library(spincue_trials STATIC
  catalogue.cpp places.cpp sensors.cpp tally.cpp trial.cpp truth.cpp)
target_compile_options(spincue_trials PRIVATE -ffp-contract=off)
set_property(SOURCE places.cpp PROPERTY COMPILE_OPTIONS ${eigen_false_alarms})
target_include_directories(spincue_trials PUBLIC ${PROJECT_SOURCE_DIR}/c_core/include)
target_link_libraries(spincue_trials PUBLIC spincue_simulator)

add_library(spincue_fitting STATIC
  commands.cpp descent.cpp examples.cpp folder.cpp networks.cpp reader.cpp shares.cpp)
target_compile_options(spincue_fitting PRIVATE -ffp-contract=off)
# Eigen would otherwise block its sums by the size of this processor's caches.
target_compile_definitions(spincue_fitting PRIVATE EIGEN_DONT_PARALLELIZE EIGEN_NO_CPUID)
target_link_libraries(spincue_fitting
  PUBLIC spincue_trials spincue_core_internals PRIVATE OpenMP::OpenMP_CXX)

add_executable(spincue-fit main.cpp)
target_link_libraries(spincue-fit PRIVATE spincue_fitting CLI11::CLI11)
