// OBJ, through tinyobjloader. PCL's reader pairs normals with the wrong vertices.
#define TINYOBJLOADER_IMPLEMENTATION
#define TINYOBJLOADER_USE_DOUBLE
#include <tiny_obj_loader.h>

#include <numeric>

#include "io/formats.h"
#include "io/text.h"

namespace spincue::io {
namespace {

// The library would read a missing or malformed number as 0, and skip a face that was cut short.
// Returns whether floats keep every digit of the vertices.
bool checkLines(const Input& input) {
  bool fits_float = true;
  for (Lines lines(input); lines.next();) {
    const Words& words = lines.words();
    const bool is_vector = words[0] == "v" || words[0] == "vn";
    if ((is_vector || words[0] == "f") && words.size() < 4) lines.fail("fewer than three values");
    if (words.back() == "\\" && (is_vector || words[0] == "f")) {
      lines.fail("continues on the next line: save the file without line wrapping");
    }
    for (std::size_t i = 1; is_vector && i < 4; ++i) {
      const double value = lines.number(words[i]);
      if (words[0] != "v") continue;
      if (!std::isfinite(value))
        lines.fail(quote(words[i]), " is not a coordinate that OBJ allows");
      fits_float = fits_float && fitsFloat(value, words[i]);
    }
  }
  return fits_float;
}

}  // namespace

Cloud readObj(const Input& input) {
  const bool fits_float = checkLines(input);
  tinyobj::ObjReaderConfig config;
  config.triangulate = false;
  config.vertex_color = false;
  tinyobj::ObjReader reader;
  if (!reader.ParseFromString(withDecimalPoints(Lines(input).rest()), "", config)) {
    fail(reader.Error().substr(0, reader.Error().find('\n')));
  }
  const tinyobj::attrib_t& attributes = reader.GetAttrib();
  if (attributes.vertices.empty()) fail("holds no OBJ vertices");

  Polygons polygons;
  for (const tinyobj::shape_t& shape : reader.GetShapes()) {
    const auto& sizes = shape.mesh.num_face_vertices;
    if (std::accumulate(sizes.begin(), sizes.end(), std::size_t{0}) != shape.mesh.indices.size()) {
      fail("a face has more than 255 corners: save the mesh as triangles");
    }
    polygons.sizes.insert(polygons.sizes.end(), sizes.begin(), sizes.end());
    for (const tinyobj::index_t& corner : shape.mesh.indices) {
      polygons.addCorner(corner.vertex_index);
    }
  }

  Cloud cloud;
  cloud.count = attributes.vertices.size() / 3;
  cloud.addFields({"x", "y", "z"}, fits_float ? kFloat32 : kFloat64, attributes.vertices.data());
  // With faces, a normal belongs to a corner and the faces give the surface anyway.
  if (polygons.sizes.empty() && attributes.normals.size() == attributes.vertices.size()) {
    cloud.addFields({"normal_x", "normal_y", "normal_z"}, kFloat32, attributes.normals.data());
  }
  cloud.prepare();
  addPolygons(polygons, cloud);
  return cloud;
}

}  // namespace spincue::io
