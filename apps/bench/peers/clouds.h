// Steps that the PCL peers share. Their clouds are in metres, as PCL's defaults assume.
#pragma once

#include <pcl/pcl_config.h>
#include <pcl/point_cloud.h>
#include <pcl/point_types.h>
#include <pcl/search/kdtree.h>

#include <vector>

#include "bench/score.h"
#include "bench/suite.h"

namespace spincue::bench {

using Cloud = pcl::PointCloud<pcl::PointXYZ>;
using Normals = pcl::PointCloud<pcl::Normal>;
using OrientedCloud = pcl::PointCloud<pcl::PointNormal>;
using Shots = pcl::PointCloud<pcl::SHOT352>;

// Organized if the scan is, with NaN for missing returns.
Cloud::Ptr toPcl(const io::Cloud& scan, double metres_per_unit);
Points pointsOf(const Cloud& cloud);
Instance detectionOf(std::size_t part, const Eigen::Matrix4f& pose, float score,
                     double metres_per_unit);

// The fastest kd-tree that this PCL has. It keeps its index if given the same cloud again.
template <typename PointT>
typename pcl::search::KdTree<PointT>::Ptr fastTree();

template <typename PointT>
typename pcl::PointCloud<PointT>::Ptr voxelize(
    const typename pcl::PointCloud<PointT>::ConstPtr& cloud, float voxel);
// One of the cloud's own points from each cell.
Cloud::Ptr sampleUniformly(const Cloud::ConstPtr& cloud, float spacing);

// Points, each with a normal that faces the sensor.
struct Surface {
  Cloud::Ptr points = std::make_shared<Cloud>();
  Normals::Ptr normals = std::make_shared<Normals>();

  OrientedCloud::Ptr oriented() const;
};
// Leaves out points that get no normal.
Surface estimateNormals(const Cloud::ConstPtr& cloud, float radius, int threads);
Surface surfaceOf(const OrientedCloud& cloud);

// Drops up to three planes that are too wide to belong to a model.
Cloud::Ptr removePlanes(const Cloud::ConstPtr& cloud, float tolerance, float widest_model);

// Drops the keypoints that get no descriptor.
Shots::Ptr describe(Cloud::Ptr& keypoints, const Surface& surface, float radius, int threads);

// The model seen from 20 sides, in its own frame. A model that is a scan is its own only view.
std::vector<Surface> renderViews(const Part& part, double metres_per_unit, float voxel,
                                 float normal_radius, int threads);
OrientedCloud::Ptr mergeViews(const std::vector<Surface>& views, float voxel);

}  // namespace spincue::bench
