// Aldoma, Tombari, Di Stefano and Vincze, "A Global Hypotheses Verification Method for 3D Object
// Recognition" (ECCV 2012), with the cost of pcl::GlobalHypothesesVerification. That class drops
// every model point that has a normal and so rejects all; the tuned peer needs one that works.
#pragma once

#include "bench/peers/clouds.h"

namespace spincue::bench {

// The nearest range along each direction from the sensor.
class RangeImage {
 public:
  // Each point covers a disc of about `spacing`.
  template <typename PointT>
  RangeImage(const pcl::PointCloud<PointT>& cloud, const Eigen::Vector3f& sensor, float spacing);
  // How far a point lies behind what the sensor saw; NaN where it saw nothing.
  float depthBehind(const Eigen::Vector3f& point) const;

 private:
  Eigen::Vector2f project(const Eigen::Vector3f& point) const;

  Eigen::Isometry3f view_from_world_;
  Eigen::AlignedBox2f bounds_;
  float pixel_ = 1;
  Eigen::ArrayXXf ranges_;
};

class GlobalVerification {
 public:
  // `scan` is all that the sensor saw, and `scene` the part of it to be explained. Both are
  // resampled at `voxel`, as are the models.
  GlobalVerification(const Cloud& scan, OrientedCloud::ConstPtr scene, float voxel,
                     float inlier_distance);

  struct Hypothesis {
    OrientedCloud::Ptr placed;
    std::vector<std::pair<pcl::index_t, float>> explained;  // scene points, with their weights
    std::size_t outliers = 0;
    float gain = 0;  // were it alone, clutter aside
  };

  // The points of a posed model that face the sensor and are not hidden by the model itself.
  OrientedCloud::Ptr facingSensor(const OrientedCloud& placed) const;
  Hypothesis measure(const OrientedCloud& model, const Eigen::Matrix4f& pose) const;
  // The subset of least cost.
  std::vector<bool> select(const std::vector<Hypothesis>& hypotheses) const;
  const pcl::search::KdTree<pcl::PointNormal>::Ptr& tree() const { return tree_; }

 private:
  std::vector<int> smoothSegments() const;
  std::vector<std::pair<pcl::index_t, float>> clutterAround(const Hypothesis& hypothesis,
                                                            const std::vector<int>& segments) const;

  Eigen::Vector3f sensor_;
  RangeImage seen_;
  OrientedCloud::ConstPtr scene_;
  pcl::search::KdTree<pcl::PointNormal>::Ptr tree_;
  float voxel_;
  float inlier_distance_;
};

}  // namespace spincue::bench
