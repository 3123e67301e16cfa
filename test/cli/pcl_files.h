// Files as PCL itself writes and reads them.
#pragma once

#include <map>
#include <string>

#include "files.h"

namespace spincue::test {

// Each field's first number, for each point. A packed colour is given as the integer 0xRRGGBB.
struct Loaded {
  std::vector<std::string> names;
  std::map<std::string, std::vector<double>> values;
  std::map<std::string, std::string> types;  // such as "float32"
  std::size_t width = 0;
  Eigen::Vector3d viewpoint = Eigen::Vector3d::Zero();

  Points points() const;
};
Loaded loadWithPcl(const std::string& path);

// Beside x, y and z, point i has rgb 0x010203 * (i % 80), intensity i / 4, label i and ring i % 64.
// The names are "ascii.pcd", "binary.pcd", "compressed.pcd", "ascii.ply" and "binary.ply".
std::vector<std::string> saveRichCloudsWithPcl(const Points& points);

// By the path's extension: VTK, OBJ or STL.
std::string saveMeshWithPcl(const std::string& path, const simulate::Mesh& mesh, bool is_binary);

}  // namespace spincue::test
