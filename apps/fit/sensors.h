// Depth cameras of each kind, with every error drawn from a wide range.
#pragma once

#include "simulate/sensor.h"

namespace spincue::fit {

enum class Camera : std::uint8_t {
  kSpeckle,  // a consumer camera of the Kinect's kind
  kStereo,   // one that rounds edges, and bridges gaps
  kTimeOfFlight,
  kFringe,  // an industrial scanner
  kFringeOnMetal
};
inline constexpr std::array kCameraNames{"speckle", "stereo", "time of flight", "fringe",
                                         "fringe on metal"};

// The errors are in proportion to a pixel's width at `distance`.
simulate::Sensor randomSensor(Camera camera, double distance, double focal,
                              simulate::Random& random);

}  // namespace spincue::fit
