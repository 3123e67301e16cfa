// Random scans with known poses, over a wide range of shapes, layouts and sensors.
#pragma once

#include "fit/catalogue.h"
#include "simulate/sensor.h"

namespace spincue::fit {

// Scans of one layout, and the models to seek in them. Some of those are absent.
struct Trial {
  std::vector<Shape> models;  // one with no triangles is a partial scan, taken from the origin
  std::vector<simulate::Scan> scans;
};

Trial randomTrial(std::uint64_t seed);

}  // namespace spincue::fit
