// A scan as a camera sees it.
#pragma once

#include <cstdint>
#include <vector>

#include "picture/camera.h"

namespace spincue::picture {

inline constexpr std::uint32_t kNoPoint = UINT32_MAX;

struct Raster {
  Raster(const spincue_cloud& scene, const Camera& camera);

  // For each pixel, row by row:
  std::vector<std::uint32_t> points;  // the point that it shows, or kNoPoint
  std::vector<float> light;           // its shading, from 0 to 1
};

// How bright a surface is, from 0 to 1, given its unit normal in the camera's frame.
double lightOn(const Eigen::Vector3d& normal);

}  // namespace spincue::picture
