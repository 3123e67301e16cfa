#pragma once

#include <Eigen/Geometry>
#include <array>
#include <string>

#include "io/error.h"
#include "io/file.h"
#include "io/result_line.h"

namespace spincue::bench {

using io::Json;
using PoseRows = std::array<std::array<double, 4>, 4>;

inline Json readJson(const std::string& path) {
  return io::blaming(path, [&] { return Json::parse(io::readFile(path).bytes); });
}

inline Eigen::Isometry3d poseOf(const PoseRows& rows) {
  Eigen::Isometry3d pose;
  for (int i = 0; i < 4; ++i) pose.matrix().row(i) = Eigen::RowVector4d(rows[i].data());
  return pose;
}

inline PoseRows rowsOf(const Eigen::Isometry3d& pose) {
  PoseRows rows{};
  for (int i = 0; i < 4; ++i) Eigen::RowVector4d::Map(rows[i].data()) = pose.matrix().row(i);
  return rows;
}

}  // namespace spincue::bench
