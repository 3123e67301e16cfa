// The one way in for scans and meshes. Errors are FileError: one line, path first.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>

#include "io/cloud.h"
#include "io/error.h"

namespace spincue::io {

struct ReadOptions {
  std::optional<std::array<double, 4>> intrinsics;  // fx, fy, cx, cy of a depth PNG
  double depth_scale = 1;                           // scene units per step of a depth PNG
  std::optional<Point> viewpoint;                   // replaces the file's
  std::function<void(double done)> progress;        // may be empty
};

// PCD, PLY, OBJ, STL, VTK, XYZ, CSV, PTS or a depth PNG, by the path's extension.
Cloud readCloud(const std::string& path, const ReadOptions& options = {});

}  // namespace spincue::io
