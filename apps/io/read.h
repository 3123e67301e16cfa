// The one way in for scans and meshes. Errors are FileError: one line, path first.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>

#include "io/cloud.h"
#include "io/error.h"

namespace spincue::io {

// The columns of x, y and z in rows of text: each a name in the header, or a number from 1.
using Columns = std::optional<std::array<std::string, 3>>;

struct ReadOptions {
  std::optional<std::array<double, 4>> intrinsics;  // fx, fy, cx, cy of a depth image
  double depth_scale = 1;                           // scene units per unit of an image's numbers
  Columns columns;
  std::optional<Point> viewpoint;             // replaces the file's
  std::function<void(double done)> progress;  // may be empty
};

// The path's extension picks the format.
Cloud readCloud(const std::string& path, const ReadOptions& options = {});

// Whether the file states its unit, and so is read in millimetres. Others keep their numbers.
bool isReadInMillimetres(const std::string& path);

}  // namespace spincue::io
