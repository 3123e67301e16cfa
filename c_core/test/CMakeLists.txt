find_path(CMOCKA_INCLUDE_DIR cmocka.h REQUIRED)
find_library(CMOCKA_LIBRARY cmocka REQUIRED)
include_directories(SYSTEM ${CMOCKA_INCLUDE_DIR})

add_compile_definitions(_GNU_SOURCE)

# spincue_core_test(NAME [SOURCES...]) builds NAME_test.c and registers it as core.NAME.
function(spincue_core_test name)
  add_executable(core_${name}_test ${name}_test.c ${ARGN})
  target_link_libraries(core_${name}_test PRIVATE spincue::core ${CMOCKA_LIBRARY} m)
  add_test(NAME core.${name} COMMAND core_${name}_test)
endfunction()

# It leaves the choice of the core to each program.
add_library(core_test_support OBJECT
            support/calls.c support/machine_parts.c support/pose.c support/scan.c support/shapes.c support/world.c)
target_include_directories(core_test_support PUBLIC . ../include)
target_link_libraries(core_test_support PUBLIC ${CMOCKA_LIBRARY} Threads::Threads ZLIB::ZLIB m)

foreach(name argument cue detail file find invariance lasting limits plain_parts polygon progress refine scene sharing size symmetry track
             quality rejection teach train verify)
  spincue_core_test(${name})
  target_link_libraries(core_${name}_test PRIVATE core_test_support)
endforeach()
target_compile_definitions(core_file_test PRIVATE
                           VERSION_1_FILE="${CMAKE_CURRENT_SOURCE_DIR}/lump-version-1.cue")

add_executable(core_thread_test thread_test.c)
target_link_libraries(core_thread_test PRIVATE core_test_support spincue_core_internals)
add_test(NAME core.thread COMMAND core_thread_test)
set_tests_properties(core.thread PROPERTIES TIMEOUT 900)

add_executable(core_edge_test edge_test.c)
target_link_libraries(core_edge_test PRIVATE core_test_support spincue_core_internals)
add_test(NAME core.edge COMMAND core_edge_test)

add_executable(core_pixels_test pixels_test.c)
target_link_libraries(core_pixels_test PRIVATE core_test_support spincue_core_internals)
add_test(NAME core.pixels COMMAND core_pixels_test)

# The core's own objects, on a heap that can be made to fail.
add_library(core_on_failing_heap SHARED support/failing_heap.c
            $<GENEX_EVAL:$<TARGET_PROPERTY:spincue_core,SOURCES>>)
target_include_directories(core_on_failing_heap PRIVATE .)
target_link_libraries(core_on_failing_heap PRIVATE ${core_dependencies})
target_link_options(core_on_failing_heap PRIVATE
                    LINKER:--wrap=malloc,--wrap=calloc,--wrap=aligned_alloc,--wrap=free)
add_executable(core_allocation_test allocation_test.c)
target_link_libraries(core_allocation_test PRIVATE core_test_support core_on_failing_heap)
add_test(NAME core.allocation COMMAND core_allocation_test)

file(GLOB public_headers CONFIGURE_DEPENDS ../include/spincue/*.h)
add_test(NAME core.symbols COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/symbols_test.sh ${CMAKE_NM}
                                   $<TARGET_FILE:spincue_core> ${public_headers})

if(SPINCUE_FUZZ)
  foreach(name floats model_file)
    add_executable(${name}_fuzzer fuzz/${name}_fuzzer.c)
    target_link_libraries(${name}_fuzzer PRIVATE core_test_support spincue::core)
    target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
    add_test(NAME fuzz.${name}
             COMMAND ${name}_fuzzer -seed=1 -runs=500 -len_control=0 -max_len=512 -timeout=120)
  endforeach()
endif()

add_subdirectory(stages)
