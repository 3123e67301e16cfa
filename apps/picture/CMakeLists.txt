find_package(PkgConfig REQUIRED)
pkg_check_modules(cairo REQUIRED IMPORTED_TARGET cairo)

add_library(spincue_picture STATIC
  camera.cpp canvas.cpp model_picture.cpp outline.cpp raster.cpp scene_picture.cpp surface.cpp
  tag_layout.cpp)
target_link_libraries(spincue_picture PUBLIC spincue_io Eigen3::Eigen PRIVATE PkgConfig::cairo)
