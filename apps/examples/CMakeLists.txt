add_library(spincue_example_main STATIC example.cpp)
target_link_libraries(spincue_example_main PUBLIC spincue_pipeline
                      PRIVATE spincue_io CLI11::CLI11)

foreach(name paper shot)
  add_executable(spincue-example-${name} ${name}_pipeline.cpp)
  target_link_libraries(spincue-example-${name} PRIVATE spincue_example_main)
endforeach()
target_link_libraries(spincue-example-shot PRIVATE pcl_features pcl_filters)
