find_package(CLI11 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(OpenMP REQUIRED COMPONENTS CXX)

# Optimised even inside a project that names no build type, as catkin_make does.
add_compile_options($<$<CONFIG:>:-O3>)

# GCC misreads Eigen: the SVD behind FromTwoVectors, and loads of three floats in PCL's estimators.
set(eigen_false_alarms $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized> -Wno-array-bounds)

# A folder includes only those before it, and timing/, which is one header.
add_subdirectory(io)
add_subdirectory(picture)
add_subdirectory(simulate)
add_subdirectory(pipeline)
add_subdirectory(cli)

if(SPINCUE_BUILD_EXTRAS)
  add_subdirectory(examples)
  add_subdirectory(bench)
  add_subdirectory(fit)
endif()
