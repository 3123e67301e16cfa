#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <set>

#include "simulate/hall.h"
#include "simulate/hardware.h"
#include "simulate/parts.h"
#include "simulate/random.h"

namespace spincue::simulate {
namespace {

using Eigen::Isometry3d;
using Eigen::Vector3d;

std::array<Vector3d, 3> cornersOf(const Mesh& mesh, const std::array<std::uint32_t, 3>& triangle,
                                  const Vector3d& origin) {
  return {mesh.vertices[triangle[0]].cast<double>() - origin,
          mesh.vertices[triangle[1]].cast<double>() - origin,
          mesh.vertices[triangle[2]].cast<double>() - origin};
}

double volume(const Mesh& mesh) {
  double sum = 0;
  for (const auto& triangle : mesh.triangles) {
    const auto [a, b, c] = cornersOf(mesh, triangle, Vector3d::Zero());
    sum += a.dot(b.cross(c)) / 6;
  }
  return sum;
}

// By the solid angle that the mesh fills as seen from the point.
bool contains(const Mesh& mesh, const Vector3d& point) {
  double half_angle = 0;
  for (const auto& triangle : mesh.triangles) {
    auto [a, b, c] = cornersOf(mesh, triangle, point);
    a.normalize();
    b.normalize();
    c.normalize();
    half_angle += std::atan2(a.dot(b.cross(c)), 1 + a.dot(b) + b.dot(c) + c.dot(a));
  }
  return half_angle > kPi;
}

bool isClosed(const Mesh& mesh) {
  std::map<std::pair<std::uint32_t, std::uint32_t>, int> balance;
  for (const auto& triangle : mesh.triangles) {
    for (int i = 0; i < 3; ++i) {
      balance[std::minmax(triangle[i], triangle[(i + 1) % 3])] +=
          triangle[i] < triangle[(i + 1) % 3] ? 1 : -1;
    }
  }
  return std::ranges::all_of(balance, [](auto edge) { return edge.second == 0; });
}

// A plate whose near face is square to the camera's axis, before a camera at the origin.
Body plate(double side, double x, double depth, std::optional<std::size_t> model = {}) {
  return {box(side, side, 0.01), Isometry3d(Eigen::Translation3d(x, 0, depth + 0.005)), model};
}

double returnedShare(const Scan& result) {
  return static_cast<double>(std::ranges::count_if(
             result.points, [](const auto& point) { return point.allFinite(); })) /
         result.points.size();
}

TEST(Parts, AreClosedAndWoundOutwards) {
  for (const Mesh& mesh : {pipeFitting(), ring(), cylinder(), box(), bracket(),
                           machinedPart(1, 140, 40), figurine(1, 160, 40)}) {
    EXPECT_TRUE(isClosed(mesh));
    EXPECT_GT(volume(mesh), 0);
  }
}

TEST(Parts, HaveTheirAnalyticSizes) {
  EXPECT_EQ(box().triangles.size(), 12U);
  EXPECT_NEAR(volume(box(2, 3, 6)), 36, 1e-6);
  EXPECT_NEAR(diameter(box(2, 3, 6).vertices), 7, 1e-6);
  EXPECT_NEAR(volume(cylinder(10, 50)) / (kPi * 100 * 50), 1, 0.005);
  EXPECT_NEAR(area(ring(40, 10)) / (4 * kPi * kPi * 40 * 10), 1, 0.005);
  EXPECT_NEAR(diameter(figurine(3, 90, 40).vertices), 90, 0.01);
  EXPECT_NEAR(2 * volume(bracket()) / area(bracket()), 2, 0.1) << "its thickness";
}

TEST(Hardware, IsWoundOutwardsAndOfRandomProportions) {
  Random random(1);
  for (const auto make :
       {randomFastener, randomNut, randomWasher, randomBar, randomShaft, randomWheel, randomPlate,
        randomBentSheet, randomFitting, randomForging, randomCarton, randomBottle, randomCup}) {
    std::set<double> bulks;
    for (int i = 0; i < 6; ++i) {
      const Mesh mesh = make(random);
      const double bulk = volume(mesh) / std::pow(area(mesh), 1.5);
      EXPECT_GT(bulk, 0.001);
      // Only a closed surface has the same volume about any origin.
      EXPECT_NEAR(volume(moved(mesh, Isometry3d(Eigen::Translation3d(3, 2, 1)))) / volume(mesh), 1,
                  1e-3);
      bulks.insert(bulk);
    }
    EXPECT_EQ(bulks.size(), 6U);
  }
}

TEST(Mesh, IsSampledByArea) {
  const Points points = sampleSurface(box(1, 1, 10), 4200);
  ASSERT_EQ(points.size(), 4200U);
  EXPECT_NEAR(
      std::ranges::count_if(points, [](const auto& point) { return std::abs(point.z()) > 4.9999; }),
      200, 4);
}

TEST(Scenes, DependOnTheSeedAlone) {
  Layout layout;
  layout.clutter = 2;
  const auto labels = [&](std::uint64_t seed) {
    return scan(tableScene({ring()}, layout, seed), kinect(), seed).labels;
  };
  EXPECT_EQ(labels(1), labels(1));
  EXPECT_NE(labels(1), labels(2));
}

TEST(Scenes, HoldNoOverlappingBodies) {
  Layout layout;
  layout.copies = 3;
  layout.clutter = 0;
  layout.room = 0.25;
  for (const auto lay_out : {tableScene, binScene}) {
    const Scene scene = lay_out({box(), cylinder(), bracket()}, layout, 5);
    for (const Body& body : scene.bodies) {
      if (!body.model) continue;
      // Shrunk by a hair, since a resting body touches the table.
      const Points points =
          sampleSurface(moved(scaled(body.mesh, 0.999), body.world_from_body), 400);
      for (const Body& other : scene.bodies) {
        if (&other == &body) continue;
        const Mesh solid = moved(other.mesh, other.world_from_body);
        EXPECT_TRUE(std::ranges::none_of(points, [&](const Eigen::Vector3f& point) {
          return contains(solid, point.cast<double>());
        }));
      }
    }
  }
}

TEST(Scenes, RestBoxesOnAFace) {
  Layout layout;
  layout.copies = 4;
  layout.clutter = 0;
  for (const Body& body : tableScene({box()}, layout, 2).bodies) {
    if (!body.model) continue;
    const Points corners = moved(body.mesh, body.world_from_body).vertices;
    EXPECT_EQ(
        std::ranges::count_if(corners, [](const auto& corner) { return std::abs(corner.z()) < 1; }),
        4);
  }
}

TEST(Scenes, LeaveModelsOutOnRequest) {
  Layout layout;
  layout.copies = 0;
  layout.clutter = 2;
  const Scan result = scan(tableScene({ring()}, layout, 1), Sensor{}, 1);
  EXPECT_TRUE(result.truth.empty());
  EXPECT_GT(returnedShare(result), 0.9);
}

TEST(Sensor, PutsLabelledPointsOnTheTruePose) {
  Layout layout;
  layout.clutter = 2;
  const Scan result = scan(tableScene({ring(45, 14)}, layout, 3), Sensor{}, 1);
  ASSERT_EQ(result.truth.size(), 1U);
  int count = 0;
  for (std::size_t i = 0; i < result.points.size(); ++i) {
    if (result.labels[i] == 0) continue;
    const Vector3d at =
        result.truth[0].scene_from_model.inverse() * result.points[i].cast<double>();
    ASSERT_NEAR(std::hypot(at.head<2>().norm() - 45, at.z()), 14, 0.1);
    ++count;
  }
  EXPECT_GT(count, 500);
}

TEST(Sensor, MeasuresVisibleShares) {
  const double image_edge = 1000 * 320 / Sensor{}.focal;
  const Scene scene{
      {plate(200, 0, 1000, 0), plate(200, 125, 500), plate(200, -image_edge, 1000, 0)}};
  const Scan result = scan(scene, Sensor{}, 1);
  EXPECT_NEAR(result.truth[0].visible, 0.75, 0.01) << "a quarter is hidden";
  EXPECT_NEAR(result.truth[1].visible, 0.5, 0.01) << "half is outside the image";
}

TEST(Sensor, HasNoiseThatGrowsWithDepthSquared) {
  Sensor sensor;
  sensor.noise = 0.6;
  sensor.ripple = 0.8;
  for (const double metres : {1, 2}) {
    const Scan result = scan({{plate(9000, 0, 1000 * metres)}}, sensor, 1);
    double squares = 0;
    for (const auto& point : result.points) squares += std::pow(point.z() - 1000 * metres, 2);
    EXPECT_NEAR(std::sqrt(squares / result.points.size()) / (metres * metres), 1, 0.03);
  }
}

TEST(Sensor, SwellsOverTensOfPixels) {
  Sensor sensor;
  sensor.swell = 2;
  const Points points = scan({{plate(9000, 0, 1000)}}, sensor, 1).points;
  double squares = 0;
  for (const auto& point : points) squares += std::pow(point.z() - 1000, 2);
  EXPECT_NEAR(std::sqrt(squares / points.size()), 2, 0.3);
  for (int x = 1; x < sensor.width; ++x) EXPECT_NEAR(points[x].z(), points[x - 1].z(), 0.5);
}

TEST(Sensor, LosesWhatIsThinBesideItsWindow) {
  const auto near_points = [](double width, int window) {
    Sensor sensor;
    sensor.window = window;
    const Body bar{box(width, 200, 1), Isometry3d(Eigen::Translation3d(0.3, 0, 575)), std::nullopt};
    const Points points = scan({{plate(9000, 0, 1000), bar}}, sensor, 1).points;
    return std::ranges::count_if(points, [](const auto& point) { return point.z() < 900; });
  };
  EXPECT_NEAR(near_points(2, 0), 400, 5);
  EXPECT_EQ(near_points(2, 4), 0);
  EXPECT_NEAR(near_points(40, 4), 8000, 100);
}

TEST(Sensor, QuantisesDepth) {
  Sensor sensor;
  sensor.depth_step = 4;
  EXPECT_EQ(scan({{plate(9000, 0, 1001)}}, sensor, 1).points[0].z(), 1000);
  sensor = {};
  sensor.disparity_step = 100;
  EXPECT_EQ(scan({{plate(9000, 0, 2100)}}, sensor, 1).points[0].z(), 2000);
}

TEST(Sensor, LosesGrazingAndShadowedReturns) {
  Sensor sensor;
  sensor.focal = 20000;  // parallel rays
  sensor.grazing_angle = 60;
  const auto share_at = [&](double degrees) {
    Body body = plate(900, 0, 1000);
    body.world_from_body.rotate(Eigen::AngleAxisd(degrees * kPi / 180, Vector3d::UnitX()));
    return returnedShare(scan({{body}}, sensor, 1));
  };
  EXPECT_EQ(share_at(55), 1);
  EXPECT_NEAR(share_at(65), 0.5, 0.02);
  EXPECT_EQ(share_at(75), 0);

  sensor = {};
  sensor.baseline = 80;
  const double shadow = sensor.focal * 80 * (1 / 500.0 - 1 / 1000.0) * (sensor.focal * 100 / 500);
  const Scan result = scan({{plate(9000, 0, 1000), plate(100, 0, 500)}}, sensor, 1);
  EXPECT_NEAR((1 - returnedShare(result)) * result.points.size() / shadow, 1, 0.04);
}

TEST(Sensor, SeesLessOfShinyBodiesAndNothingOfBlackOnes) {
  Sensor sensor;
  sensor.focal = 20000;
  sensor.shiny_angle = 40;
  const auto share_of = [&](Finish finish) {
    Body body = plate(900, 0, 1000);
    body.world_from_body.rotate(Eigen::AngleAxisd(kPi / 4, Vector3d::UnitX()));
    body.finish = finish;
    return returnedShare(scan({{body}}, sensor, 1));
  };
  EXPECT_EQ(share_of(Finish::kMatte), 1);
  EXPECT_NEAR(share_of(Finish::kShiny), 0.5, 0.05);
  EXPECT_EQ(share_of(Finish::kBlack), 0);
}

// Columns under 100 are at a depth of 500, and the others at 600.
DepthImage stepWith(void (*set)(Artefacts&)) {
  DepthImage depth = DepthImage::Constant(200, 200, 600);
  depth.topRows(100) = 500;
  Artefacts artefacts;
  set(artefacts);
  Random random(1);
  addArtefacts(artefacts, depth, random);
  return depth;
}

TEST(Artefacts, ChangeEdgesByTheirStatedAmounts) {
  const auto per_row = [](const auto& pixels) { return static_cast<double>(pixels.count()) / 200; };
  const auto between = [&](const DepthImage& depth) { return per_row(depth > 500 && depth < 600); };
  EXPECT_EQ(per_row(stepWith([](Artefacts& a) { a.fattening = 2; }) == 500), 102);
  EXPECT_EQ(per_row(stepWith([](Artefacts& a) { a.fattening = -1; }) == 500), 99);
  EXPECT_NEAR(between(stepWith([](Artefacts& a) { a.mixed = 0.5; })), 1, 0.15);
  EXPECT_NEAR(per_row(stepWith([](Artefacts& a) { a.edge_loss = 2; }).isNaN()), 4, 1.5);
  EXPECT_EQ(between(stepWith([](Artefacts& a) { a.blur = 4; })), 0) << "too high to be bridged";
  const DepthImage bridged = stepWith([](Artefacts& a) {
    a.blur = 4;
    a.bridged = 200;
  });
  EXPECT_NEAR(bridged(103, 50), 581, 1) << "the normal distribution at 3.5 / 4";
  const DepthImage filled = stepWith([](Artefacts& a) {
    a.edge_loss = 2;
    a.filled = 20;
  });
  EXPECT_FALSE(filled.hasNaN());
  EXPECT_NEAR(between(filled), 4, 1.5);
}

TEST(Artefacts, LoseAndScatterTheirSharesOfPixels) {
  EXPECT_NEAR(stepWith([](Artefacts& a) { a.lost_patches = 0.1; }).isNaN().count(), 4000, 700);
  const DepthImage depth = stepWith([](Artefacts& a) { a.strays = 0.01; });
  EXPECT_NEAR((depth != 500 && depth != 600).count(), 400, 10);
}

TEST(Hall, HasItsPointsAndPartsAtTheirPoses) {
  const Scan hall = hallScan({ring(120, 40)}, 3, 700000, 1);
  ASSERT_EQ(hall.points.size(), 700000U);
  ASSERT_EQ(hall.truth.size(), 3U);
  for (const Placement& placed : hall.truth) {
    const Isometry3d model_from_scene = placed.scene_from_model.inverse();
    const auto on_ring = [&](const Eigen::Vector3f& point) {
      const Vector3d at = model_from_scene * point.cast<double>();
      return std::abs(std::hypot(at.head<2>().norm() - 120, at.z()) - 40) < 2;
    };
    EXPECT_GT(std::ranges::count_if(hall.points, on_ring), 1500 * placed.visible);
  }
}

}  // namespace
}  // namespace spincue::simulate
