// Random shapes of the kinds that users seek. None is a model of any benchmark suite.
#pragma once

#include "simulate/mesh.h"
#include "simulate/random.h"

namespace spincue::fit {

enum class Family : std::uint8_t {
  kFastener,
  kNut,
  kWasher,
  kBar,
  kShaft,
  kWheel,
  kPlate,
  kBentSheet,
  kFitting,
  kForging,
  kMachined,
  kShell,
  kCarton,
  kBottle,
  kCup,
  kMug,
  kHousing,
  kToy,
  kFigurine,
  kFurniture
};
inline constexpr std::array kFamilyNames{
    "fastener",   "nut",     "washer",  "bar",      "shaft",    "wheel",    "plate",
    "bent sheet", "fitting", "forging", "machined", "shell",    "carton",   "bottle",
    "cup",        "mug",     "housing", "toy",      "figurine", "furniture"};

// The diameter or, for a slender shape, the root of its area.
double sizeOf(const simulate::Mesh& mesh);

// About its centroid, and of unit size.
simulate::Mesh randomShape(Family family, simulate::Random& random);

// With a boss, a label or a burr, half sunk into its surface.
simulate::Mesh withDetail(simulate::Mesh mesh, double size, simulate::Random& random);

// No real part is quite its model. `error` is about the mean difference over the size. With it come
// an error of scale, and sometimes a detail that the model leaves out.
simulate::Mesh asManufactured(simulate::Mesh mesh, double size, double error,
                              simulate::Random& random);

}  // namespace spincue::fit
