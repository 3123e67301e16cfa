find_package(Boost REQUIRED)

add_executable(spincue
  advice.cpp cue.cpp demo.cpp find.cpp info.cpp keypoints.cpp labels.cpp main.cpp outputs.cpp
  pcl_module_loader.cpp progress.cpp report.cpp search.cpp session.cpp train.cpp views.cpp)
target_link_libraries(spincue PRIVATE spincue_io spincue_picture spincue_simulate CLI11::CLI11
                      Boost::boost ${CMAKE_DL_LIBS})
target_link_options(spincue PRIVATE LINKER:--as-needed)
# Boost.Geometry 1.74 includes a header that Boost itself has deprecated.
set_property(SOURCE labels.cpp PROPERTY COMPILE_DEFINITIONS BOOST_ALLOW_DEPRECATED_HEADERS)

# The build tree and the installed tree keep the module at the same place, seen from the program.
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
target_compile_definitions(spincue PRIVATE
  SPINCUE_PCL_MODULE="${bin_to_lib}/spincue/pcl_pipeline${CMAKE_SHARED_MODULE_SUFFIX}")
add_library(spincue_pcl_module MODULE pcl_module.cpp)
target_link_libraries(spincue_pcl_module PRIVATE spincue_pipeline)
set_target_properties(spincue_pcl_module PROPERTIES
  PREFIX ""
  OUTPUT_NAME pcl_pipeline
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${bin_to_lib}/spincue
  INSTALL_RPATH "$ORIGIN/.."
  INSTALL_RPATH_USE_LINK_PATH ON)
add_dependencies(spincue spincue_pcl_module)
install(TARGETS spincue_pcl_module LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/spincue)
