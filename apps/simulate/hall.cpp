#include "simulate/hall.h"

#include <algorithm>
#include <stdexcept>

#include "simulate/parts.h"
#include "simulate/pile.h"

namespace spincue::simulate {
namespace {

using Eigen::Isometry3d;
using Eigen::Vector3d;

constexpr double kBay = 3000;
constexpr std::size_t kPointsPerBay = 500000;

/// A laser scanner that sees a whole bay with somewhat more points than are kept.
Sensor station() {
  Sensor sensor;
  sensor.width = 1500;
  sensor.height = 1300;
  sensor.focal = 1250;
  sensor.noise = 0.035;  // 0.7 mm at the middle of the bay
  sensor.grazing_angle = 75;
  return sensor;
}

std::vector<Mesh> furniture(Random& random) {
  constexpr int kCells = 40;
  std::vector<Mesh> meshes;
  for (int i = 0; i < 3; ++i) {
    const Vector3d size{random.uniform(400, 900), random.uniform(300, 600),
                        random.uniform(150, 500)};
    meshes.push_back(i == 0 ? cylinder(size.y() / 2, size.x()) : box(size.x(), size.y(), size.z()));
  }
  for (int i = 0; i < 6; ++i) {
    const double size = random.uniform(200, 700);
    meshes.push_back((i % 3 == 0 ? figurine : machinedPart)(random.next(), size, kCells));
  }
  return meshes;
}

Scene bayScene(const std::vector<Mesh>& models, const std::vector<std::size_t>& wanted,
               Random& random) {
  Scene scene;
  scene.world_from_camera = cameraPose(4500, 60, random.uniform(-30, 30));
  Pile pile(kBay - 200, kBay - 200, 10);
  for (const std::size_t model : wanted) {
    const auto pose = pile.rest(models[model], random);
    if (!pose) {
      throw std::invalid_argument("the parts do not fit in a hall of so few points");
    }
    scene.bodies.push_back({models[model], *pose, model});
  }
  for (const Mesh& mesh : furniture(random)) {
    if (const auto pose = pile.rest(mesh, random)) {
      scene.bodies.push_back({mesh, *pose, std::nullopt});
    }
  }
  const double partition = random.uniform(300, 1200);
  scene.bodies.push_back({box(kBay - 600, 80, partition),
                          Isometry3d(Eigen::Translation3d(0, kBay / 2 - 50, partition / 2)),
                          std::nullopt});
  scene.bodies.push_back(
      {box(2 * kBay, 2 * kBay, 2), Isometry3d(Eigen::Translation3d(0, 0, -1)), std::nullopt});
  return scene;
}

/// Appends `count` of the points that lie in the bay, chosen at random and kept in order.
void appendBay(const Scan& view, const Isometry3d& bay_from_camera, const Vector3d& bay_centre,
               std::size_t count, Random& random, Scan& hall) {
  Points inside;
  for (const auto& point : view.points) {
    const Vector3d at = bay_from_camera * point.cast<double>();
    if (std::abs(at.x()) < kBay / 2 && std::abs(at.y()) < kBay / 2) {
      inside.emplace_back((at + bay_centre).cast<float>());
    }
  }
  for (std::size_t i = 0; i < inside.size(); ++i) {
    if (random.below(inside.size() - i) < count) {
      hall.points.push_back(inside[i]);
      --count;
    }
  }
  for (Placement placement : view.truth) {
    placement.scene_from_model =
        Eigen::Translation3d(bay_centre) * bay_from_camera * placement.scene_from_model;
    hall.truth.push_back(placement);
  }
}

}  // namespace

Scan hallScan(const std::vector<Mesh>& models, std::size_t parts, std::size_t points,
              std::uint64_t seed) {
  if (models.empty()) {
    throw std::invalid_argument("a hall needs at least one model");
  }
  const std::size_t bays = (points + kPointsPerBay - 1) / kPointsPerBay;
  const auto columns = static_cast<std::size_t>(std::ceil(std::sqrt(static_cast<double>(bays))));
  Random random(seed);
  Scan hall;
  hall.points.reserve(points);
  for (std::size_t bay = 0; bay < bays; ++bay) {
    std::vector<std::size_t> wanted;
    for (std::size_t part = parts * bay / bays; part < parts * (bay + 1) / bays; ++part) {
      wanted.push_back(part % models.size());
    }
    const Scene scene = bayScene(models, wanted, random);
    const std::size_t row = bay / columns;
    const Vector3d centre(kBay * static_cast<double>(bay % columns),
                          kBay * static_cast<double>(row), 0);
    const Scan view = scan(scene, station(), random.next());
    appendBay(view, scene.world_from_camera, centre, points * (bay + 1) / bays - hall.points.size(),
              random, hall);
  }
  return hall;
}

}  // namespace spincue::simulate
