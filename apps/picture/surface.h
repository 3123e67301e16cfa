#pragma once

#include <spincue/spincue.h>

#include <Eigen/Geometry>
#include <vector>

namespace spincue::picture {

inline Eigen::Isometry3d poseOf(const spincue_instance& instance) {
  return Eigen::Isometry3d(Eigen::Matrix<double, 4, 4, Eigen::RowMajor>(instance.scene_from_model));
}

// A model's sampled surface, in some pose.
struct Surface {
  explicit Surface(const spincue_model& model,
                   const Eigen::Isometry3d& pose = Eigen::Isometry3d::Identity());
  spincue_cloud view() const;

  std::vector<Eigen::Vector3d> points;
  std::vector<Eigen::Vector3f> normals;
  double spacing = 0;
};

}  // namespace spincue::picture
