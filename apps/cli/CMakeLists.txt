find_package(Boost REQUIRED)

add_executable(spincue
  advice.cpp cue.cpp demo.cpp find.cpp info.cpp instances.cpp keypoints.cpp labels.cpp main.cpp
  outputs.cpp pcl_module_loader.cpp poses.cpp progress.cpp refine.cpp report.cpp search.cpp
  session.cpp teach.cpp train.cpp views.cpp)
target_link_libraries(spincue PRIVATE spincue_io spincue_picture spincue_simulate CLI11::CLI11
                      Boost::boost)
target_link_options(spincue PRIVATE LINKER:--as-needed)
# Boost.Geometry 1.74 includes a header that Boost itself has deprecated.
set_property(SOURCE labels.cpp PROPERTY COMPILE_DEFINITIONS BOOST_ALLOW_DEPRECATED_HEADERS)

spincue_add_module(pcl_pipeline pcl_module.cpp spincue_pipeline)
add_dependencies(spincue spincue_pcl_pipeline spincue_readers)
