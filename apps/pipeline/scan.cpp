#include "pipeline/scan.h"

#include <omp.h>
#include <pcl/features/normal_3d_omp.h>
#include <pcl/octree/octree_pointcloud_voxelcentroid.h>
#include <spincue/cue_filter.h>

#include <algorithm>
#include <cstdint>
#include <limits>

#include "io/point.h"

namespace spincue::pipeline {
namespace {

// In scan extents. Floats resolve a scan that is this far from the origin; a point ten times
// further is a stray.
constexpr double kFar = 100;
constexpr double kNormalRadius = 2.5;  // in voxels
constexpr int kViews = 64;             // a bit for each in spincue_model_surface's masks
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

// NaN for a missing return.
Eigen::Vector3d pointAt(const spincue_cloud& cloud, std::size_t index) {
  const io::Point point = io::pointAt(cloud, index);
  return io::isReturn(point) ? Eigen::Vector3d(point.data()) : Eigen::Vector3d(kNan, kNan, kNan);
}

// A point of middling distance from the origin, which no stray is.
Eigen::Vector3d typicalPoint(const spincue_cloud& cloud) {
  std::vector<Eigen::Vector3d> points;
  for (std::size_t i = 0; i < cloud.count; ++i) {
    if (i < points.size() * (cloud.count / 100)) continue;
    const Eigen::Vector3d point = pointAt(cloud, i);
    if (point.allFinite()) points.push_back(point);
  }
  std::ranges::sort(points, [](const auto& a, const auto& b) { return a.norm() < b.norm(); });
  return points.empty() ? Eigen::Vector3d::Zero() : points[points.size() / 2];
}

}  // namespace

void check(const Runner& stage) {
  if (!stage.getStatus().ok()) throw Error(stage.getStatus().code, stage.getStatus().message);
}

int threadCount(int threads) { return threads > 0 ? threads : omp_get_max_threads(); }

Scan toScan(const spincue_cloud& cloud, int threads) {
  spincue_scene_report report{};
  Runner runner;
  runner.setNumberOfThreads(threads);
  runner.run([&](spincue_context* core) { return spincue_scene_describe(core, &cloud, &report); });
  check(runner);

  Scan scan{pcl::make_shared<Cloud>(), typicalPoint(cloud), report.scan_spacing,
            report.has_viewpoint};
  if (scan.origin.norm() < kFar * report.extent) scan.origin.setZero();
  scan.points->resize(cloud.count);
  if (cloud.width > 0 && cloud.count % cloud.width == 0) {
    scan.points->resize(cloud.width, cloud.count / cloud.width);
  }
  scan.points->is_dense = false;
  for (std::size_t i = 0; i < cloud.count; ++i) {
    Eigen::Vector3d point = pointAt(cloud, i) - scan.origin;
    if (point.norm() > 10 * kFar * report.extent) point.fill(kNan);
    (*scan.points)[i].getVector3fMap() = point.cast<float>();
  }
  const Eigen::Vector3d viewpoint(report.has_viewpoint ? report.viewpoint : cloud.viewpoint);
  scan.points->sensor_origin_.head<3>() = (viewpoint - scan.origin).cast<float>();
  return scan;
}

Cloud::ConstPtr cue(const Model& model, const Scan& scan, const Options& options) {
  CueFilter<pcl::PointXYZ> filter;
  filter.setNumberOfThreads(options.threads);
  filter.setModel(model);
  filter.setThreshold(options.cue_threshold);
  filter.setInputCloud(scan.points);
  const auto kept = pcl::make_shared<Cloud>();
  filter.filter(*kept);
  check(filter);
  return kept;
}

Surface resample(const Cloud::ConstPtr& cloud, double voxel, int threads) {
  // pcl::VoxelGrid gives up past 2^31 voxels in the cloud's box, which a room exceeds.
  pcl::octree::OctreePointCloudVoxelCentroid<pcl::PointXYZ> octree(voxel);
  octree.setInputCloud(cloud);
  octree.addPointsFromInputCloud();
  Cloud::VectorType centroids;
  octree.getVoxelCentroids(centroids);
  if (centroids.empty()) return {};
  const auto voxels = pcl::make_shared<Cloud>();
  voxels->assign(centroids.begin(), centroids.end());
  voxels->sensor_origin_ = cloud->sensor_origin_;

  pcl::NormalEstimationOMP<pcl::PointXYZ, pcl::Normal> estimator(threadCount(threads));
  estimator.setRadiusSearch(kNormalRadius * voxel);
  estimator.setInputCloud(voxels);
  Normals normals;
  estimator.compute(normals);

  Surface surface;
  for (std::size_t i = 0; i < normals.size(); ++i) {
    if (pcl::isFinite(normals[i])) surface.add((*voxels)[i], normals[i]);
  }
  return surface;
}

std::vector<View> trainingViews(const Model& model) {
  const spincue_model_info info = model.getInfo();
  Eigen::Matrix3Xd points(3, info.surface_points);
  Eigen::Matrix3Xf normals(3, info.surface_points);
  std::vector<std::uint64_t> seen_by(info.surface_points);
  spincue_model_surface(model.get(), points.data(), normals.data(), seen_by.data());
  const Eigen::Matrix3Xf centred = (points.colwise() - Eigen::Vector3d(info.centre)).cast<float>();

  std::vector<View> views;
  for (int number = 0; number < kViews; ++number) {
    View view{{}, Eigen::Vector3f::Zero()};
    for (Eigen::Index i = 0; i < centred.cols(); ++i) {
      if ((seen_by[i] >> number & 1) == 0) continue;
      view.surface.add({centred(0, i), centred(1, i), centred(2, i)},
                       pcl::Normal(normals(0, i), normals(1, i), normals(2, i)));
      view.direction += normals.col(i);
    }
    view.direction.normalize();
    if (view.surface.size() > info.surface_points / 20) views.push_back(std::move(view));
  }
  return views;
}

}  // namespace spincue::pipeline
