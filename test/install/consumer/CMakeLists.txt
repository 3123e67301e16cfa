# A user's project. ../run.sh builds it in each of the ways that spincue can be had.
cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES C)

option(WITH_PCL "Use the PCL classes too" ON)
if(WITH_PCL)
  enable_language(CXX)
  set(CMAKE_CXX_STANDARD 14)
endif()

if(SPINCUE_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(spincue GIT_REPOSITORY ${SPINCUE_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(spincue)
elseif(CATKIN_DEVEL_PREFIX)
  find_package(catkin REQUIRED COMPONENTS spincue)
  catkin_package(CATKIN_DEPENDS spincue)
else()
  find_package(spincue 0.1 REQUIRED)
endif()

add_executable(find_with_core find_with_core.c)
target_link_libraries(find_with_core PRIVATE spincue::core m)

if(WITH_PCL)
  # A user's own search for PCL comes on top of the package's.
  find_package(PCL REQUIRED QUIET COMPONENTS common registration)
  add_executable(find_with_pcl find_with_pcl.cpp)
  if(CATKIN_DEVEL_PREFIX)
    target_link_libraries(find_with_pcl PRIVATE ${catkin_LIBRARIES})
  else()
    target_link_libraries(find_with_pcl PRIVATE spincue::pcl pcl_registration)
  endif()
endif()
