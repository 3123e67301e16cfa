# A project of its own, which needs no PCL. setup.py builds it.
cmake_minimum_required(VERSION 4.4)
project(spincue_python LANGUAGES C CXX)

set(BUILD_TESTING OFF CACHE BOOL "")
include(../../c_core/cmake/build_options.cmake)
add_subdirectory(../../c_core c_core EXCLUDE_FROM_ALL)

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 REQUIRED)

pybind11_add_module(_core OPT_SIZE NO_EXTRAS module.cpp)
# The core goes inside and is not exported, so that it cannot meet an installed one.
target_link_libraries(_core PRIVATE spincue_core_internals)
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)
