// Scenes and models as PCL's classes want them: floats near the origin, evenly spaced, with
// normals.
#pragma once

#include <pcl/point_cloud.h>
#include <pcl/point_types.h>
#include <spincue/instance.h>
#include <spincue/model.h>
#include <spincue/runner.h>

#include <vector>

#include "pipeline/types.h"

namespace spincue::pipeline {

using Cloud = pcl::PointCloud<pcl::PointXYZ>;
using Normals = pcl::PointCloud<pcl::Normal>;

struct Scan {
  Cloud::Ptr points;       // missing returns are NaN
  Eigen::Vector3d origin;  // of the points, in the caller's frame
  double spacing = 0;
  bool has_viewpoint = false;  // if so, it is points->sensor_origin_
};

struct Surface {
  Cloud::Ptr points = pcl::make_shared<Cloud>();
  Normals::Ptr normals = pcl::make_shared<Normals>();

  std::size_t size() const { return points->size(); }
  void add(const pcl::PointXYZ& point, const pcl::Normal& normal) {
    points->push_back(point);
    normals->push_back(normal);
  }
};

// What one training view sees of a model, about the model's centre. Any leading part of the surface
// is spread evenly.
struct View {
  Surface surface;
  Eigen::Vector3f direction;  // from the model towards the camera
};

// Throws Error unless the stage's last call succeeded.
void check(const Runner& stage);
// 0 stands for all cores.
int threadCount(int threads);

Scan toScan(const spincue_cloud& cloud, int threads);

// The points that may lie on the model.
Cloud::ConstPtr cue(const Model& model, const Scan& scan, const Options& options);

// A point per voxel, with a normal that faces the cloud's sensor_origin_.
Surface resample(const Cloud::ConstPtr& cloud, double voxel, int threads);

// The views that see a fair part of the model: all of them, unless it is a partial scan.
std::vector<View> trainingViews(const Model& model);

}  // namespace spincue::pipeline
