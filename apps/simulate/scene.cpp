#include "simulate/scene.h"

#include <algorithm>
#include <stdexcept>

#include "simulate/parts.h"
#include "simulate/pile.h"

namespace spincue::simulate {
namespace {

using Eigen::Isometry3d;
using Eigen::Vector3d;

constexpr int kClutterCells = 48;
constexpr double kCellsPerDiameter = 70;
constexpr double kAspect = 4.0 / 3;  // of the laid-out area, as of the image

double meanDiameter(const std::vector<Mesh>& models) {
  if (models.empty()) {
    throw std::invalid_argument("a scene takes its scale from at least one model");
  }
  double sum = 0;
  for (const Mesh& model : models) {
    sum += diameter(model.vertices);
  }
  return sum / static_cast<double>(models.size());
}

Mesh carton(double size, Random& random) {
  const Vector3d sides = size * Vector3d{random.uniform(0.5, 1.1), random.uniform(0.3, 0.7),
                                         random.uniform(0.15, 0.6)};
  return random.below(2) == 0 ? box(sides.x(), sides.y(), sides.z())
                              : cylinder(sides.y() / 2, sides.x());
}

/// The copies and the clutter, shuffled and not yet placed.
std::vector<Body> looseBodies(const std::vector<Mesh>& models, const Layout& layout, double size,
                              Random& random) {
  std::vector<Body> bodies;
  bodies.reserve(layout.copies * models.size());
  for (std::size_t i = 0; i < layout.copies * models.size(); ++i) {
    bodies.push_back({models[i % models.size()], Isometry3d::Identity(), i % models.size()});
  }
  for (std::size_t i = 0; i < layout.clutter; ++i) {
    const double clutter_size = size * random.uniform(0.65, 1.2);
    bodies.emplace_back().mesh =
        (i % 2 == 0 ? figurine : machinedPart)(random.next(), clutter_size, kClutterCells);
  }
  for (std::size_t i = 0; i < layout.cartons; ++i) {
    bodies.emplace_back().mesh = carton(size, random);
  }
  for (std::size_t i = bodies.size(); i > 1; --i) {
    std::swap(bodies[i - 1], bodies[random.below(i)]);
  }
  return bodies;
}

struct Footprint {
  double width, depth, height;
};

/// Places every body, starting again on a larger floor whenever one does not fit.
Footprint place(std::vector<Body>& bodies, double size, double room, decltype(&Pile::rest) method,
                Random& random) {
  const double floor_area = std::max(1.0, room * static_cast<double>(bodies.size())) * size * size;
  double depth = std::sqrt(floor_area / kAspect);
  while (true) {
    Pile pile(kAspect * depth, depth, size / kCellsPerDiameter);
    const bool all_fit = std::ranges::all_of(bodies, [&](Body& body) {
      const auto pose = (pile.*method)(body.mesh, random);
      body.world_from_body = pose.value_or(Isometry3d::Identity());
      return pose.has_value();
    });
    if (all_fit) {
      return {kAspect * depth, depth, pile.top()};
    }
    depth *= 1.1;
  }
}

/// The loose bodies in their places, before any furniture is added.
struct Arrangement {
  Scene scene;
  double size;  ///< the models' mean diameter
  Footprint used;
};

/// The camera stands up to `swing` degrees to either side.
Arrangement arrange(const std::vector<Mesh>& models, const Layout& layout, std::uint64_t seed,
                    double swing, decltype(&Pile::rest) method) {
  Random random(seed);
  const double size = meanDiameter(models);
  Scene scene{looseBodies(models, layout, size, random),
              cameraPose(layout.distance, layout.elevation, random.uniform(-swing, swing))};
  const Footprint used = place(scene.bodies, size, layout.room, method, random);
  return {std::move(scene), size, used};
}

void addSlab(Scene& scene, const Vector3d& centre, const Vector3d& size) {
  scene.bodies.push_back(
      {box(size.x(), size.y(), size.z()), Isometry3d(Eigen::Translation3d(centre)), std::nullopt});
}

}  // namespace

Isometry3d cameraPose(double distance, double elevation, double azimuth) {
  constexpr double kRadians = kPi / 180;
  return Isometry3d(Eigen::AngleAxisd(azimuth * kRadians, Vector3d::UnitZ()) *
                    Eigen::AngleAxisd(-(90 + elevation) * kRadians, Vector3d::UnitX()) *
                    Eigen::Translation3d(0, 0, -distance));
}

Scene tableScene(const std::vector<Mesh>& models, const Layout& layout, std::uint64_t seed) {
  auto [scene, size, used] = arrange(models, layout, seed, 25, &Pile::rest);
  const double thickness = size / 5;
  const double table_depth = used.depth + 2 * size;
  const double room = 4 * layout.distance;
  addSlab(scene, {0, 0, -thickness / 2}, {used.width + 3 * size, table_depth, thickness});
  addSlab(scene, {0, table_depth / 2 + size, 0}, {room, thickness, 8 * size});
  addSlab(scene, {0, 0, -4 * size - thickness / 2}, {room, room, thickness});
  return scene;
}

Scene binScene(const std::vector<Mesh>& models, const Layout& layout, std::uint64_t seed) {
  auto [scene, size, used] = arrange(models, layout, seed, 10, &Pile::drop);
  const double wall = size / 20;
  const double height = std::max(0.7 * size, 0.8 * used.height);
  addSlab(scene, {0, 0, -wall / 2}, {3 * used.width, 3 * used.depth, wall});
  for (const double side : {-0.5, 0.5}) {
    addSlab(scene, {side * (used.width + wall), 0, height / 2}, {wall, used.depth, height});
    addSlab(scene, {0, side * (used.depth + wall), height / 2},
            {used.width + 2 * wall, wall, height});
  }
  return scene;
}

}  // namespace spincue::simulate
