#pragma once

#include <functional>

#include "simulate/mesh.h"

namespace spincue::simulate {

/// A shape as its signed distance, negative inside. It may understate the distance.
using Solid = std::function<double(const Eigen::Vector3d&)>;

Solid block(const Eigen::Vector3d& centre, const Eigen::Vector3d& size);
/// A cylinder with flat ends.
Solid rod(const Eigen::Vector3d& from, const Eigen::Vector3d& to, double radius);
/// A cone with round ends.
Solid limb(const Eigen::Vector3d& from, const Eigen::Vector3d& to, double from_radius,
           double to_radius);
/// `fillet` is the width over which the two blend.
Solid join(Solid first, Solid second, double fillet = 0);
Solid cut(Solid body, Solid tool);

/// Meshes a solid that lies within `reach` of the origin, on a grid of `cell` (surface nets).
Mesh tessellate(const Solid& solid, double reach, double cell);

}  // namespace spincue::simulate
