// A robot empties a simulated bin: it takes the first instance, and scans again.
#include <gtest/gtest.h>
#include <spincue/spincue.h>

#include "fit/places.h"
#include "fit/truth.h"
#include "simulate/hardware.h"
#include "simulate/parts.h"
#include "simulate/sensor.h"

namespace spincue::simulate {
namespace {

constexpr double kDiameter = 100;
constexpr std::size_t kParts = 20;
// In diameters: how far any point of a right pose may be from the real part.
constexpr double kMostError = 0.025;
// A part is not free to pick if it shows this much less of itself than the freest does.
constexpr double kMostHidden = 0.15;
// Elevations and azimuths. A part may stand edge-on, or lie in the shadow of a wall, so the robot
// looks from the sides before it calls a bin empty.
constexpr std::array<std::array<double, 2>, 4> kLooks{{{85, 0}, {70, 60}, {70, 180}, {70, 300}}};

struct Kind {
  const char* name;
  Mesh (*make)(Random&);
  bool packed;
};

Mesh randomRod(Random& random) { return cylinder(1, random.uniform(9, 24)); }

void PrintTo(const Kind& kind, std::ostream* out) { *out << kind.name; }

spincue_cloud cloudOf(const Points& points, std::size_t width) {
  spincue_cloud cloud{};
  cloud.points = points.data();
  cloud.count = points.size();
  cloud.stride = sizeof(Eigen::Vector3f);
  cloud.width = width;
  return cloud;
}

// The furthest that `slip` takes a point of the surface from it, which is 0 for any symmetry.
double errorOf(const Eigen::Isometry3d& slip, const Eigen::MatrixX3f& surface) {
  float worst = 0;
  for (Eigen::Index i = 0; i < surface.rows() && worst < kDiameter / 10; i += 50) {
    const Eigen::Vector3f at = slip.cast<float>() * Eigen::Vector3f(surface.row(i));
    const auto along = [&](int axis) { return (surface.col(axis).array() - at[axis]).square(); };
    worst = std::max(worst, std::sqrt((along(0) + along(1) + along(2)).minCoeff()));
  }
  return worst / kDiameter;
}

// Of a part's pixels.
double returnedShare(const Scan& seen, std::size_t part) {
  double pixels = 0;
  double returned = 0;
  for (std::size_t i = 0; i < seen.points.size(); ++i) {
    pixels += seen.labels[i] == part + 1 ? 1 : 0;
    returned += seen.labels[i] == part + 1 && seen.points[i].allFinite() ? 1 : 0;
  }
  return returned / std::max(pixels, 1.0);
}

class Picking : public testing::TestWithParam<Kind> {
 protected:
  void SetUp() override {
    // --gtest_random_seed gives other parts and heaps.
    Random random(testing::GTEST_FLAG(random_seed) + 1);
    mesh_ = GetParam().make(random);
    mesh_ = scaled(mesh_, kDiameter / diameter(mesh_.vertices));
    const Points samples = sampleSurface(mesh_, 40000);
    surface_ = Eigen::Matrix3Xf::Map(samples[0].data(), 3, samples.size()).transpose();
    const spincue_cloud vertices = cloudOf(mesh_.vertices, 0);
    spincue_model* model = nullptr;
    ASSERT_EQ(spincue_model_train(context_.get(), &vertices, mesh_.triangles[0].data(),
                                  mesh_.triangles.size(), &model),
              SPINCUE_OK);
    model_.reset(model, spincue_model_destroy);

    const Body part{mesh_, Eigen::Isometry3d::Identity(), 0};
    const fit::Stage stage =
        GetParam().packed ? fit::inRows(part, kDiameter, random)
                          : fit::inBin(fit::Bodies(kParts, part), {}, kDiameter, false, random);
    bin_.bodies = stage.bodies;
    sensor_.focal = 1000;
    distance_ = (1.2 * stage.width + kDiameter) * sensor_.focal / sensor_.width;
  }

