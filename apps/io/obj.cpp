// OBJ, through tinyobjloader. PCL's reader pairs normals with the wrong vertices.
#define TINYOBJLOADER_IMPLEMENTATION
#define TINYOBJLOADER_USE_DOUBLE
#include <tiny_obj_loader.h>

#include <numeric>

#include "io/formats.h"
#include "io/text.h"

namespace spincue::io {
namespace {

// The statements that give the shape, in the plainest form, on their own lines. The library knows
// no wrapped lines or comments after a face. It would read a missing or malformed number as 0, and
// skip a face that was cut short or a free-form surface.
class PlainObj {
 public:
  explicit PlainObj(const Input& input) : lines_(input) {
    std::string statement;
    for (std::size_t written = 1; lines_.next();) {
      statement += trim(lines_.line().substr(0, lines_.line().find('#')));
      if (!statement.empty() && statement.back() == '\\') {
        statement.back() = ' ';
        continue;
      }
      text.append(lines_.lineNumber() - written, '\n');
      written = lines_.lineNumber();
      splitWords(statement, words_);
      if (!words_.empty()) addStatement();
      statement.clear();
    }
    if (!statement.empty()) fail("truncated: its last line is to be continued");
  }

  std::string text;
  bool fits_float = true;  // floats keep every digit of the vertices
  bool has_curves = false;

 private:
  void addStatement() {
    const std::string_view keyword = words_[0];
    if (keyword == "surf") {
      lines_.fail("holds free-form surfaces: export them as polygons, or as STEP");
    }
    has_curves = has_curves || keyword == "curv";
    if (keyword != "v" && keyword != "vn" && keyword != "f") return;
    if (words_.size() < 4) lines_.fail("fewer than three values");
    for (std::size_t i = 1; keyword != "f" && i < 4; ++i) {
      const double value = lines_.number(words_[i]);
      if (keyword == "vn") continue;
      if (!std::isfinite(value)) {
        lines_.fail(quote(words_[i]), " is not a coordinate that OBJ allows");
      }
      fits_float = fits_float && fitsFloat(value, words_[i]);
    }
    // Of a corner, only its vertex matters.
    for (const std::string_view word : words_) (text += word.substr(0, word.find('/'))) += ' ';
  }

  Lines lines_;
  Words words_;
};

}  // namespace

Cloud readObj(const Input& input) {
  const PlainObj plain(input);
  tinyobj::ObjReaderConfig config;
  config.triangulate = false;
  config.vertex_color = false;
  tinyobj::ObjReader reader;
  if (!reader.ParseFromString(withDecimalPoints(plain.text), "", config)) {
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

  if (plain.has_curves && polygons.sizes.empty()) fail("holds free-form curves, and no faces");

  Cloud cloud;
  cloud.count = attributes.vertices.size() / 3;
  cloud.addFields({"x", "y", "z"}, plain.fits_float ? kFloat32 : kFloat64,
                  attributes.vertices.data());
  // With faces, a normal belongs to a corner and the faces give the surface anyway.
  if (polygons.sizes.empty() && attributes.normals.size() == attributes.vertices.size()) {
    cloud.addFields({"normal_x", "normal_y", "normal_z"}, kFloat32, attributes.normals.data());
  }
  cloud.prepare();
  addPolygons(polygons, cloud);
  return cloud;
}

}  // namespace spincue::io
