add_library(spincue_fitting STATIC catalogue.cpp descent.cpp examples.cpp trial.cpp)
target_compile_options(spincue_fitting PRIVATE -ffp-contract=off)
target_link_libraries(spincue_fitting PUBLIC spincue_core_internals spincue_simulate)

add_executable(spincue-fit main.cpp)
target_link_libraries(spincue-fit PRIVATE spincue_fitting CLI11::CLI11 OpenMP::OpenMP_CXX)
