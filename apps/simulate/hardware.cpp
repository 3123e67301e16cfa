#include "simulate/hardware.h"

#include "simulate/loops.h"
#include "simulate/parts.h"
#include "simulate/solid.h"

namespace spincue::simulate {
namespace {

using Eigen::Isometry3d;
using Eigen::Translation3d;
using Eigen::Vector3d;

constexpr std::uint32_t kSegments = 48;  // so that squares and hexagons keep their corners

/// A loop about the z axis.
struct Loop {
  double z, radius;
  int sides = 0;     // of a polygon whose flats lie at `radius`; 0 is round
  double tooth = 0;  // how far every other pair of vertices stands out
};

/// The loops run up the outside and back down the bore, whose radius may be 0.
Mesh turned(const std::vector<Loop>& loops, std::uint32_t segments = kSegments) {
  Mesh mesh;
  for (const Loop& loop : loops) {
    for (std::uint32_t i = 0; i < segments; ++i) {
      const double angle = 2 * kPi * i / segments;
      const double off_flat = loop.sides > 0 ? std::remainder(angle, 2 * kPi / loop.sides) : 0;
      const double radius = loop.radius / std::cos(off_flat) + (i % 4 < 2 ? loop.tooth : 0);
      mesh.vertices.emplace_back(
          Vector3d(radius * std::cos(angle), radius * std::sin(angle), loop.z).cast<float>());
    }
  }
  stitchLoops(mesh, segments);
  // Loops on the axis leave triangles with no area.
  const auto on_axis = [&](const std::array<std::uint32_t, 3>& corners) {
    return std::ranges::count_if(corners, [&](std::uint32_t corner) {
             return loops[corner / segments].radius == 0;
           }) > 1;
  };
  std::erase_if(mesh.triangles, on_axis);
  return mesh;
}

Mesh tube(double length, double radius, double bore, int sides = 0) {
  return turned({{0, radius, sides}, {length, radius, sides}, {length, bore}, {0, bore}});
}

/// From x = 0 to `length`, with up to `most_holes` holes along it.
Mesh plate(double length, double width, double thickness, std::size_t most_holes, Random& random) {
  const std::size_t holes = random.below(most_holes + 1);
  if (holes == 0)
    return moved(box(length, width, thickness), Isometry3d(Translation3d(length / 2, 0, 0)));
  const double pitch = length / static_cast<double>(holes);
  Mesh mesh;
  for (std::size_t i = 0; i < holes; ++i) {
    const double radius = std::min(pitch, width) * random.uniform(0.06, 0.25);
    const Vector3d hole{(pitch / 2 - radius) * random.uniform(-0.6, 0.6),
                        (width / 2 - radius) * random.uniform(-0.6, 0.6), 0};
    Mesh piece = tube(thickness, 0.5, radius, 4);
    for (std::size_t k = 0; k < piece.vertices.size(); ++k) {
      Eigen::Vector3f& vertex = piece.vertices[k];
      if (k < std::size_t{2} * kSegments) {
        vertex.array() *= Eigen::Array3d(pitch, width, 1).cast<float>();
      } else {
        vertex += hole.cast<float>();
      }
    }
    append(mesh, moved(piece, Isometry3d(Translation3d((static_cast<double>(i) + 0.5) * pitch, 0,
                                                       -thickness / 2))));
  }
  return mesh;
}

/// Bends what lies between z = 0 and z = radius * angle about an axis along y.
Mesh bent(Mesh mesh, double radius, double angle) {
  for (Eigen::Vector3f& vertex : mesh.vertices) {
    const double turn = std::clamp(vertex.z() / radius, 0.0, angle);
    const Vector3d straight(vertex.x() - radius, vertex.y(), vertex.z() - turn * radius);
    vertex = (Eigen::AngleAxisd(turn, Vector3d::UnitY()) * straight).cast<float>();
  }
  return mesh;
}

}  // namespace

Mesh randomFastener(Random& random) {
  const double length = random.logUniform(3, 26);
  const double head = random.uniform(1.35, 2);
  const double top = length + random.uniform(0.6, 2.1);
  const int sides = random.chance(0.5) ? 6 : 0;
  const double socket = sides == 0 && random.chance(0.6) ? 0.8 : 0.01;
  const double neck = random.chance(0.2) ? length - 1 : length;  // countersunk
  return turned({{0, 0},
                 {0, 1},
                 {neck, 1},
                 {length, head, sides},
                 {top, head, sides},
                 {top, socket, 6},
                 {top - socket, socket, 6},
                 {top - socket, 0}});
}

Mesh randomNut(Random& random) {
  const double height = random.logUniform(0.5, 2);
  const double bore = random.uniform(0.45, 0.7);
  if (random.chance(0.75)) return tube(height, 1, bore, random.chance(0.8) ? 6 : 4);
  const double flange = random.uniform(1.25, 1.6);
  return turned(
      {{0, flange}, {0.15, flange}, {0.25, 1, 6}, {height, 1, 6}, {height, bore}, {0, bore}});
}

Mesh randomWasher(Random& random) {
  const double height = random.logUniform(0.08, 1);
  return tube(height, 1, random.uniform(0.3, 0.8));
}

Mesh randomBar(Random& random) {
  const double length = 2 * random.logUniform(5, 50);
  if (random.chance(0.2)) return box(2, random.uniform(1, 4), length);
  const double bore = random.chance(0.4) ? random.uniform(0.6, 0.9) : 0;
  return tube(length, 1, bore, random.chance(0.1) ? 6 : 0);
}

Mesh randomShaft(Random& random) {
  const double length = random.logUniform(2.5, 20);
  const std::size_t steps = 2 + random.below(3);
  const std::size_t widest = random.below(steps);
  std::vector<Loop> loops{{0, 0}};
  for (std::size_t i = 0; i < steps; ++i) {
    const double radius = i == widest ? 1 : random.uniform(length < 5 ? 0.15 : 0.45, 0.95);
    const double z = loops.back().z;
    loops.push_back({z, radius});
    loops.push_back({z + length * (i == widest ? 0.5 : random.uniform(0.08, 0.35)), radius});
  }
  loops.push_back({loops.back().z, 0});
  return turned(loops);
}

Mesh randomWheel(Random& random) {
  const double width = random.uniform(0.15, 0.7);
  const double bore = random.uniform(0.1, 0.35);
  const double hub = bore + random.uniform(0.1, 0.3);
  // A hub stands out of the face, or is sunk into it.
  const double top = width * (random.chance(0.3) ? 1 : random.uniform(0.6, 2.2));
  const bool toothed = random.chance(0.5);
  const double tooth = toothed ? random.uniform(0.08, 0.2) : 0;
  const double groove = toothed ? 1 : std::min(1.0, random.uniform(0.7, 1.15));
  const auto segments =
      static_cast<std::uint32_t>(toothed ? 4 * (9 + random.below(22)) : kSegments);
  return turned({{0, 1, 0, tooth},
                 {0.2 * width, 1, 0, tooth},
                 {0.5 * width, groove, 0, tooth},
                 {0.8 * width, 1, 0, tooth},
                 {width, 1, 0, tooth},
                 {width, hub + 0.01},
                 {top, hub},
                 {top, bore},
                 {0, bore}},
                segments);
}

Mesh randomPlate(Random& random) {
  const double width = random.logUniform(0.2, 1);
  const double thickness = random.logUniform(0.012, 0.08);
  Mesh mesh = plate(1, width, thickness, 4, random);
  if (random.chance(0.35)) {
    const double tab = random.uniform(0.2, 0.5);
    const Isometry3d beside =
        Translation3d(tab / 2, width / 2, 0) * Eigen::AngleAxisd(kPi / 2, Vector3d::UnitZ());
    append(mesh, moved(plate(random.uniform(0.15, 0.6), tab, thickness, 1, random), beside));
  }
  return mesh;
}

Mesh randomBentSheet(Random& random) {
  const double width = random.uniform(0.35, 1.3);
  const double thickness = random.logUniform(0.015, 0.07);
  Mesh mesh;
  Isometry3d start = Isometry3d::Identity();
  for (std::size_t flange = 0, count = 2 + random.below(2); flange < count; ++flange) {
    const double length = flange == 0 ? 1 : random.uniform(0.25, 0.9);
    append(mesh, moved(plate(length, width, thickness, 2, random), start));
    const double bend = random.chance(0.7) ? kPi / 2 : random.uniform(0.5, 1.4);
    start = start * Translation3d(length - thickness / 2, 0, 0) *
            Eigen::AngleAxisd(random.chance(0.7) ? bend : -bend, Vector3d::UnitY());
  }
  return mesh;
}

Mesh randomFitting(Random& random) {
  constexpr int kBendSteps = 10;
  const double bore = random.uniform(0.65, 0.9);
  const double kind = random.uniform();
  if (kind < 0.45) {
    const double length = random.uniform(2.2, 7);
    Mesh mesh = tube(length, 1, bore);
    const Isometry3d branch =
        Translation3d(bore, 0, length / 2) * Eigen::AngleAxisd(kPi / 2, Vector3d::UnitY());
    if (kind < 0.12) append(mesh, moved(tube(random.uniform(1, 2.5), 0.95, 0.9 * bore), branch));
    return mesh;
  }
  const double radius = random.uniform(1.25, 2.6);
  const double angle = random.chance(0.7) ? kPi / 2 : random.uniform(0.6, 2.4);
  const double leg = random.uniform(0.6, 2.4);
  const double socket = std::max(1.0, random.uniform(0.85, 1.22));
  const double arc = radius * angle;
  std::vector<Loop> loops{{-leg, socket}, {-0.1, socket}};
  for (int i = 0; i <= kBendSteps; ++i) loops.push_back({arc * i / kBendSteps, 1});
  loops.insert(loops.end(), {{arc + 0.1, socket}, {arc + leg, socket}, {arc + leg, bore}});
  for (int i = kBendSteps; i >= 0; --i) loops.push_back({arc * i / kBendSteps, bore});
  loops.push_back({-leg, bore});
  return bent(turned(loops), radius, angle);
}

Mesh randomForging(Random& random) {
  const double fillet = random.uniform(0.02, 0.08);
  const std::size_t webs = 1 + random.below(3);
  const double pitch = random.uniform(0.6, 0.9) / static_cast<double>(webs + 1);
  const double journal = random.uniform(0.06, 0.11);
  const Vector3d along = Vector3d::UnitZ();
  Vector3d at = -0.45 * along;
  Solid body = rod(at, at + pitch * along, journal);
  for (std::size_t i = 0; i < webs; ++i) {
    at.z() += pitch;
    const double turn = random.uniform(0, 2 * kPi);
    const Vector3d out = random.uniform(0.12, 0.4) * Vector3d(std::cos(turn), std::sin(turn), 0);
    const Vector3d next = at.head<2>().isZero() ? Vector3d(at + out) : Vector3d(at.z() * along);
    const Vector3d half = random.uniform(0.035, 0.07) * along;
    const double web = (next - at).norm() / 2 + journal * random.uniform(0.3, 1.3);
    const Vector3d middle = (at + next) / 2;
    body = join(body,
                random.chance(0.5) ? rod(middle - half, middle + half, web)
                                   : limb(at, next, 1.1 * journal, 0.8 * journal),
                fillet);
    body = join(body, rod(next, next + pitch * random.uniform(0.5, 1) * along, journal), fillet);
    body = join(body, rod(next, next + (i + 1 < webs ? pitch : 0.01) * along, journal));
    at = next;
  }
  return tessellate(body, 0.75, 1.0 / 44);
}

Mesh randomCarton(Random& random) {
  const double width = random.uniform(0.35, 0.95);
  return box(1, width, random.uniform(0.18, 0.8));
}

Mesh randomBottle(Random& random) {
  if (random.chance(0.45)) {
    const double height = random.logUniform(0.7, 4);
    const double lid = height - random.uniform(0.01, 0.12);
    return turned({{0, 0}, {0, 1}, {height, 1}, {height, 0.94}, {lid, 0.92}, {lid, 0}});
  }
  const double shoulder = random.uniform(2, 5);
  const double rise = random.uniform(0.4, 2);
  const double neck = random.uniform(0.3, 0.65);
  const double top = shoulder + rise + random.uniform(0.3, 1.4);
  Mesh mesh = turned({{0, 0},
                      {0, 0.9},
                      {0.12, 1},
                      {shoulder, 1},
                      {shoulder + 0.5 * rise, neck + (1 - neck) * random.uniform(0.5, 0.8)},
                      {shoulder + rise, neck},
                      {top, neck},
                      {top, 0}});
  const auto flattening = static_cast<float>(std::min(1.0, random.uniform(0.5, 1.6)));
  for (Eigen::Vector3f& vertex : mesh.vertices) vertex.y() *= flattening;
  return mesh;
}

Mesh randomCup(Random& random) {
  const double height = random.logUniform(0.6, 3.2);
  const double foot = random.uniform(0.45, 0.9);
  const double belly = foot + (1 - foot) * (height < 1.3 ? 0.75 : 0.5);
  const double rim = random.uniform(1, 1.1);
  std::vector<Loop> loops{
      {0, 0},       {0, foot}, {height / 2, belly}, {0.9 * height, 1}, {0.9 * height, rim},
      {height, rim}};
  if (height > 1.3 && random.chance(0.5)) {  // with a lid
    loops.insert(loops.end(), {{height, 0.8}, {0.96 * height, 0.75}, {0.96 * height, 0}});
  } else {
    const double wall = random.uniform(0.04, 0.1);
    loops.insert(loops.end(),
                 {{height, 1 - wall}, {height / 2, belly - wall}, {wall, foot - wall}, {wall, 0}});
  }
  return turned(loops);
}

}  // namespace spincue::simulate
