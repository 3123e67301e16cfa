if(NOT SPINCUE_BUILD_EXTRAS)
  return()
endif()

find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_library(LZ4_LIBRARY lz4 REQUIRED) # FLANN's headers call it

add_library(spincue_example_main STATIC example.cpp)
target_link_libraries(spincue_example_main PUBLIC spincue_pipeline
                      PRIVATE spincue_io CLI11::CLI11 nlohmann_json::nlohmann_json)

foreach(name paper shot)
  add_executable(spincue-example-${name} ${name}_pipeline.cpp)
  target_link_libraries(spincue-example-${name} PRIVATE spincue_example_main)
endforeach()
target_link_libraries(spincue-example-shot PRIVATE pcl_features pcl_filters ${LZ4_LIBRARY})
