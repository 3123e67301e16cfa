// A depth camera. Lengths are in millimetres.
#pragma once

#include "simulate/artefacts.h"
#include "simulate/scene.h"

namespace spincue::simulate {

/// The defaults are a perfect 640 x 480 camera.
struct Sensor {
  int width = 640;
  int height = 480;
  double focal = 575;  ///< in pixels; the principal point is (width / 2, height / 2)
  /// The next four hold at a depth of one metre, and grow with its square.
  double noise = 0;           ///< standard deviation of depth, independent between pixels
  double ripple = 0;          ///< the same, but smooth over several pixels
  double swell = 0;           ///< the same, but smooth over tens of pixels
  double disparity_step = 0;  ///< between the depths that the sensor can tell apart
  double depth_step = 0;      ///< of the stored image, at any depth
  double jitter = 0;          ///< sideways error in pixels, which frays outlines
  double wobble = 0;          ///< the same, but smooth, which bends them
  int window = 0;             ///< radius in pixels of the patch that is matched, which blurs detail
  double grazing_angle = 90;  ///< returns fade out over the 10 degrees of incidence past this
  double dropout = 0;         ///< share of pixels lost at random
  double baseline = 0;        ///< to the projector, whose shadows give no return
  int ripple_period = 6;      ///< in pixels
  double shiny_angle = 90;  ///< the grazing angle of a shiny body, which varies from place to place
  double reflections = 0;   ///< about how far the depth is off in spots on a shiny body
  Artefacts artefacts;
};

/// A consumer camera of the first Kinect's kind.
Sensor kinect();
/// An industrial scanner, with a narrower view and a fifth of the noise.
Sensor structuredLight();

struct Placement {
  std::size_t model = 0;
  Eigen::Isometry3d scene_from_model = Eigen::Isometry3d::Identity();
  /// The share of the body's silhouette that is inside the image and not hidden.
  double visible = 0;
};

struct Scan {
  int width = 0;  ///< 0 if the points are unorganized
  Points points;  ///< row by row; NaN where nothing returned
  /// For each point, 1 + the index in `truth` of the body that it lies on, or 0.
  std::vector<std::uint32_t> labels;
  std::vector<Placement> truth;
};

/// The scene in the camera's frame: the sensor is at the origin, looking along +z.
Scan scan(const Scene& scene, const Sensor& sensor, std::uint64_t seed);

}  // namespace spincue::simulate
