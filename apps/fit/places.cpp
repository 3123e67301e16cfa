#include "fit/places.h"

#include "fit/catalogue.h"
#include "simulate/parts.h"
#include "simulate/pile.h"

namespace spincue::fit {
namespace {

using Eigen::AlignedBox3d;
using Eigen::Isometry3d;
using Eigen::Translation3d;
using Eigen::Vector3d;
using simulate::Body;
using simulate::Finish;
using simulate::kPi;
using simulate::Mesh;
using simulate::Pile;
using simulate::Random;

constexpr double kAspect = 4.0 / 3;  // of a layout, as of the image
constexpr double kCellsPerSize = 36;

Eigen::AngleAxisd yaw(double angle) { return {angle, Vector3d::UnitZ()}; }

AlignedBox3d boundsOf(const Mesh& mesh) {
  AlignedBox3d bounds;
  for (const auto& vertex : mesh.vertices) bounds.extend(vertex.cast<double>());
  return bounds;
}

Body slab(const Vector3d& centre, const Vector3d& size, Finish finish = Finish::kMatte) {
  return {simulate::box(size.x(), size.y(), size.z()), Isometry3d(Translation3d(centre)),
          std::nullopt, finish};
}

Mesh alongX(const Mesh& upright) {
  return moved(upright, Isometry3d(Eigen::AngleAxisd(kPi / 2, Vector3d::UnitY())));
}

// Its top is at z = 0.
Body ground(double width, double depth, double thickness) {
  return slab({0, 0, -thickness / 2}, {width, depth, thickness});
}

// With folds, which are about `height` high.
Body cloth(double width, double size, double height, Random& random) {
  constexpr std::uint32_t kKnots = 56;
  std::array<Vector3d, 6> waves;
  for (Vector3d& wave : waves) {
    const double frequency = random.logUniform(2, 14) / size;
    wave = random.direction() * frequency;
  }
  Body body;
  for (std::uint32_t i = 0; i < kKnots * kKnots; ++i) {
    const std::uint32_t row = i / kKnots;
    Vector3d at =
        width * Vector3d((i % kKnots) / (kKnots - 1.0) - 0.5, row / (kKnots - 1.0) - 0.5, 0);
    for (const Vector3d& wave : waves)
      at.z() += height / 2 * std::sin(wave.head<2>().dot(at.head<2>()) + size * wave.z());
    body.mesh.vertices.emplace_back(at.cast<float>());
    if (i % kKnots == 0 || row == 0) continue;
    body.mesh.triangles.insert(body.mesh.triangles.end(),
                               {{i, i - 1, i - kKnots}, {i - 1, i - kKnots - 1, i - kKnots}});
  }
  return body;
}

// Four walls about `middle`, which may lean outwards. Those that are shiny or give no return still
// show their rims. A rolled rim looks like a bar.
void addWalls(Bodies& bodies, const Vector3d& middle, const Vector3d& inside, double size,
              Random& random) {
  const double thickness = size * random.logUniform(0.02, 0.25);
  const double lean = random.chance(0.6) ? 0 : random.uniform(0, 0.3);
  const auto finish = static_cast<Finish>(random.below(3));
  const double roll = random.chance(0.3) ? size * random.logUniform(0.03, 0.15) : 0;
  for (int side = 0; side < 4; ++side) {
    const double length = inside[side % 2] + 2 * (thickness + lean * inside.z());
    const Isometry3d foot = Translation3d(middle) * yaw(side * kPi / 2) *
                            Translation3d(0, inside[1 - side % 2] / 2, 0) *
                            Eigen::AngleAxisd(-lean, Vector3d::UnitX());
    const Vector3d top(0, thickness / 2, inside.z());
    const Body rim = roll > 0 ? Body{alongX(simulate::cylinder(roll, length)),
                                     Isometry3d(Translation3d(top)), std::nullopt}
                              : slab(top, {length, thickness, size / 200});
    for (Body piece :
         {slab({0, thickness / 2, inside.z() / 2}, {length, thickness, inside.z()}, finish), rim}) {
      piece.world_from_body = foot * piece.world_from_body;
      bodies.push_back(piece);
    }
  }
}

// Turns the body's own `axis` upwards, and puts it on the floor at the origin.
Isometry3d upright(const Mesh& mesh, const Vector3d& axis) {
  const Isometry3d turn(Eigen::Quaterniond::FromTwoVectors(axis, Vector3d::UnitZ()));
  const AlignedBox3d bounds = boundsOf(moved(mesh, turn));
  return Translation3d(-bounds.center().x(), -bounds.center().y(), -bounds.min().z()) * turn;
}

// A rectangle on which the bodies' shadows take up `cover` of the area, and the longest fits.
Eigen::Vector2d floorFor(const Bodies& bodies, double cover) {
  double shadows = 0;
  double longest = 0;
  for (const Body& body : bodies) {
    const Vector3d sides = boundsOf(body.mesh).sizes();
    shadows += std::min(area(body.mesh) / 3, sides.prod() / sides.minCoeff());
    longest = std::max(longest, sides.norm());
  }
  const double depth = std::max(std::sqrt(shadows / cover / kAspect), 0.95 * longest);
  return {kAspect * depth, depth};
}

Stage sideBySide(const Bodies& bodies, double size, double standing_share, Random& random) {
  const Eigen::Vector2d floor = floorFor(bodies, random.uniform(0.2, 0.5));
  Pile pile(floor.x(), floor.y(), size / kCellsPerSize);
  Stage stage{{}, floor.x()};
  for (Body body : bodies) {
    std::optional<Isometry3d> pose = pile.rest(body.mesh, random);
    const bool on_others = !pose;
    if (on_others) pose = pile.lay(body.mesh, random);
    if (!pose) continue;
    body.world_from_body = *pose;
    if (!on_others && random.chance(standing_share)) {
      Eigen::Index longest = 0;
      boundsOf(body.mesh).sizes().maxCoeff(&longest);
      const Vector3d axis = random.chance(0.5) ? Vector3d::UnitZ() : Vector3d::Unit(longest);
      body.world_from_body = Translation3d(pose->translation().x(), pose->translation().y(), 0) *
                             yaw(random.uniform(0, 2 * kPi)) * upright(body.mesh, axis);
    }
    stage.bodies.push_back(body);
  }
  return stage;
}

// With its top at `centre`, and its legs on a floor `height` below.
void addTable(Bodies& bodies, const Vector3d& centre, const Eigen::Vector2d& top, double height,
              Random& random) {
  const double thickness = height * random.uniform(0.03, 0.15);
  const double leg = height * random.uniform(0.05, 0.12);
  bodies.push_back(slab(centre - Vector3d(0, 0, thickness / 2), {top.x(), top.y(), thickness}));
  for (const double x : {-0.42, 0.42}) {
    for (const double y : {-0.42, 0.42}) {
      bodies.push_back(slab(centre + Vector3d(x * top.x(), y * top.y(), -(height + thickness) / 2),
                            {leg, leg, height - thickness}));
    }
  }
}

// Large things behind the layout, where a consumer camera's noise is as large as a small part.
void addBackground(Bodies& bodies, double reach, double floor, Random& random) {
  const Mesh chair = randomShape(Family::kFurniture, random);
  for (std::size_t i = 0, count = 4 + random.below(6); i < count; ++i) {
    const Family family = i % 2 == 0 ? Family::kCarton : Family::kBottle;
    const Mesh shape = i % 3 == 0 ? chair : randomShape(family, random);
    Body body{scaled(shape, reach * random.uniform(0.4, 0.9)), Isometry3d::Identity(), {}};
    const Vector3d place{reach * random.uniform(-1.2, 1.2), reach * random.uniform(0.8, 1.4),
                         floor};
    body.world_from_body = Translation3d(place) * yaw(random.uniform(0, 2 * kPi)) *
                           upright(body.mesh, Vector3d::UnitZ());
    bodies.push_back(body);
  }
  bodies.push_back(slab({0, 0, floor - reach / 20}, {20 * reach, 20 * reach, reach / 10}));
  bodies.push_back(slab({0, 1.6 * reach, 0}, {20 * reach, reach / 10, 8 * reach}));
}

}  // namespace

Stage onTable(const Bodies& bodies, double size, double standing_share, Random& random) {
  Stage stage = sideBySide(bodies, size, standing_share, random);
  const double width = stage.width + size * random.uniform(0.3, 4);
  if (random.chance(0.2)) {
    stage.bodies.push_back(cloth(width + size, size, size * random.uniform(0.01, 0.05), random));
  } else {
    addTable(stage.bodies, {0, 0, 0}, {width, 0.8 * width}, 3 * size, random);
  }
  addBackground(stage.bodies, std::max(width, 5 * size), -3 * size, random);
  return stage;
}

Stage onTurntable(const Bodies& bodies, double size, Random& random) {
  Stage stage = sideBySide(bodies, size, 0.9, random);
  for (Body& body : stage.bodies) body.world_from_body.translation().head<2>() *= 0.75;
  return stage;
}

Stage inRoom(const Bodies& large, const Bodies& small, double size, Random& random) {
  const double height = size * random.uniform(3, 5);
  Stage stage = sideBySide(small, size, 0.6, random);
  const double table = std::max(1.1 * stage.width, 5 * size);
  addTable(stage.bodies, {0, 0, 0}, {table, 0.75 * table}, height, random);
  double bearing = random.uniform(0, 2 * kPi);
  for (Body body : large) {
    bearing += random.uniform(1.2, 1.9);
    const Vector3d place(0.72 * table * std::cos(bearing), 0.6 * table * std::sin(bearing),
                         -height);
    body.world_from_body = Translation3d(place) * yaw(random.uniform(0, 2 * kPi)) *
                           upright(body.mesh, Vector3d::UnitZ());
    stage.bodies.push_back(body);
  }
  for (const double side : {-1, 1}) {  // cupboards
    const Vector3d sides = height * Vector3d{1, random.uniform(2, 6), random.uniform(1, 3)};
    stage.bodies.push_back(
        slab({side * table * random.uniform(1.4, 2), table / 2, sides.z() / 2 - height}, sides));
  }
  addBackground(stage.bodies, 1.3 * table, -height, random);
  stage.width = 2 * table;
  return stage;
}

Stage inBin(const Bodies& bodies, const Bodies& beside, double size, bool may_cram,
            Random& random) {
  const Eigen::Vector2d floor = floorFor(bodies, random.logUniform(0.3, 1.8));
  const double shaken_share = random.uniform(0, 1.3);
  Pile pile(floor.x(), floor.y(), size / kCellsPerSize);
  Stage stage{{}, floor.x()};
  bool floor_is_full = random.chance(0.3);
  // A pile keeps its bodies a cell or two apart. Laid out a little smaller they come to touch, and
  // smaller still they are crammed in, with few steps in depth between them.
  const double shrinkage = may_cram && random.chance(0.35) ? random.uniform(0.88, 0.95) : 0.97;
  for (Body body : bodies) {
    const Mesh mesh = scaled(body.mesh, shrinkage);
    std::optional<Isometry3d> pose = floor_is_full ? std::nullopt : pile.rest(mesh, random);
    floor_is_full = !pose;
    if (!pose)
      pose = random.chance(shaken_share) ? pile.lay(mesh, random) : pile.drop(mesh, random);
    if (!pose) continue;
    body.world_from_body = *pose;
    stage.bodies.push_back(body);
  }
  double height = pile.top() * random.uniform(0.6, 1.1);
  height += size * random.uniform(0, random.chance(0.3) ? 2 : 0.8);
  if (random.chance(0.85))
    addWalls(stage.bodies, {0, 0, 0}, {floor.x(), floor.y(), height}, size, random);
  for (Body body : beside) {
    const double bearing = random.uniform(0, 2 * kPi);
    const Eigen::Array2d outwards(std::cos(bearing), std::sin(bearing));
    const Eigen::Array2d at =
        outwards / outwards.abs().maxCoeff() * (floor.array() / 2 + 0.6 * size);
    const Eigen::Quaterniond turn = random.rotation();
    body.world_from_body = Translation3d(at.x(), at.y(), random.uniform(0, height)) * turn;
    stage.bodies.push_back(body);
  }
  for (const double side : {-1, 1}) {  // more bins
    if (beside.empty() || random.chance(0.5)) continue;
    const Vector3d middle(side * (floor.x() + size * random.uniform(0.2, 0.6)), 0, 0);
    addWalls(stage.bodies, middle, {floor.x(), floor.y(), height}, size, random);
  }
  if (!beside.empty()) stage.width += size * random.uniform(1, 2.5);
  stage.bodies.push_back(ground(4 * floor.x(), 4 * floor.y(), size));
  if (random.chance(0.25)) stage.bodies.back().finish = Finish::kBlack;
  return stage;
}

Stage inRows(const Body& body, double size, Random& random) {
  const Vector3d sides = boundsOf(body.mesh).sizes();
  // Tall things lie down, and flat ones do not stand on edge.
  const bool lying =
      sides.z() > 4 * sides.x() || (sides.z() > 0.5 * sides.x() && random.chance(0.45));
  const Vector3d up = Vector3d::Unit(!lying ? 2 : random.chance(0.7) ? 0 : 1);
  const Isometry3d pose = upright(body.mesh, random.chance(0.8) ? up : Vector3d(-up));
  const Vector3d cell = boundsOf(moved(body.mesh, pose)).sizes();
  const bool touching = lying && random.chance(0.5);
  const double gap = size * (touching ? 0.001 : random.logUniform(lying ? 0.004 : 0.012, 0.12));
  // Long parts that have rolled together lie side by side, but not end to end.
  const double stagger = !lying               ? 0
                         : random.chance(0.6) ? cell.x() * random.uniform(0.1, 0.5)
                                              : size * random.uniform(0.03, 0.15);
  const Eigen::Array2d pitch = cell.head<2>().array() + Eigen::Array2d(gap + stagger, gap);
  const Eigen::Array2i counts =
      (size * random.uniform(1.8, 3.2) * Eigen::Array2d(kAspect, 1) / pitch)
          .ceil()
          .min(10)
          .cast<int>();
  const Eigen::Array2d floor = pitch * counts.cast<double>();
  const double missing = random.chance(0.5) ? 0 : random.uniform(0, 0.4);
  const int layers = random.chance(0.3) ? 2 : 1;
  Stage stage{{}, std::max(floor.x(), kAspect * floor.y())};
  for (int i = 0; i < layers * counts.prod(); ++i) {
    const int layer = i / counts.prod();
    if (layer + 1 == layers && random.chance(missing)) continue;
    const Eigen::Array2i index(i % counts.x(), i / counts.x() % counts.y());
    const Eigen::Array2d slack{random.uniform(-0.25, 0.25), random.uniform(-0.25, 0.25)};
    const Eigen::Array2d at = (index.cast<double>() + 0.5) * pitch - floor / 2 +
                              slack * Eigen::Array2d(gap + 2 * stagger, gap);
    const double turn = random.uniform(-0.3, 0.3) * gap / pitch.maxCoeff();
    Body& copy = stage.bodies.emplace_back(body);
    copy.world_from_body = Translation3d(at.x(), at.y(), layer * cell.z()) *
                           yaw(random.chance(0.5) ? turn : turn + kPi) * pose;
  }
  if (random.chance(0.6)) {
    double height = layers * cell.z() * random.uniform(0.5, 1.4);
    if (random.chance(0.4)) height += size * random.uniform(0.3, 2);
    addWalls(stage.bodies, {0, 0, 0}, {floor.x() + gap, floor.y() + gap, height}, size, random);
  }
  stage.bodies.push_back(ground(4 * stage.width, 4 * stage.width, size));
  if (random.chance(0.2)) stage.bodies.back().finish = Finish::kBlack;
  return stage;
}

Stage bare(double size, Random& random) {
  const double width = size * random.uniform(2, 6);
  Stage stage{{ground(5 * width, 5 * width, size)}, width};
  if (random.chance(0.65)) {
    addWalls(stage.bodies, {0, 0, 0}, {width, width / kAspect, size * random.logUniform(0.1, 1.5)},
             size, random);
    return stage;
  }
  // Each runs out of the view, so none is a part.
  for (std::size_t i = 0, count = 2 + random.below(4); i < count; ++i) {
    const Vector3d sides{2.5 * width, size * random.logUniform(0.08, 2.5),
                         size * random.logUniform(0.02, 1)};
    Body body =
        slab({width * random.uniform(-1.3, 1.3), width * random.uniform(-0.4, 0.4), 0}, sides);
    if (random.chance(0.3)) {
      body.mesh = alongX(simulate::cylinder(std::min(sides.y(), size) / 2, sides.x()));
    }
    body.world_from_body = yaw(kPi / 2 * static_cast<double>(random.below(2))) *
                           Translation3d(0, 0, boundsOf(body.mesh).max().z()) *
                           body.world_from_body;
    stage.bodies.push_back(body);
  }
  return stage;
}

}  // namespace spincue::fit
