// Simulated scenes with known poses, and the check that a search found just those.
#pragma once

#include "command.h"
#include "files.h"
#include "simulate/parts.h"
#include "simulate/sensor.h"

namespace spincue::test {

using Poses = std::vector<Eigen::Isometry3d>;

struct Example {
  simulate::Mesh model;
  Scan scan;
  Poses poses;
  std::vector<std::uint32_t> labels;  // 1 + the index in `poses`, or 0
  bool is_symmetric = false;

  Example unorganized() const;
  Example scaled(double factor) const;
  // Moves the scan, with its viewpoint, and the poses.
  Example moved(const Eigen::Isometry3d& motion) const;
};

// Half the width and height of the industrial scanner's image.
simulate::Sensor smallSensor();
Example exampleOf(const simulate::Mesh& model, const simulate::Scene& scene,
                  const simulate::Sensor& sensor = smallSensor());
// Two pipe fittings among clutter on a table, in millimetres.
simulate::Scene fittingScene();
const Example& fittings();
// A table top at z = 0, seen from above at a slant.
simulate::Scene bareTable(double distance = 800, double elevation = 55);

Eigen::Isometry3d poseIn(const Json& instance);

constexpr double kPoseTolerance = 0.015;  // of the model's size

// Each true pose is reported once, and nothing else is.
void expectFound(const Example& example, const Json& report, double tolerance = kPoseTolerance);
// Writes the example as "model.ply" and "scan.pcd", and searches it.
Json find(const Example& example, const Arguments& flags = {});

}  // namespace spincue::test
