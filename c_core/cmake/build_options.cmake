# Settings shared by the whole project and by a build of the core alone.
include_guard(DIRECTORY)

set(oldest_GNU 16)
set(oldest_Clang 22)
if(CMAKE_C_COMPILER_VERSION VERSION_LESS "${oldest_${CMAKE_C_COMPILER_ID}}")
  message(FATAL_ERROR "spincue needs GCC ${oldest_GNU} or Clang ${oldest_Clang}, and "
                      "${CMAKE_C_COMPILER} is version ${CMAKE_C_COMPILER_VERSION}")
endif()
foreach(language C CXX)
  set(CMAKE_${language}_STANDARD 23)
  set(CMAKE_${language}_STANDARD_REQUIRED ON)
  set(CMAKE_${language}_EXTENSIONS OFF)
endforeach()
# There are no modules, and looking for them would read each file twice.
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

if(PROJECT_IS_TOP_LEVEL)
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