  // In the robot's frame, which is the world's.
  std::optional<Eigen::Isometry3d> firstInstance(const Scan& seen) {
    spincue_find_options options = spincue_find_defaults();
    options.max_instances = 1;
    Eigen::Matrix4d::Map(options.base_from_scene) = bin_.world_from_camera.matrix().transpose();
    const spincue_cloud cloud = cloudOf(seen.points, seen.width);
    const spincue_model* model = model_.get();
    spincue_find_result result{};
    EXPECT_EQ(spincue_find(context_.get(), &model, 1, &cloud, &options, nullptr, &result),
              SPINCUE_OK);
    if (result.instance_count == 0) return std::nullopt;
    return Eigen::Isometry3d(Eigen::Matrix4d(result.instances[0].scene_from_model).transpose());
  }

  [[nodiscard]] bool isOnTop(std::size_t part, std::size_t parts) const {
    const auto boundsOf = [&](const Body& body) {
      Eigen::AlignedBox3d bounds;
      for (const auto& vertex : mesh_.vertices)
        bounds.extend(body.world_from_body * vertex.cast<double>());
      return bounds;
    };
    Eigen::AlignedBox3d above = boundsOf(bin_.bodies[part]);
    above.min().z() = above.max().z();
    above.max().z() = INFINITY;
    return std::none_of(bin_.bodies.begin(), bin_.bodies.begin() + parts, [&](const Body& other) {
      return above.contains(boundsOf(other).center());
    });
  }

  fit::Context context_ = fit::makeContext();
  std::shared_ptr<spincue_model> model_;
  Mesh mesh_;
  Eigen::MatrixX3f surface_;
  Scene bin_;
  double distance_ = 0;
  Sensor sensor_ = structuredLight();
};

// The parts come first among the bodies, as they do in a scan's truth.
TEST_P(Picking, EmptiesTheBinWithNoWrongPick) {
  const auto is_part = [](const Body& body) { return body.model.has_value(); };
  const std::size_t count = std::ranges::count_if(bin_.bodies, is_part);
  ASSERT_GE(count, 6U);
  for (std::size_t left = count;; --left) {
    Scan seen;
    std::optional<Eigen::Isometry3d> pick;
    for (std::size_t look = 0; look < kLooks.size() && !pick; ++look) {
      bin_.world_from_camera = cameraPose(distance_, kLooks[look][0], kLooks[look][1]);
      seen = scan(bin_, sensor_, left);
      pick = firstInstance(seen);
    }
    ASSERT_EQ(seen.truth.size(), left);
    if (!pick) {
      EXPECT_LE(20 * left, count) << left << " of " << count << " are left";
      return;
    }
    std::size_t picked = 0;
    double error = INFINITY;
    double most_visible = 0;
    for (std::size_t i = 0; i < left; ++i) {
      const double off = errorOf(bin_.bodies[i].world_from_body.inverse() * *pick, surface_);
      if (off < error) picked = i;
      error = std::min(error, off);
      most_visible = std::max(most_visible, seen.truth[i].visible * returnedShare(seen, i));
    }
    ASSERT_LT(error, kMostError) << "with " << left << " of " << count << " left";
    // Packed parts hide each other's sides, so there it is asked what lies on top.
    EXPECT_TRUE(GetParam().packed ? isOnTop(picked, left)
                                  : seen.truth[picked].visible > most_visible - kMostHidden)
        << "with " << left << " left";
    bin_.bodies.erase(bin_.bodies.begin() + picked);
  }
}

INSTANTIATE_TEST_SUITE_P(
    Parts, Picking,
    testing::Values(Kind{"Bolts", randomFastener, false}, Kind{"Nuts", randomNut, false},
                    Kind{"Washers", randomWasher, false}, Kind{"Bars", randomBar, false},
                    Kind{"Shafts", randomShaft, false}, Kind{"Gears", randomWheel, false},
                    Kind{"Plates", randomPlate, false}, Kind{"Brackets", randomBentSheet, false},
                    Kind{"PackedCartons", randomCarton, true},
                    Kind{"PackedBottles", randomBottle, true},
                    Kind{"PackedRings", randomWasher, true}, Kind{"PackedRods", randomRod, true}),
    [](const auto& kind) { return kind.param.name; });

}  // namespace
}  // namespace spincue::simulate
