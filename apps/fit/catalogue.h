// Random shapes of the kinds that users seek. None is a model of any benchmark suite.
#pragma once

#include "simulate/mesh.h"
#include "simulate/random.h"

namespace spincue::fit {

enum class Family { kFigurine, kMachined, kToy, kVessel, kHousing, kShell, kPlain, kFurniture };

struct Shape {
  simulate::Mesh mesh;
  bool symmetric = false;  // poses that cover the same surface are all right
};

// Of unit diameter.
Shape randomShape(Family family, simulate::Random& random);

}  // namespace spincue::fit
