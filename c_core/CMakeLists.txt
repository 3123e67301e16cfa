cmake_minimum_required(VERSION 4.4)
include(cmake/version.cmake)
project(spincue_core VERSION ${SPINCUE_VERSION} LANGUAGES C)

include(cmake/build_options.cmake)

find_package(Threads REQUIRED)
find_package(LAPACK REQUIRED)
find_package(ZLIB REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
set(kernels ${sources})
list(FILTER kernels INCLUDE REGEX "_kernel\\.c$")
list(FILTER sources EXCLUDE REGEX "_kernel\\.c$")

add_library(spincue_core SHARED)
add_library(spincue::core ALIAS spincue_core)
target_include_directories(spincue_core PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
set(core_dependencies Threads::Threads LAPACK::LAPACK ZLIB::ZLIB m)
target_link_libraries(spincue_core PRIVATE ${core_dependencies})
target_link_options(spincue_core PRIVATE
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/cmake/exports.map)
set_target_properties(spincue_core PROPERTIES
  OUTPUT_NAME spincue EXPORT_NAME core INSTALL_RPATH_USE_LINK_PATH ON
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

if(SPINCUE_FUZZ)
  # Tracing each comparison slows numeric loops severalfold, and tells the fuzzer little.
  add_compile_options(-fno-sanitize-coverage=trace-cmp,stack-depth)
endif()

function(spincue_core_objects name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;FLAGS")
  add_library(${name} OBJECT ${ARG_SOURCES})
  set_target_properties(${name} PROPERTIES C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
  target_include_directories(${name} PRIVATE include src)
  target_compile_definitions(${name} PRIVATE _GNU_SOURCE SPINCUE_VERSION="${PROJECT_VERSION}")
  # Optimised even inside a project that names no build type, as catkin_make does.
  target_compile_options(${name} PRIVATE $<$<CONFIG:>:-O3> -Wshadow -fno-math-errno ${ARG_FLAGS})
  target_link_libraries(${name} PRIVATE Threads::Threads ZLIB::ZLIB)
  target_sources(spincue_core PRIVATE $<TARGET_OBJECTS:${name}>)
endfunction()

# No fused multiply-add outside the kernels, so that every CPU rounds alike there.
spincue_core_objects(spincue_scalar SOURCES ${sources} FLAGS -ffp-contract=off)

# Each kernel source is compiled once per instruction set, and picked at run time.
spincue_core_objects(spincue_baseline SOURCES ${kernels} FLAGS -DSC_ISA=baseline -ffp-contract=fast)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
  spincue_core_objects(spincue_avx2 SOURCES ${kernels}
    FLAGS -DSC_ISA=avx2 -ffp-contract=fast -mavx2 -mfma -mbmi -mpopcnt)
  spincue_core_objects(spincue_avx512 SOURCES ${kernels}
    FLAGS -DSC_ISA=avx512 -ffp-contract=fast -mavx512f -mavx512bw -mavx512dq -mavx512vl -mfma -mbmi -mpopcnt)
endif()

# The same objects with nothing hidden, for the program that fits the core's weights.
add_library(spincue_core_internals STATIC EXCLUDE_FROM_ALL
            $<GENEX_EVAL:$<TARGET_PROPERTY:spincue_core,SOURCES>>)
target_include_directories(spincue_core_internals INTERFACE include src)
target_link_libraries(spincue_core_internals PRIVATE ${core_dependencies})
set_target_properties(spincue_core_internals PROPERTIES LINKER_LANGUAGE C)

include(cmake/install.cmake)

if(BUILD_TESTING)
  add_subdirectory(test)
endif()
