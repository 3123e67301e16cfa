// How far a reported pose is from the true one.
#pragma once

#include <algorithm>

#include "simulate/mesh.h"

namespace spincue::simulate {

/// Below this error, in diameters, a pose is right.
inline constexpr double kRightPose = 0.1;

/// The mean distance that `slip` moves a part's `probes`. For a symmetric part, three times their
/// mean distance from its surface, if that is less.
template <typename DistanceToSurface>
double poseError(const Eigen::Isometry3d& slip, const Points& probes, bool symmetric,
                 const DistanceToSurface& distance_to_surface) {
  double direct = 0;
  double closest = 0;
  for (const Eigen::Vector3f& probe : probes) {
    const Eigen::Vector3d at = slip * probe.cast<double>();
    direct += (at - probe.cast<double>()).norm();
    if (symmetric) closest += distance_to_surface(at);
  }
  return (symmetric ? std::min(direct, 3 * closest) : direct) / static_cast<double>(probes.size());
}

}  // namespace spincue::simulate
