// Random scans with known poses, over a wide range of shapes, layouts and sensors.
#pragma once

#include "fit/catalogue.h"
#include "fit/places.h"
#include "fit/sensors.h"

namespace spincue::fit {

struct Shape {
  simulate::Mesh mesh;  // a cloud if it has no triangles
  Family family = Family::kCarton;
  double size = 0;
};

struct View {
  simulate::Scan scan;              // with no labels
  std::vector<std::size_t> sought;  // the models to seek in it, some of which are absent
  Place place = Place::kBare;
  Camera camera = Camera::kFringe;
};

// A few models, and scans of several layouts of them. No two trials share a shape.
struct Trial {
  std::vector<Shape> models;
  std::vector<View> views;
};

Trial randomTrial(std::uint64_t seed);

// One model of the family, and one scan of copies of it, which are as the model is.
Trial plainTrial(Family family, Place place, Camera camera, std::uint64_t seed);

}  // namespace spincue::fit
