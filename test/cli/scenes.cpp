#include "scenes.h"

namespace spincue::test {
namespace {

// The mean distance between the model's points in two poses: to the same point or, for a symmetric
// model, to the nearest. The nearest of a finite sample is about 0.4% of the model's size away.
double poseError(const Example& example, const Points& surface, const Eigen::Isometry3d& found,
                 const Eigen::Isometry3d& truth) {
  constexpr std::size_t kProbes = 40;
  const Eigen::Isometry3d drift = truth.inverse() * found;
  double sum = 0;
  for (std::size_t probe = 0; probe < kProbes; ++probe) {
    const Eigen::Vector3d& point = surface[probe * surface.size() / kProbes];
    const Eigen::Vector3d moved = drift * point;
    double distance = (moved - point).norm();
    for (std::size_t i = 0; example.is_symmetric && i < surface.size(); ++i) {
      distance = std::min(distance, (moved - surface[i]).norm());
    }
    sum += distance;
  }
  return sum / kProbes;
}

Json scoresIn(const Json& instances) {
  Json scores;
  for (const Json& instance : instances) scores.push_back(instance.at("score"));
  return scores;
}

}  // namespace

Example Example::unorganized() const {
  Example result = *this;
  result.scan.points = finite(scan.points);
  result.scan.width = 0;
  result.labels.clear();
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (scan.points[i].allFinite()) result.labels.push_back(labels[i]);
  }
  return result;
}

Example Example::scaled(double factor) const {
  Example result = *this;
  result.model = simulate::scaled(model, factor);
  for (Eigen::Vector3d& point : result.scan.points) point *= factor;
  for (Eigen::Isometry3d& pose : result.poses) pose.translation() *= factor;
  return result;
}

Example Example::moved(const Eigen::Isometry3d& motion) const {
  Example result = *this;
  for (Eigen::Vector3d& point : result.scan.points) point = motion * point;
  result.scan.viewpoint = motion * scan.viewpoint;
  for (Eigen::Isometry3d& pose : result.poses) pose = motion * pose;
  return result;
}

simulate::Sensor smallSensor() {
  simulate::Sensor sensor = simulate::structuredLight();
  sensor.width /= 2;
  sensor.height /= 2;
  sensor.focal /= 2;
  return sensor;
}

Example exampleOf(const simulate::Mesh& model, const simulate::Scene& scene,
                  const simulate::Sensor& sensor) {
  const simulate::Scan scan = simulate::scan(scene, sensor, 1);
  Example example;
  example.model = model;
  example.scan.points = widened(scan.points);
  example.scan.width = scan.width;
  example.labels = scan.labels;
  for (const simulate::Placement& truth : scan.truth) {
    EXPECT_GT(truth.visible, 0.6) << "the test's own scene hides a part";
    example.poses.push_back(truth.scene_from_model);
  }
  return example;
}

simulate::Scene fittingScene() {
  simulate::Layout layout;
  layout.copies = 2;
  layout.clutter = 1;
  layout.cartons = 2;
  return simulate::tableScene({simulate::pipeFitting()}, layout, 1);
}

const Example& fittings() {
  static const Example example = exampleOf(simulate::pipeFitting(), fittingScene());
  return example;
}

simulate::Scene bareTable(double distance, double elevation) {
  const Eigen::Isometry3d below(Eigen::Translation3d(0, 0, -10));
  return {{{simulate::box(3000, 3000, 20), below, std::nullopt}},
          simulate::cameraPose(distance, elevation, 20)};
}

Eigen::Isometry3d poseIn(const Json& instance) {
  Eigen::Isometry3d pose;
  for (int i = 0; i < 16; ++i)
    pose.matrix()(i / 4, i % 4) = instance.at("pose").at(i / 4).at(i % 4);
  return pose;
}

void expectFound(const Example& example, const Json& report, double tolerance) {
  const Json& instances = report.at("instances");
  EXPECT_EQ(instances.size(), example.poses.size())
      << report.value("notes", Json()) << " scores: " << scoresIn(instances);
  const Points surface =
      widened(simulate::sampleSurface(example.model, example.is_symmetric ? 20000 : 200));
  const double diameter = simulate::diameter(example.model.vertices);
  for (const Eigen::Isometry3d& truth : example.poses) {
    double least = INFINITY;
    for (const Json& instance : instances) {
      const Eigen::Isometry3d pose = poseIn(instance);
      if ((pose * surface[0] - truth * surface[0]).norm() > 2 * diameter) continue;
      least = std::min(least, poseError(example, surface, pose, truth));
    }
    EXPECT_LT(least / diameter, tolerance);
  }
}

Json find(const Example& example, const Arguments& flags) {
  return report(Arguments{"find", "-m", saveMesh("model.ply", example.model),
                          savePcd("scan.pcd", example.scan)} +
                flags);
}

}  // namespace spincue::test
