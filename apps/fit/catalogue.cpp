#include "fit/catalogue.h"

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

constexpr int kCells = 52;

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

// A bottle, or a mug or pot with a handle. Either may be flattened.
Shape vessel(Random& random) {
  const Vector3d up = Vector3d::UnitZ();
  const bool bottle = random.below(2) == 0;
  const double radius = bottle ? random.uniform(0.12, 0.24) : random.uniform(0.22, 0.36);
  const Vector3d top = random.uniform(0.05, 0.3) * up;
  Solid body = rounded(rod(-0.35 * up, top, radius - 0.03), 0.03);
  if (bottle) {
    const Vector3d mouth = top + random.uniform(0.15, 0.4) * up;
    body = join(body, limb(top, mouth, radius * random.uniform(0.3, 0.8), 0.04), 0.1);
  } else {
    const Vector3d side = radius * Vector3d::UnitX();
    const Vector3d grip = side + Vector3d(random.uniform(0.12, 0.25), 0, 0);
    body = simulate::cut(body, rod(-0.28 * up, up, radius * random.uniform(0.4, 0.85)));
    body = join(body, join(limb(side + 0.6 * top, grip, 0.04, 0.04),
                           limb(side - 0.3 * up, grip, 0.04, 0.04)));
    if (random.below(2) == 0)
      body = join(body, limb(-side - 0.2 * up, top - 1.7 * side, 0.07, 0.04));
  }
  return {stretched(meshed(body), {1, std::min(1.0, random.uniform(0.45, 1.3)), 1}), bottle};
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

Shape plain(Random& random) {
  const Vector3d sides{1, random.uniform(0.4, 0.9), random.uniform(0.2, 0.7)};
  const Vector3d along(0, 0, sides.z());
  switch (random.below(5)) {
    case 0:
      return {simulate::box(sides.x(), sides.y(), sides.z()), true};
    case 1:
      return {simulate::cylinder(sides.z() / 2, sides.y() + 0.3), true};
    case 2:
      return {simulate::ring(1, 0.6 * sides.z()), true};
    case 3:
      return {stretched(simulate::bracket(), sides + Vector3d(0, 0.4, 0.5))};
    default:
      return {stretched(simulate::pipeFitting(), sides + Vector3d(0, 0.5, 0.6))};
  }
}

// A thin wall: a length of tube, or a curved sheet, with its end cut at a slant.
Shape shell(Random& random) {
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
  return {mesh, true};
}

// A chair with a slatted back, or a stand.
Mesh furniture(Random& random) {
  const double width = random.uniform(0.35, 0.55);
  const double bar = random.uniform(0.032, 0.06);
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
    if (height > 0)
      frame = join(frame, block({0, (width - bar) / 2, height}, {width, 0.035, slat}));
  }
  return meshed(frame);
}

Shape anySize(Family family, Random& random) {
  const Vector3d factors{random.uniform(0.8, 1.5), random.uniform(0.55, 1.1),
                         random.uniform(0.55, 1.1)};
  switch (family) {
    case Family::kFigurine:
      return {stretched(simulate::figurine(random.next(), 1, kCells), factors)};
    case Family::kMachined:
      return {simulate::machinedPart(random.next(), 1, kCells)};
    case Family::kToy:
      return {toy(random)};
    case Family::kVessel:
      return vessel(random);
    case Family::kHousing:
      return {housing(random)};
    case Family::kShell:
      return shell(random);
    case Family::kPlain:
      return plain(random);
    default:
      return {furniture(random)};
  }
}

}  // namespace

Shape randomShape(Family family, Random& random) {
  Shape shape = anySize(family, random);
  shape.mesh = scaled(shape.mesh, 1 / simulate::diameter(shape.mesh.vertices));
  return shape;
}

}  // namespace spincue::fit
