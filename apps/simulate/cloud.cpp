#include "simulate/cloud.h"

namespace spincue::simulate {

Mesh meshOf(const io::Cloud& cloud) {
  Mesh mesh;
  const spincue_cloud view = cloud.view();
  for (std::size_t i = 0; i < cloud.count; ++i) {
    mesh.vertices.emplace_back(Eigen::Vector3d(io::pointAt(view, i).data()).cast<float>());
  }
  for (std::size_t i = 0; i < cloud.triangles.size(); i += 3) {
    mesh.triangles.push_back({cloud.triangles[i], cloud.triangles[i + 1], cloud.triangles[i + 2]});
  }
  return mesh;
}

io::Cloud cloudOf(const Points& points, std::size_t width) {
  io::Cloud cloud;
  cloud.count = points.size();
  cloud.width = width;
  cloud.addFields({"x", "y", "z"}, io::kFloat32, reinterpret_cast<const float*>(points.data()));
  cloud.prepare();
  return cloud;
}

io::Cloud cloudOf(const Mesh& mesh) {
  io::Cloud cloud = cloudOf(mesh.vertices);
  for (const auto& corners : mesh.triangles) {
    cloud.triangles.insert(cloud.triangles.end(), corners.begin(), corners.end());
  }
  return cloud;
}

}  // namespace spincue::simulate
