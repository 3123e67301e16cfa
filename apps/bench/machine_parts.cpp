#include "bench/machine_parts.h"

#include <algorithm>

#include "bench/score.h"
#include "simulate/hardware.h"
#include "simulate/parts.h"
#include "simulate/sensor.h"

namespace spincue::bench {
namespace {

using Eigen::AngleAxisd;
using Eigen::Isometry3d;
using Eigen::Translation3d;
using Eigen::Vector3d;
using simulate::kPi;
using simulate::Mesh;
using simulate::Random;

constexpr std::size_t kScansOfEachKind = 3;
constexpr double kExact = 0.025;
constexpr double kDistance = 900;

// The parts that lie in one scan together.
using Kind = std::vector<std::pair<const char*, Mesh>>;

Eigen::AlignedBox3d boxOf(const Mesh& mesh) {
  Eigen::AlignedBox3d box;
  for (const Eigen::Vector3f& vertex : mesh.vertices) box.extend(vertex.cast<double>());
  return box;
}

Mesh drawn(Mesh (*family)(Random&), std::uint64_t seed, double diameter) {
  Random random(seed);
  const Mesh mesh = family(random);
  return scaled(mesh, diameter / simulate::diameter(mesh.vertices));
}

// A negative factor gives the other hand.
Mesh stretched(Mesh mesh, const Eigen::Array3f& factors) {
  for (Eigen::Vector3f& vertex : mesh.vertices) vertex.array() *= factors;
  for (auto& corners : mesh.triangles) {
    if (factors.prod() < 0) std::swap(corners[1], corners[2]);
  }
  return mesh;
}

std::vector<Kind> kindsIn(const std::string& suite) {
  using namespace simulate;
  if (suite == "slender") {
    return {{{"rod", cylinder(5, 240)}},
            {{"bar", drawn(randomBar, 2, 220)}},
            {{"bolt", drawn(randomFastener, 2, 100)}},
            {{"shaft", drawn(randomShaft, 2, 160)}}};
  }
  if (suite == "flat") {
    return {{{"plate1", drawn(randomPlate, 1, 130)}},
            {{"plate2", drawn(randomPlate, 2, 130)}},
            {{"washer", drawn(randomWasher, 2, 60)}},
            {{"bent", drawn(randomBentSheet, 1, 120)}}};
  }
  if (suite == "packed") {
    return {{{"carton", drawn(randomCarton, 1, 220)}},
            {{"bottle", drawn(randomBottle, 3, 180)}},
            {{"nut", drawn(randomNut, 1, 60)}},
            {{"spacer", drawn(randomWasher, 1, 80)}}};
  }
  const Mesh bolt = drawn(randomFastener, 3, 80);
  const Mesh shaft = drawn(randomShaft, 3, 110);
  const Mesh nut = drawn(randomNut, 2, 60);
  const Mesh bent = drawn(randomBentSheet, 2, 110);
  return {{{"bolt", bolt}, {"longer-bolt", stretched(bolt, {1, 1, 1.1F})}},
          {{"shaft", shaft}, {"thicker-shaft", stretched(shaft, {1.15F, 1.15F, 1})}},
          {{"nut", nut}, {"taller-nut", stretched(nut, {1, 1, 1.25F})}},
          {{"left", bent}, {"right", stretched(bent, {1, -1, 1})}}};
}

// Upright, in five rows of six on a pallet, with a few taken out.
simulate::Scene packedScene(const Mesh& mesh, Random& random) {
  constexpr int kColumns = 6;
  constexpr int kRows = 5;
  const Vector3d sides = boxOf(mesh).sizes();
  const double gap = sides.norm() * random.uniform(0.015, 0.05);
  const double floor = 40 * sides.norm();
  simulate::Scene scene{
      {{simulate::box(floor, floor, 20), Isometry3d(Translation3d(0, 0, -10)), std::nullopt}}};
  for (int row = 0; row < kRows; ++row) {
    for (int column = 0; column < kColumns; ++column) {
      if (random.chance(0.1)) continue;
      const Vector3d slack{random.uniform(-0.25, 0.25), random.uniform(-0.25, 0.25), 0};
      const Vector3d place((column - (kColumns - 1) / 2.0) * (sides.x() + gap),
                           (row - (kRows - 1) / 2.0) * (sides.y() + gap), sides.z() / 2);
      scene.bodies.push_back({mesh, Isometry3d(Translation3d(place + gap * slack)), 0});
    }
  }
  scene.world_from_camera =
      simulate::cameraPose(std::max(kDistance, 7 * sides.norm()), random.uniform(80, 90), 0);
  return scene;
}

// Its lens takes in just the parts. The first scan of each kind is clean, the second has lost
// patches and strays, and the third is blurred and warped.
simulate::Sensor sensorFor(const simulate::Scene& scene, std::size_t scan) {
  simulate::Sensor sensor = simulate::structuredLight();
  sensor.width = 800;
  sensor.height = 600;
  sensor.focal = INFINITY;
  for (const simulate::Body& body : scene.bodies) {
    if (!body.model) continue;
    const Mesh seen = moved(body.mesh, scene.world_from_camera.inverse() * body.world_from_body);
    for (const Eigen::Vector3f& at : seen.vertices) {
      sensor.focal = std::min({sensor.focal, 0.45 * sensor.width * at.z() / std::abs(at.x()),
                               0.45 * sensor.height * at.z() / std::abs(at.y())});
    }
  }
  sensor.noise = sensor.ripple = 0.1;
  if (scan == 1) {
    sensor.artefacts.lost_patches = 0.04;
    sensor.artefacts.strays = 0.002;
  } else if (scan == 2) {
    sensor.artefacts.blur = 1;
    sensor.swell = 0.3;
  }
  return sensor;
}

Frame frameOf(const Suite& suite, const std::vector<std::size_t>& parts, std::size_t scan) {
  const std::uint64_t seed = 700 + suite.frames.size();
  Random random(seed);
  std::vector<Mesh> meshes;
  meshes.reserve(parts.size());
  for (const std::size_t part : parts) meshes.push_back(meshOf(suite.parts[part].cloud));
  const double room = suite.name == "slender" ? 0.1 : 0.35;
  const simulate::Layout heap{16 / parts.size(), 0, 0, kDistance, random.uniform(80, 90), room};
  const simulate::Scene scene = suite.name == "packed" ? packedScene(meshes[0], random)
                                                       : simulate::binScene(meshes, heap, seed);
  const simulate::Scan scanned = simulate::scan(scene, sensorFor(scene, scan), seed);
  Frame frame;
  frame.name = io::join(suite.parts[parts[0]].name, '_', scan);
  frame.cloud = cloudOf(scanned.points, scanned.width);
  frame.sought = parts;
  // What tells look-alikes apart must be in view.
  const double least_visible = parts.size() > 1 ? 0.9 : 0.7;
  for (const simulate::Placement& placed : scanned.truth) {
    frame.truth.push_back(
        {parts[placed.model], placed.scene_from_model, placed.visible >= least_visible});
  }
  return frame;
}

}  // namespace

Part machinePart(const std::string& name, const Mesh& mesh) {
  constexpr int kSteps = 48;  // the simulator's round parts have a multiple of this many sides
  const Mesh centred = moved(mesh, Isometry3d(Translation3d(-boxOf(mesh).center())));
  Part part(name, cloudOf(centred), false);
  const NearestPoint vertices(centred.vertices);
  const auto is_symmetry = [&](const Isometry3d& turn) {
    return std::ranges::all_of(centred.vertices, [&](const auto& vertex) {
      return vertices.distance(turn * vertex.template cast<double>()) < 2e-3 * part.diameter;
    });
  };
  const auto spin = [](int step) { return AngleAxisd(2 * kPi * step / kSteps, Vector3d::UnitZ()); };
  part.revolved = is_symmetry(Isometry3d(spin(1)));
  for (int step = 0; step < (part.revolved ? 1 : kSteps); ++step) {
    for (const double flip : {0.0, kPi}) {
      const Isometry3d turn(spin(step) * AngleAxisd(flip, Vector3d::UnitX()));
      if ((step > 0 || flip > 0) && is_symmetry(turn)) part.symmetries.push_back(turn);
    }
  }
  part.symmetric = part.revolved || !part.symmetries.empty();
  return part;
}

Suite generateMachineParts(const std::string& name, std::size_t limit) {
  Suite suite;
  suite.name = name;
  suite.surface_tolerance = 1.2;
  suite.exact = kExact;
  suite.tuning = "bin";
  std::vector<std::vector<std::size_t>> lists;
  for (const Kind& kind : kindsIn(name)) {
    std::vector<std::size_t>& list = lists.emplace_back();
    for (const auto& [part_name, mesh] : kind) {
      list.push_back(suite.parts.size());
      suite.parts.push_back(machinePart(part_name, mesh));
    }
  }
  for (std::size_t i = 0; i < std::min(limit, kScansOfEachKind * lists.size()); ++i) {
    suite.frames.push_back(frameOf(suite, lists[i % lists.size()], i / lists.size()));
  }
  return suite;
}

}  // namespace spincue::bench
