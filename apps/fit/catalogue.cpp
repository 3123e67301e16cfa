#include "fit/catalogue.h"

#include <map>

#include "simulate/hardware.h"
#include "simulate/parts.h"
#include "simulate/solid.h"

namespace spincue::fit {
namespace {

using Eigen::Vector3d;
using simulate::block;
using simulate::join;
using simulate::limb;
using simulate::Mesh;
using simulate::Random;
using simulate::rod;
using simulate::Solid;

constexpr int kCells = 40;

Mesh meshed(const Solid& solid) { return simulate::tessellate(solid, 1.2, 1.0 / kCells); }

Mesh stretched(Mesh mesh, const Vector3d& factors) {
  for (auto& vertex : mesh.vertices) vertex.array() *= factors.array().cast<float>();
  return mesh;
}

Solid rounded(const Solid& solid, double radius) {
  return [=](const Vector3d& point) { return solid(point) - radius; };
}

// A plump body with a head and a few stubs.
Mesh toy(Random& random) {
  const double girth = random.uniform(0.2, 0.34);
  const Vector3d spine(random.uniform(0.02, 0.2), 0, 0);
  Solid body = limb(-spine, spine, girth, girth * random.uniform(0.6, 1));
  const std::size_t stubs = 2 + random.below(5);
  for (std::size_t i = 0; i < stubs; ++i) {
    const Vector3d outwards = random.direction();
    const Vector3d root = spine * random.uniform(-1, 1) + 0.95 * girth * outwards;
    const Vector3d tip = root + 0.1 * (outwards + random.direction());
    const double radius = i == 0 ? random.uniform(0.14, 0.22) : random.uniform(0.05, 0.13);
    body = join(body, limb(root, tip, radius, radius * random.uniform(0.3, 1)), 0.06);
  }
  return meshed(body);
}

// With a handle, and sometimes a spout.
Mesh mug(Random& random) {
  const Vector3d up = Vector3d::UnitZ();
  const double radius = random.uniform(0.22, 0.36);
  const Vector3d top = random.uniform(0.05, 0.3) * up;
  const Vector3d side = radius * Vector3d::UnitX();
  const Vector3d grip = side + Vector3d(random.uniform(0.12, 0.25), 0, 0);
  Solid body = rounded(rod(-0.35 * up, top, radius - 0.03), 0.03);
  body = simulate::cut(body, rod(-0.28 * up, up, radius * random.uniform(0.55, 0.86)));
  body = join(body, join(limb(side + 0.6 * top, grip, 0.04, 0.04),
                         limb(side - 0.3 * up, grip, 0.04, 0.04)));
  if (random.chance(0.4)) body = join(body, limb(-side - 0.2 * up, top - 1.7 * side, 0.07, 0.04));
  return stretched(meshed(body), {1, std::min(1.0, random.uniform(0.55, 1.6)), 1});
}

// A rounded case with knobs and recesses, as of a hand tool or an appliance.
Mesh housing(Random& random) {
  const Vector3d size{random.uniform(0.5, 0.8), random.uniform(0.15, 0.6),
                      random.uniform(0.1, 0.35)};
  Solid body = rounded(block({0, 0, 0}, size), random.uniform(0.01, 0.08));
  const std::size_t features = 2 + random.below(5);
  for (std::size_t i = 0; i < features; ++i) {
    const Vector3d outwards = random.direction();
    const Vector3d root = 0.5 * size.cwiseProduct(outwards / outwards.cwiseAbs().maxCoeff());
    const Vector3d tip = root + random.uniform(0.02, i == 0 ? 0.5 : 0.15) * outwards;
    const double radius = random.uniform(0.05, 0.13);
    const Solid feature =
        random.below(2) == 0
            ? limb(root, tip, radius, radius)
            : block(root, 0.1 * Vector3d::Ones() + 0.35 * random.direction().cwiseAbs());
    body = random.below(3) == 0 ? simulate::cut(body, feature) : join(body, feature, 0.04);
  }
  return meshed(body);
}

// A thin wall: a length of tube, or a curved sheet, with its end cut at a slant.
Mesh shell(Random& random) {
  constexpr std::uint32_t kSegments = 48;
  const Vector3d size{1, std::min(1.0, random.uniform(0.6, 1.6)), random.uniform(0.4, 2.5)};
  const double wall = random.uniform(0.03, 0.12);
  const double slant = random.uniform(0, 0.6);
  const double taper = random.uniform(0.8, 1.1);
  const double sweep = 2 * simulate::kPi * std::min(1.0, random.uniform(0.3, 2.5));
  Mesh mesh;
  for (std::uint32_t i = 0; i <= kSegments; ++i) {
    const Vector3d foot(std::cos(sweep * i / kSegments), std::sin(sweep * i / kSegments), 0);
    const Vector3d top = taper * foot + (1 + slant * foot.x()) * Vector3d::UnitZ();
    for (const Vector3d& corner :
         {foot, top, Vector3d(top - wall * foot), Vector3d((1 - wall) * foot)}) {
      mesh.vertices.emplace_back(corner.cwiseProduct(size).cast<float>());
    }
    for (std::uint32_t k = 0; k < 4 && i > 0; ++k) {
      const std::uint32_t here = 4 * i + k;
      const std::uint32_t next = 4 * i + (k + 1) % 4;
      mesh.triangles.insert(mesh.triangles.end(),
                            {{here - 4, here, next}, {here - 4, next, next - 4}});
    }
  }
  return mesh;
}

// A chair with a slatted back, or a stand.
Mesh furniture(Random& random) {
  const double width = random.uniform(0.35, 0.55);
  const double bar = random.uniform(0.04, 0.07);
  const double back = random.below(4) == 0 ? 0.1 : random.uniform(0.3, 0.55);
  const double legs = random.uniform(0.3, 0.5);
  Solid frame = block({0, 0, 0}, {width, width, bar});
  for (const double x : {-1, 1}) {
    for (const double y : {-1, 1}) {
      const double top = y > 0 ? back : 0;
      frame = join(frame, block({x * (width - bar) / 2, y * (width - bar) / 2, (top - legs) / 2},
                                {bar, bar, top + legs}));
    }
  }
  const double slat = random.uniform(0.035, 0.12);
  const std::size_t slats = 1 + random.below(5);
  for (std::size_t i = 0; i < slats; ++i) {
    const double height = back - slat / 2 - static_cast<double>(i) * (slat + 0.035);
    if (height > 0) frame = join(frame, block({0, (width - bar) / 2, height}, {width, 0.04, slat}));
  }
  return meshed(frame);
}

// Half of them have the round edges of a soft package.
Mesh carton(Random& random) {
  Mesh sharp = simulate::randomCarton(random);
  if (random.chance(0.5)) return sharp;
  const double radius = random.uniform(0.015, 0.08);
  const Vector3d sides = 2 * sharp.vertices[0].cwiseAbs().cast<double>().array() - 2 * radius;
  return meshed(rounded(block({0, 0, 0}, sides), radius));
}

Mesh machined(Random& random) { return simulate::machinedPart(random.next(), 1, kCells + 10); }

Mesh figurine(Random& random) {
  const Vector3d factors{random.uniform(0.8, 1.5), random.uniform(0.55, 1.1),
                         random.uniform(0.55, 1.1)};
  return stretched(simulate::figurine(random.next(), 1, kCells + 5), factors);
}

// In the order of the families.
constexpr std::array<Mesh (*)(Random&), kFamilyNames.size()> kMakers{simulate::randomFastener,
                                                                     simulate::randomNut,
                                                                     simulate::randomWasher,
                                                                     simulate::randomBar,
                                                                     simulate::randomShaft,
                                                                     simulate::randomWheel,
                                                                     simulate::randomPlate,
                                                                     simulate::randomBentSheet,
                                                                     simulate::randomFitting,
                                                                     simulate::randomForging,
                                                                     machined,
                                                                     shell,
                                                                     carton,
                                                                     simulate::randomBottle,
                                                                     simulate::randomCup,
                                                                     mug,
                                                                     housing,
                                                                     toy,
                                                                     figurine,
                                                                     furniture};

// Cuts each triangle in four.
Mesh subdivided(const Mesh& mesh) {
  Mesh finer{mesh.vertices, {}};
  for (const auto& [a, b, c] : mesh.triangles) {
    const auto ab = static_cast<std::uint32_t>(finer.vertices.size());
    for (const auto& [from, to] : {std::pair(a, b), std::pair(b, c), std::pair(c, a)})
      finer.vertices.emplace_back((mesh.vertices[from] + mesh.vertices[to]) / 2);
    finer.triangles.insert(
        finer.triangles.end(),
        {{a, ab, ab + 2}, {b, ab + 1, ab}, {c, ab + 2, ab + 1}, {ab, ab + 1, ab + 2}});
  }
  return finer;
}

// Moves the surface outwards, as a forging's allowance does, or inwards. A thin wall stays a wall.
void offset(Mesh& mesh, double distance) {
  std::map<std::array<float, 3>, Vector3d> normals;  // by place, which joins the triangles
  const auto normal_at = [&](const Eigen::Vector3f& at) -> Vector3d& {
    return normals.try_emplace({at.x(), at.y(), at.z()}, Vector3d::Zero()).first->second;
  };
  double volume = 0;
  for (const auto& corners : mesh.triangles) {
    const auto corner = [&](int k) { return mesh.vertices[corners.at(k)].cast<double>().eval(); };
    const Vector3d twice_area = (corner(1) - corner(0)).cross(corner(2) - corner(0));
    volume += corner(0).dot(twice_area) / 6;
    for (const std::uint32_t vertex : corners) normal_at(mesh.vertices[vertex]) += twice_area;
  }
  const double most = 0.3 * std::abs(volume) / area(mesh);
  const double step = std::clamp(distance, -most, most) * (volume < 0 ? -1 : 1);
  for (auto& vertex : mesh.vertices)
    vertex += (step * normal_at(vertex).normalized()).cast<float>();
}

void warp(Mesh& mesh, double size, double error, Random& random) {
  const simulate::Points given = mesh.vertices;
  for (const double waves : {0.25, 0.5, 1.0, 1.7, 3.0, 7.0}) {
    const Vector3d across = random.direction() * (2 * simulate::kPi * waves / size);
    const Vector3d along = random.direction() * (error * size / std::sqrt(1 + waves * waves / 4));
    const double phase = random.uniform(0, 2 * simulate::kPi);
    for (std::size_t i = 0; i < given.size(); ++i) {
      mesh.vertices[i] +=
          (along * std::sin(across.dot(given[i].cast<double>()) + phase)).cast<float>();
    }
  }
}

}  // namespace

double sizeOf(const Mesh& mesh) {
  return std::min(simulate::diameter(mesh.vertices), std::sqrt(area(mesh)));
}

Mesh randomShape(Family family, Random& random) {
  const Mesh mesh = kMakers.at(static_cast<std::size_t>(family))(random);
  const Vector3d centre = simulate::centroid(simulate::sampleSurface(mesh, 2000));
  return scaled(moved(mesh, Eigen::Isometry3d(Eigen::Translation3d(-centre))), 1 / sizeOf(mesh));
}

Mesh withDetail(Mesh mesh, double size, Random& random) {
  const simulate::Points spots = simulate::sampleSurface(mesh, 64);
  const Vector3d spot = spots[random.below(spots.size())].cast<double>();
  const double radius = size * random.uniform(0.03, 0.1);
  const Mesh detail = simulate::cylinder(radius, size * random.uniform(0.04, 0.16));
  append(mesh, moved(detail, Eigen::Translation3d(spot) * random.rotation()));
  return mesh;
}

Mesh asManufactured(Mesh mesh, double size, double error, Random& random) {
  constexpr double kMostScaleError = 0.03;
  constexpr double kLeastErrorWithDetail = 0.002;
  constexpr std::size_t kLeastTriangles = 600;  // so that flat faces can bulge
  if (error == 0) return mesh;
  if (error > kLeastErrorWithDetail && random.chance(0.3)) mesh = withDetail(mesh, size, random);
  while (mesh.triangles.size() < kLeastTriangles) mesh = subdivided(mesh);
  if (random.chance(0.5)) offset(mesh, error * size * random.uniform(-1.5, 0.7));
  warp(mesh, size, error, random);
  return scaled(mesh, 1 + std::min(4 * error, kMostScaleError) * random.uniform(-1, 1));
}

}  // namespace spincue::fit
