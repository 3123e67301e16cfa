#include "simulate/parts.h"

#include <algorithm>

#include "simulate/loops.h"
#include "simulate/random.h"
#include "simulate/solid.h"

namespace spincue::simulate {
namespace {

using Eigen::Vector3d;

constexpr int kRoundSegments = 64;

void addCircle(Mesh& mesh, const Vector3d& centre, const Vector3d& u, const Vector3d& v) {
  for (int i = 0; i < kRoundSegments; ++i) {
    const double angle = 2 * kPi * i / kRoundSegments;
    mesh.vertices.emplace_back((centre + u * std::cos(angle) + v * std::sin(angle)).cast<float>());
  }
}

/// Closes the ends of an open strip of convex loops, in place of the last stitch.
void stitchAndCap(Mesh& mesh, std::uint32_t loop_size) {
  stitchLoops(mesh, loop_size);
  mesh.triangles.resize(mesh.triangles.size() - std::size_t{2} * loop_size);
  const auto last = static_cast<std::uint32_t>(mesh.vertices.size()) - loop_size;
  for (std::uint32_t i = 1; i + 1 < loop_size; ++i) {
    mesh.triangles.push_back({0, i + 1, i});
    mesh.triangles.push_back({last, last + i, last + i + 1});
  }
}

Vector3d pointIn(Random& random, const Vector3d& size) {
  return Vector3d{random.uniform(-0.5, 0.5), random.uniform(-0.5, 0.5), random.uniform(-0.5, 0.5)}
      .cwiseProduct(size);
}

/// Random solids are drawn about a unit across, and all stay within 1.5 of the origin.
Mesh tessellateToSize(const Solid& solid, double size, int cells) {
  const Mesh mesh = tessellate(solid, 1.5, 1.3 / cells);
  return scaled(mesh, size / diameter(mesh.vertices));
}

}  // namespace

Mesh pipeFitting() {
  constexpr double kBend = 42;
  constexpr double kOuter = 20;
  constexpr double kBore = 15.5;
  constexpr double kSocket = 25;
  constexpr double kBendCentre = -20;
  constexpr int kBendSegments = 40;
  Mesh mesh;
  // `side` is +1 for the long leg and -1 for the leg with the socket.
  const auto add_leg = [&](double side, double y, double radius) {
    addCircle(mesh, {side * kBend, y, 0}, {side * radius, 0, 0}, {0, 0, radius});
  };
  const auto add_bend = [&](int step, double radius) {
    const double angle = kPi * step / kBendSegments;
    const Vector3d outwards(std::cos(angle), -std::sin(angle), 0);
    addCircle(mesh, Vector3d(0, kBendCentre, 0) + kBend * outwards, radius * outwards,
              {0, 0, radius});
  };
  add_leg(1, 80, kOuter);
  for (int step = 0; step <= kBendSegments; ++step) {
    add_bend(step, kOuter);
  }
  add_leg(-1, -4, kOuter);
  add_leg(-1, 0, kSocket);
  add_leg(-1, 30, kSocket);
  add_leg(-1, 30, kOuter);
  add_leg(-1, 4, kOuter);
  add_leg(-1, 4, kBore);
  for (int step = kBendSegments; step >= 0; --step) {
    add_bend(step, kBore);
  }
  add_leg(1, 80, kBore);
  stitchLoops(mesh, kRoundSegments);
  return mesh;
}

Mesh ring(double radius, double tube_radius) {
  Mesh mesh;
  for (int i = 0; i < kRoundSegments; ++i) {
    const double angle = 2 * kPi * i / kRoundSegments;
    const Vector3d outwards(std::cos(angle), -std::sin(angle), 0);
    addCircle(mesh, radius * outwards, tube_radius * outwards, {0, 0, tube_radius});
  }
  stitchLoops(mesh, kRoundSegments);
  return mesh;
}

Mesh cylinder(double radius, double height) {
  Mesh mesh;
  for (const double z : {-height / 2, height / 2}) {
    addCircle(mesh, {0, 0, z}, {radius, 0, 0}, {0, radius, 0});
  }
  stitchAndCap(mesh, kRoundSegments);
  return mesh;
}

Mesh box(double x, double y, double z) {
  Mesh mesh;
  for (const double level : {-z, z}) {
    for (const Vector3d& corner : {Vector3d(-x, -y, level), Vector3d(x, -y, level),
                                   Vector3d(x, y, level), Vector3d(-x, y, level)}) {
      mesh.vertices.emplace_back((corner / 2).cast<float>());
    }
  }
  stitchAndCap(mesh, 4);
  return mesh;
}

Mesh bracket() {
  struct Flange {
    double length;
    double bend_degrees;  // at its far end
  };
  constexpr std::array<Flange, 4> kFlanges{{{55, 70}, {32, -70}, {38, -80}, {14, 0}}};
  constexpr double kHalfThickness = 1;
  constexpr double kBendRadius = 4;
  constexpr int kBendSegments = 6;
  Mesh mesh;
  Vector3d position(-60, 0, -18);
  double heading = 0;
  const auto advance = [&](double length, double turn) {
    position += length * Vector3d(std::cos(heading + turn / 2), 0, std::sin(heading + turn / 2));
    heading += turn;
    const Vector3d up = kHalfThickness * Vector3d(-std::sin(heading), 0, std::cos(heading));
    const Vector3d left = position + Vector3d(0, 28 - 0.25 * position.x(), 0);
    const Vector3d right = position - Vector3d(0, 35, 0);
    for (const Vector3d& corner :
         std::array<Vector3d, 4>{right - up, left - up, left + up, right + up}) {
      mesh.vertices.emplace_back(corner.cast<float>());
    }
  };
  advance(0, 0);
  for (const Flange& flange : kFlanges) {
    advance(flange.length, 0);
    const double turn = flange.bend_degrees * kPi / 180 / kBendSegments;
    for (int i = 0; turn != 0 && i < kBendSegments; ++i) {
      advance(kBendRadius * std::abs(turn), turn);
    }
  }
  stitchAndCap(mesh, 4);
  return mesh;
}

Mesh machinedPart(std::uint64_t seed, double diameter, int cells) {
  Random random(seed);
  const Vector3d size{random.uniform(0.7, 1), random.uniform(0.35, 0.7), random.uniform(0.12, 0.3)};
  const Vector3d half_length(size.x() / 2, 0, 0);
  const bool is_shaft = random.below(3) == 0;
  Solid part = is_shaft ? rod(-half_length, half_length, 0.7 * size.z()) : block({0, 0, 0}, size);
  const Vector3d anchors = is_shaft ? Vector3d(size.x(), 0, 0) : Vector3d(0.8 * size);
  std::vector<Solid> tools;
  const std::size_t features = 3 + random.below(3);
  for (std::size_t i = 0; i < features; ++i) {
    const Vector3d anchor = pointIn(random, anchors);
    Vector3d axis = Vector3d::Unit(static_cast<Eigen::Index>((i + 2) % 3));
    axis *= random.below(2) == 0 ? 1 : -1;
    const double length = random.uniform(0.28, 0.48);
    const double radius = random.uniform(0.08, 0.18);
    if (random.below(5) < 3) {
      part = join(part, rod(anchor, anchor + length * axis, radius), 0.03);
      tools.push_back(rod(anchor + 0.1 * axis, anchor + axis, radius * random.uniform(0.35, 0.6)));
    } else {
      const Vector3d rib = Vector3d(0.25, 0.25, 0.25) + pointIn(random, {0.34, 0.34, 0.34});
      part = join(part, block(anchor + length / 2 * axis, rib.cwiseMax(length * axis.cwiseAbs())));
    }
  }
  if (!is_shaft) {
    const Vector3d hole = pointIn(random, 0.7 * size);
    tools.push_back(rod(hole - size.z() * Vector3d::UnitZ(), hole + size.z() * Vector3d::UnitZ(),
                        random.uniform(0.04, 0.08)));
    const Vector3d notch = Vector3d(0.3, 0.25, 0.6) + pointIn(random, {0.2, 0.2, 0.2});
    tools.push_back(block(size / 2, notch));
  }
  for (const Solid& tool : tools) {
    part = cut(part, tool);
  }
  return tessellateToSize(part, diameter, cells);
}

Mesh figurine(std::uint64_t seed, double diameter, int cells) {
  Random random(~seed);
  const Vector3d chest(random.uniform(0.1, 0.3), 0, 0);
  const double chest_radius = random.uniform(0.15, 0.26);
  Solid body = limb(-chest, chest, chest_radius * random.uniform(0.7, 1.2), chest_radius);
  const Vector3d head = chest + 0.32 * (Vector3d::UnitX() + random.direction()).normalized();
  const Vector3d snout = head + 0.16 * random.direction();
  body = join(body, limb(head, snout, random.uniform(0.12, 0.18), 0.07), 0.12);
  const std::size_t limbs = 3 + random.below(4);
  for (std::size_t i = 0; i < limbs; ++i) {
    const Vector3d root = chest * random.uniform(-1, 1);
    const Vector3d outwards = random.direction();
    const Vector3d joint = root + outwards * random.uniform(0.25, 0.42);
    const Vector3d bend = (outwards + 1.3 * random.direction()).normalized();
    const Vector3d tip = joint + bend * random.uniform(0.08, 0.25);
    const double radius = random.uniform(0.05, 0.1);
    body = join(body, limb(root, joint, 1.5 * radius, radius), 0.08);
    body = join(body, limb(joint, tip, radius, radius * random.uniform(0.6, 1.2)), 0.02);
  }
  return tessellateToSize(body, diameter, cells);
}

}  // namespace spincue::simulate
