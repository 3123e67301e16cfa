# Settings shared by the whole project and by a build of the core alone.
include_guard(DIRECTORY)

if(PROJECT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  # Off in a ROS workspace, where rosdep has not installed the test libraries.
  string(COMPARE EQUAL "$ENV{ROS_VERSION}" "" outside_ros)
  option(BUILD_TESTING "Build the tests" ${outside_ros})
else()
  # A project that embeds this one does not want its tests.
  set(BUILD_TESTING OFF)
endif()
if(BUILD_TESTING)
  enable_testing()
endif()

option(SPINCUE_WERROR "Treat compiler warnings as errors" OFF)
option(SPINCUE_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(SPINCUE_SANITIZE_THREADS "Build with ThreadSanitizer" OFF)
option(SPINCUE_FUZZ "Build the libFuzzer targets (needs clang; implies SPINCUE_SANITIZE)" OFF)

add_compile_options(-Wall -Wextra)
if(SPINCUE_WERROR)
  add_compile_options(-Werror)
endif()
if(SPINCUE_SANITIZE OR SPINCUE_FUZZ)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_compile_options(${sanitizers} -fno-omit-frame-pointer -g1)
  add_link_options(${sanitizers})
  # Otherwise Eigen changes its allocator and frees memory of PCL's libraries wrongly.
  add_compile_definitions(EIGEN_MALLOC_ALREADY_ALIGNED=1)
endif()
if(SPINCUE_SANITIZE_THREADS)
  add_compile_options(-fsanitize=thread -g1)
  add_link_options(-fsanitize=thread)
endif()
if(SPINCUE_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

include(GNUInstallDirs)
