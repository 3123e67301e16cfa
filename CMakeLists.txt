cmake_minimum_required(VERSION 4.4)
include(c_core/cmake/version.cmake)
project(spincue VERSION ${SPINCUE_VERSION} LANGUAGES C CXX
        DESCRIPTION "Find known objects in cluttered 3D scans")

include(c_core/cmake/build_options.cmake)

set(in_catkin_workspace FALSE)
set(apps_by_default ${PROJECT_IS_TOP_LEVEL})
set(program_dir ${PROJECT_BINARY_DIR}/bin)
if(CATKIN_DEVEL_PREFIX AND "$ENV{ROS_VERSION}" STREQUAL "1")
  find_package(catkin REQUIRED)
  catkin_package(SKIP_CMAKE_CONFIG_GENERATION SKIP_PKG_CONFIG_GENERATION)
  set(in_catkin_workspace TRUE)
  set(apps_by_default TRUE)
  set(program_dir ${CATKIN_DEVEL_PREFIX}/bin)
endif()

option(SPINCUE_BUILD_APPS "Build the spincue command" ${apps_by_default})
option(SPINCUE_BUILD_EXTRAS "With the command, build the benchmark and the examples" ON)

set(wrapper_pcl_components common kdtree search filters features keypoints io)
if(SPINCUE_BUILD_APPS)
  set(app_pcl_components registration recognition)
endif()
# PCL's package file asks for old policies, which CMake warns of.
set(CMAKE_POLICY_DEFAULT_CMP0144 NEW)
set(CMAKE_POLICY_DEFAULT_CMP0167 NEW)
find_package(PCL 1.13 REQUIRED QUIET COMPONENTS ${wrapper_pcl_components} ${app_pcl_components})

add_subdirectory(c_core)
add_subdirectory(pcl_wrapper)

if(SPINCUE_BUILD_APPS)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${program_dir})
  add_subdirectory(apps)
  unset(CMAKE_RUNTIME_OUTPUT_DIRECTORY)

  file(RELATIVE_PATH lib_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_property(TARGET spincue APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${lib_from_bin}")
  set_property(TARGET spincue PROPERTY INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS spincue)

  if(BUILD_TESTING)
    add_subdirectory(test)
  endif()
endif()

install(FILES package.xml LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/spincue)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  file(STRINGS package.xml maintainer REGEX "<maintainer" LIMIT_COUNT 1)
  string(REGEX REPLACE ".*email=\"(.*)\">(.*)</.*" "\\2 <\\1>" CPACK_PACKAGE_CONTACT "${maintainer}")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libpcl-dev)
  include(CPack)
endif()
