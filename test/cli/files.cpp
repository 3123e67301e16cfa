#include "files.h"

#include <png.h>

#include <iomanip>
#include <sstream>

#include "command.h"

namespace spincue::test {
namespace {

template <typename Number>
void put(std::ostream& out, Number number, Encoding encoding) {
  std::string bytes(reinterpret_cast<const char*>(&number), sizeof number);
  if (encoding == Encoding::kBigEndian) std::ranges::reverse(bytes);
  if (encoding == Encoding::kAscii) {
    out << std::setprecision(sizeof number == 8 ? 17 : 9) << +number << ' ';
  } else {
    out << bytes;
  }
}

void putPoints(std::ostream& out, const Scan& scan, Encoding encoding) {
  for (std::size_t i = 0; i < scan.points.size(); ++i) {
    for (const double value : scan.points[i]) {
      scan.is_double ? put(out, value, encoding) : put(out, static_cast<float>(value), encoding);
    }
    for (int axis = 0; axis < 3 && !scan.normals.empty(); ++axis) {
      put(out, static_cast<float>(scan.normals[i][axis]), encoding);
    }
    if (encoding == Encoding::kAscii) out << '\n';
  }
}

}  // namespace

Points widened(const simulate::Points& points) {
  Points wide;
  for (const Eigen::Vector3f& point : points) wide.emplace_back(point.cast<double>());
  return wide;
}

Points finite(Points points) {
  const auto is_missing = [](const Eigen::Vector3d& point) { return !point.allFinite(); };
  std::erase_if(points, is_missing);
  return points;
}

std::string rowsOf(const Points& points, bool is_double) {
  std::ostringstream out;
  putPoints(out, {points, {}, 0, {0, 0, 0}, is_double}, Encoding::kAscii);
  return replaced(out.str(), " \n", "\n");
}

std::string savePcd(const std::string& path, const Scan& scan, Encoding encoding) {
  const bool has_normals = !scan.normals.empty();
  const std::size_t count = scan.points.size();
  std::ostringstream out;
  out << std::setprecision(17) << "# .PCD v0.7\nVERSION 0.7\nFIELDS x y z"
      << (has_normals ? " normal_x normal_y normal_z" : "") << "\nSIZE "
      << (scan.is_double ? "8 8 8" : "4 4 4") << (has_normals ? " 4 4 4" : "") << "\nTYPE F F F"
      << (has_normals ? " F F F" : "") << "\nWIDTH " << (scan.width > 0 ? scan.width : count)
      << "\nHEIGHT " << (scan.width > 0 ? count / scan.width : 1) << "\nVIEWPOINT "
      << scan.viewpoint.transpose() << " 1 0 0 0\nPOINTS " << count << "\nDATA "
      << (encoding == Encoding::kAscii ? "ascii" : "binary") << '\n';
  putPoints(out, scan, encoding);
  return save(path, out.str());
}

std::string savePly(const std::string& path, const Scan& scan, Encoding encoding,
                    const std::vector<std::array<std::uint32_t, 3>>& triangles) {
  const std::array formats{"ascii", "binary_little_endian", "binary_big_endian"};
  std::ostringstream out;
  out << "ply\nformat " << formats[static_cast<int>(encoding)] << " 1.0\ncomment a test\n"
      << "element vertex " << scan.points.size() << '\n';
  for (const char axis : {'x', 'y', 'z'}) {
    out << "property " << (scan.is_double ? "double " : "float ") << axis << '\n';
  }
  if (!scan.normals.empty()) out << "property float nx\nproperty float ny\nproperty float nz\n";
  out << "element face " << triangles.size()
      << "\nproperty list uchar int vertex_indices\nend_header\n";
  putPoints(out, scan, encoding);
  for (const auto& triangle : triangles) {
    put(out, std::uint8_t{3}, encoding);
    for (const std::uint32_t corner : triangle) put(out, corner, encoding);
    if (encoding == Encoding::kAscii) out << '\n';
  }
  return save(path, out.str());
}

std::string saveMesh(const std::string& path, const simulate::Mesh& mesh, Encoding encoding) {
  Scan vertices;
  vertices.points = widened(mesh.vertices);
  return savePly(path, vertices, encoding, mesh.triangles);
}

std::string saveObj(const std::string& path, const simulate::Mesh& mesh) {
  std::ostringstream out;
  out << "mtllib absent.mtl\no part\nvn 0 0 1\n"
      << replaced('\n' + rowsOf(widened(mesh.vertices)), "\n", "\nv ") << "0 0 0\nusemtl steel\n";
  for (const auto& [a, b, c] : mesh.triangles) {
    out << "f " << a + 1 << "//1 " << b + 1 << "//1 " << c + 1 << "//1\n";
  }
  return save(path, out.str());
}

std::string saveStl(const std::string& path, const simulate::Mesh& mesh, Encoding encoding) {
  const bool is_text = encoding == Encoding::kAscii;
  std::ostringstream out;
  // Many CAD programs start a binary file with "solid" too.
  out << std::left << std::setw(79) << "solid part" << '\n';
  if (!is_text) put(out, static_cast<std::uint32_t>(mesh.triangles.size()), encoding);
  for (const auto& triangle : mesh.triangles) {
    out << (is_text ? "facet normal 0 0 0\n outer loop\n" : std::string(12, '\0'));
    for (const std::uint32_t corner : triangle) {
      if (is_text) out << "  vertex ";
      for (const float value : mesh.vertices[corner]) put(out, value, encoding);
      if (is_text) out << '\n';
    }
    out << (is_text ? " endloop\nendfacet\n" : std::string(2, '\0'));
  }
  if (is_text) out << "endsolid part\n";
  return save(path, out.str());
}

std::string saveDepthPng(const std::string& path, const std::vector<std::uint16_t>& depths,
                         int width) {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = width;
  image.height = depths.size() / width;
  image.format = PNG_FORMAT_LINEAR_Y;
  EXPECT_TRUE(png_image_write_to_file(&image, path.c_str(), 0, depths.data(), 0, nullptr));
  return path;
}

Picture loadPicture(const std::string& path) {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  if (png_image_begin_read_from_file(&image, path.c_str()) == 0)
    throw std::runtime_error(image.message);
  image.format = PNG_FORMAT_RGB;
  Picture picture{static_cast<int>(image.width), static_cast<int>(image.height), {}};
  picture.pixels.resize(static_cast<std::size_t>(image.width) * image.height);
  EXPECT_TRUE(png_image_finish_read(&image, nullptr, picture.pixels.data(), 0, nullptr));
  return picture;
}

int pixelsLike(std::uint32_t colour, const Picture& picture, int panel, int panels) {
  const Eigen::Vector3d hue =
      Eigen::Vector3d(colour >> 16U, colour >> 8U & 255U, colour & 255U).normalized();
  int count = 0;
  for (std::size_t i = 0; i < picture.pixels.size(); ++i) {
    const Eigen::Vector3d pixel(picture.pixels[i][0], picture.pixels[i][1], picture.pixels[i][2]);
    const bool is_in_panel = static_cast<int>(i % picture.width) * panels / picture.width == panel;
    count += is_in_panel && pixel.norm() > 80 && pixel.normalized().dot(hue) > 0.998 ? 1 : 0;
  }
  return count;
}

}  // namespace spincue::test
