#pragma once

#include <pcl/point_types.h>
#include <pcl/registration/transformation_estimation_point_to_plane_lls.h>

namespace spincue::pipeline {

// The step for every point-to-plane ICP. PCL's own inverts a singular matrix when the matches leave
// a motion free, as on a plane. That makes the points NaN, and the next search of the kd-tree
// aborts the program. Such a step is not taken.
class FinitePlaneFit
    : public pcl::registration::TransformationEstimationPointToPlaneLLS<pcl::PointNormal,
                                                                        pcl::PointNormal> {
 public:
  using TransformationEstimationPointToPlaneLLS::estimateRigidTransformation;

  void estimateRigidTransformation(const pcl::PointCloud<pcl::PointNormal>& source,
                                   const pcl::PointCloud<pcl::PointNormal>& target,
                                   const pcl::Correspondences& matches,
                                   Matrix4& step) const override {
    TransformationEstimationPointToPlaneLLS::estimateRigidTransformation(source, target, matches,
                                                                         step);
    if (!step.allFinite()) step.setIdentity();
  }
};

}  // namespace spincue::pipeline
