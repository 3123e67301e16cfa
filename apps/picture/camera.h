#pragma once

#include <spincue/spincue.h>

#include <Eigen/Geometry>
#include <vector>

namespace spincue::picture {

// A pinhole camera with x to the right, y down and z ahead.
struct Camera {
  Eigen::Isometry3d camera_from_world = Eigen::Isometry3d::Identity();
  double focal = 1;
  Eigen::Vector2d centre = Eigen::Vector2d::Zero();
  int width = 0;
  int height = 0;

  // Column, row and depth. The first two mean nothing unless the depth is positive.
  Eigen::Vector3d project(const Eigen::Vector3d& world) const {
    const Eigen::Vector3d seen = camera_from_world * world;
    return {centre.x() + focal * seen.x() / seen.z(), centre.y() + focal * seen.y() / seen.z(),
            seen.z()};
  }
  bool shows(const Eigen::Vector3d& projected) const {
    return projected.z() > 0 && projected.x() >= 0 && projected.x() < width && projected.y() >= 0 &&
           projected.y() < height;
  }

  // `up` need only be roughly so.
  void aim(const Eigen::Vector3d& eye, const Eigen::Vector3d& ahead, const Eigen::Vector3d& up);
};

// At the sensor if the scan lies before it, else above the scan; zoomed to fill `width` columns.
Camera cameraFor(const spincue_cloud& scene, const spincue_scene_report& measured, int width);

}  // namespace spincue::picture
