find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)
find_package(VTK REQUIRED QUIET COMPONENTS FiltersCore FiltersGeometry IOGeometry IOLegacy)
find_path(TINYOBJLOADER_INCLUDE_DIR tiny_obj_loader.h REQUIRED)

add_library(spincue_io STATIC
  cell.cpp claim.cpp cloud.cpp context.cpp depth_png.cpp file.cpp isolate.cpp model.cpp obj.cpp
  pcd.cpp ply.cpp polygons.cpp read.cpp result_line.cpp table.cpp table_layout.cpp
  text.cpp vtk.cpp write.cpp)
# Of the wrapper it uses only the file classes, which need no PCL.
target_include_directories(spincue_io PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..
                                             ${PROJECT_SOURCE_DIR}/pcl_wrapper/include)
target_include_directories(spincue_io SYSTEM PRIVATE ${TINYOBJLOADER_INCLUDE_DIR})
target_link_libraries(spincue_io
  PUBLIC spincue::core nlohmann_json::nlohmann_json
  PRIVATE pcl_io PNG::PNG
          VTK::FiltersCore VTK::FiltersGeometry VTK::IOGeometry VTK::IOLegacy)

# glibc has iconv, which is all that FindIconv asks. But conda's iconv.h comes first on the include
# path, and needs its own library.
find_library(ICONV_LIBRARY iconv)
if(ICONV_LIBRARY)
  target_link_libraries(spincue_io PRIVATE ${ICONV_LIBRARY})
endif()
