find_package(GTest REQUIRED)
include(GoogleTest)

# docs/ and install/ hold scripts, which .ci/run calls.
add_subdirectory(wrapper)
add_subdirectory(stages)
add_subdirectory(simulate)
add_subdirectory(cli)
if(SPINCUE_BUILD_EXTRAS)
  add_subdirectory(bench)
  add_subdirectory(fit)
  add_subdirectory(picking)
endif()
