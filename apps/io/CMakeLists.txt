find_package(liblzf REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)
find_package(TIFF 4.5 REQUIRED)
find_path(TINYOBJLOADER_INCLUDE_DIR tiny_obj_loader.h REQUIRED)

add_library(spincue_io STATIC
  cell.cpp claim.cpp cloud.cpp context.cpp file.cpp image.cpp isolate.cpp model.cpp module.cpp
  npy.cpp obj.cpp pcd.cpp ply.cpp png.cpp polygons.cpp read.cpp result_line.cpp stl.cpp table.cpp
  table_layout.cpp text.cpp tiff.cpp write.cpp)
set_property(TARGET spincue_io PROPERTY POSITION_INDEPENDENT_CODE ON)
# Of the wrapper it uses only the file classes, which need no PCL.
target_include_directories(spincue_io PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..
                                             ${PROJECT_SOURCE_DIR}/pcl_wrapper/include)
target_include_directories(spincue_io SYSTEM PRIVATE ${TINYOBJLOADER_INCLUDE_DIR})
target_link_libraries(spincue_io
  PUBLIC spincue::core nlohmann_json::nlohmann_json
  PRIVATE liblzf::liblzf PNG::PNG TIFF::TIFF ${CMAKE_DL_LIBS})

# glibc has iconv, which is all that FindIconv asks. But conda's iconv.h comes first on the include
# path, and needs its own library.
find_library(ICONV_LIBRARY iconv)
if(ICONV_LIBRARY)
  target_link_libraries(spincue_io PRIVATE ${ICONV_LIBRARY})
endif()

# The build tree and the installed tree keep the modules at the same place, seen from the program.
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_property(SOURCE module.cpp PROPERTY COMPILE_DEFINITIONS SPINCUE_MODULES="${bin_to_lib}/spincue")
set_property(GLOBAL PROPERTY SPINCUE_MODULE_DIR ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${bin_to_lib}/spincue)

# Builds SOURCE, linked to the libraries that follow, as the module that io::loadModule calls NAME.
function(spincue_add_module name source)
  get_property(folder GLOBAL PROPERTY SPINCUE_MODULE_DIR)
  add_library(spincue_${name} MODULE ${source})
  target_link_libraries(spincue_${name} PRIVATE ${ARGN})
  target_link_options(spincue_${name} PRIVATE LINKER:--as-needed)
  set_target_properties(spincue_${name} PROPERTIES
    PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${folder}
    INSTALL_RPATH "$ORIGIN/.." INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS spincue_${name} LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/spincue)
endfunction()

add_subdirectory(modules)
