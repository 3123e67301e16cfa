cmake_minimum_required(VERSION 3.18)
include(c_core/cmake/version.cmake)
project(spincue VERSION ${SPINCUE_VERSION} LANGUAGES C CXX
        DESCRIPTION "Find known objects in cluttered 3D scans")

include(c_core/cmake/build_options.cmake)

string(COMPARE EQUAL "${PROJECT_SOURCE_DIR}" "${CMAKE_SOURCE_DIR}" is_top_level)
option(SPINCUE_BUILD_APPS "Build the spincue command" ${is_top_level})
option(SPINCUE_BUILD_EXTRAS "With the command, build the benchmark and the examples" ON)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

set(wrapper_pcl_components common kdtree search filters features keypoints)
if(SPINCUE_BUILD_APPS)
  set(app_pcl_components io registration recognition)
endif()
find_package(PCL 1.13 REQUIRED QUIET COMPONENTS ${wrapper_pcl_components} ${app_pcl_components})

add_subdirectory(c_core)
add_subdirectory(pcl_wrapper)
if(SPINCUE_BUILD_APPS)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  add_subdirectory(apps)
  unset(CMAKE_RUNTIME_OUTPUT_DIRECTORY)
  if(BUILD_TESTING)
    add_subdirectory(test)
  endif()
endif()
