// Seeded layouts of parts, in millimetres with z up. No two bodies overlap.
#pragma once

#include <optional>

#include "simulate/mesh.h"

namespace spincue::simulate {

enum class Finish : std::uint8_t { kMatte, kShiny, kBlack };

struct Body {
  Mesh mesh;
  Eigen::Isometry3d world_from_body = Eigen::Isometry3d::Identity();
  std::optional<std::size_t> model;  ///< none for clutter and furniture
  Finish finish = Finish::kMatte;    ///< black gives no return
};

struct Scene {
  std::vector<Body> bodies;
  /// The camera looks along its +z, with +y down the image.
  Eigen::Isometry3d world_from_camera = Eigen::Isometry3d::Identity();
};

struct Layout {
  std::size_t copies = 1;   ///< of each model; 0 leaves the models absent
  std::size_t clutter = 6;  ///< random figurines and machined parts of the models' size
  std::size_t cartons = 0;  ///< random boxes and cans
  double distance = 900;    ///< from the camera to the middle of the table or bin
  double elevation = 50;    ///< of the camera, in degrees above the table
  /// Floor area for each body, in squared model diameters. It grows if they do not fit a table.
  double room = 1.0;
};

/// Bodies resting side by side on a table, before a wall.
Scene tableScene(const std::vector<Mesh>& models, const Layout& layout, std::uint64_t seed);
/// Bodies dropped one after another into a bin. A `room` of 0.3 gives about two layers.
Scene binScene(const std::vector<Mesh>& models, const Layout& layout, std::uint64_t seed);

/// A camera that looks at the origin. Angles are in degrees; at azimuth 0 it stands towards -y.
Eigen::Isometry3d cameraPose(double distance, double elevation, double azimuth);

}  // namespace spincue::simulate
