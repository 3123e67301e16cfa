#include "fit/sensors.h"

namespace spincue::fit {
namespace {

using simulate::Random;
using simulate::Sensor;

// 0, or with the given probability a value from the range.
double sometimes(double probability, double low, double high, Random& random) {
  return random.chance(probability) ? random.uniform(low, high) : 0;
}

// In these four, depths are in pixel widths and the baseline is a share of the distance.

Sensor speckle(Random& random) {
  Sensor sensor;
  const double step = random.logUniform(0.8, 3);
  const bool textbook = random.chance(0.15);  // with none of a real camera's smooth errors
  sensor.disparity_step = step;
  sensor.noise = step * random.uniform(textbook ? 0.2 : 0.03, 0.35);
  sensor.ripple = step * random.uniform(0.15, 0.5);
  sensor.jitter = random.uniform(0.2, 0.7);
  sensor.grazing_angle = random.uniform(62, textbook ? 76 : 88);
  sensor.baseline = sometimes(0.7, 0.04, 0.12, random);
  if (textbook) return sensor;
  sensor.swell = step * random.uniform(0.2, 1.1);
  sensor.wobble = random.uniform(0.5, 2.2);
  sensor.window = static_cast<int>(random.uniform(1.5, 5.3));
  sensor.artefacts.edge = random.uniform(8, 20);
  sensor.artefacts.fattening = static_cast<int>(sometimes(0.8, -3.2, 3.2, random));
  sensor.artefacts.edge_loss = sometimes(0.55, 1, 4, random);
  sensor.artefacts.blur = sometimes(0.4, 0.8, 2.5, random);
  sensor.artefacts.bridged = random.logUniform(6, 40);
  sensor.artefacts.lost_patches = sometimes(0.6, 0.001, 0.05, random);
  sensor.artefacts.filled = static_cast<int>(sometimes(0.2, 2, 12, random));
  return sensor;
}

Sensor stereo(Random& random) {
  Sensor sensor;
  sensor.noise = random.uniform(0.1, 0.6);
  sensor.ripple = random.uniform(0.3, 1.2);
  sensor.ripple_period = static_cast<int>(random.uniform(5, 14));
  sensor.swell = random.uniform(0.2, 1);
  sensor.wobble = random.uniform(0.3, 1.5);
  sensor.grazing_angle = random.uniform(74, 90);
  sensor.baseline = sometimes(0.5, 0.03, 0.12, random);
  sensor.reflections = sometimes(0.6, 1, 6, random);
  sensor.artefacts.edge = random.uniform(8, 30);
  sensor.artefacts.fattening = static_cast<int>(sometimes(0.6, -2.2, 2.5, random));
  sensor.artefacts.edge_loss = sometimes(0.3, 0.6, 1.6, random);
  sensor.artefacts.filled = static_cast<int>(sometimes(0.7, 3, 20, random));
  sensor.artefacts.blur = random.uniform(0.9, 4.2);
  sensor.artefacts.bridged = random.logUniform(12, 70);
  sensor.artefacts.lost_patches = sometimes(0.6, 0.002, 0.05, random);
  return sensor;
}

Sensor timeOfFlight(Random& random) {
  Sensor sensor;
  sensor.noise = random.uniform(0.3, 1.2);
  sensor.swell = random.uniform(0.3, 1.3);
  sensor.grazing_angle = random.uniform(70, 85);
  sensor.reflections = sometimes(0.5, 1, 5, random);
  sensor.artefacts.mixed = random.uniform(0.3, 1);
  sensor.artefacts.edge_loss = sometimes(0.3, 0.6, 1.5, random);
  sensor.artefacts.blur = random.uniform(0.4, 1.3);
  sensor.artefacts.bridged = random.logUniform(6, 40);
  sensor.artefacts.strays = sometimes(0.5, 0, 0.01, random);
  return sensor;
}

Sensor fringe(bool on_metal, Random& random) {
  Sensor sensor;
  sensor.noise = random.logUniform(0.04, 0.6);
  sensor.ripple = sometimes(0.6, 0, 0.25, random);
  sensor.swell = sometimes(0.6, 0, 0.6, random);
  sensor.grazing_angle = random.uniform(60, 84);
  sensor.baseline = sometimes(0.75, 0.03, 0.25, random);
  sensor.dropout = sometimes(0.3, 0, 0.03, random);
  sensor.artefacts.edge = random.uniform(4, 12);
  sensor.artefacts.edge_loss = sometimes(on_metal ? 0.6 : 0.25, 0.7, 2.4, random);
  sensor.artefacts.mixed = sometimes(0.3, 0.05, 0.6, random);
  sensor.artefacts.blur = sometimes(on_metal ? 0.7 : 0.4, 0.5, 1.6, random);
  sensor.artefacts.bridged = random.logUniform(3, 30);
  sensor.artefacts.lost_patches = sometimes(0.45, 0.005, 0.13, random);
  sensor.artefacts.strays = sometimes(0.35, 0, 0.012, random);
  if (on_metal) {
    sensor.shiny_angle = random.uniform(28, 65);
    sensor.reflections = sometimes(0.75, 0.5, 6, random);
  }
  return sensor;
}

}  // namespace

Sensor randomSensor(Camera camera, double distance, double focal, Random& random) {
  constexpr double kMetre = 1000;
  Sensor sensor = camera == Camera::kSpeckle  ? speckle(random)
                  : camera == Camera::kStereo ? stereo(random)
                  : camera == Camera::kTimeOfFlight
                      ? timeOfFlight(random)
                      : fringe(camera == Camera::kFringeOnMetal, random);
  const double pixel = distance / focal;
  sensor.focal = focal;
  sensor.baseline *= distance;
  sensor.artefacts.patch_size = static_cast<int>(random.logUniform(3, 22));
  for (double* length : {&sensor.reflections, &sensor.artefacts.edge, &sensor.artefacts.bridged})
    *length *= pixel;
  for (double* at_one_metre :
       {&sensor.noise, &sensor.ripple, &sensor.swell, &sensor.disparity_step})
    *at_one_metre *= pixel * std::pow(kMetre / distance, 2);
  return sensor;
}

}  // namespace spincue::fit
