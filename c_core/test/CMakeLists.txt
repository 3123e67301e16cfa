find_package(PkgConfig REQUIRED)
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

set(CMAKE_C_STANDARD 11)

# spincue_core_test(NAME [SOURCES...]) builds NAME_test.c and registers it as core.NAME.
function(spincue_core_test name)
  add_executable(core_${name}_test ${name}_test.c ${ARGN})
  target_link_libraries(core_${name}_test PRIVATE spincue::core PkgConfig::cmocka m)
  add_test(NAME core.${name} COMMAND core_${name}_test)
endfunction()

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/stages/CMakeLists.txt)
  add_subdirectory(stages)
endif()
