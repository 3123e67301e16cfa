#include "picture/surface.h"

namespace spincue::picture {

Surface::Surface(const spincue_model& model, const Eigen::Isometry3d& pose) {
  const spincue_model_info info = spincue_model_describe(&model);
  spacing = info.spacing;
  points.resize(info.surface_points);
  normals.resize(info.surface_points);
  spincue_model_surface(&model, points.front().data(), normals.front().data(), nullptr);
  for (Eigen::Vector3d& point : points) point = pose * point;
  for (Eigen::Vector3f& normal : normals) normal = pose.linear().cast<float>() * normal;
}

spincue_cloud Surface::view() const {
  spincue_cloud cloud{};
  cloud.points = points.data();
  cloud.count = points.size();
  cloud.stride = sizeof points[0];
  cloud.scalar = SPINCUE_FLOAT64;
  cloud.normals = normals.data();
  cloud.normal_stride = sizeof normals[0];
  return cloud;
}

}  // namespace spincue::picture
