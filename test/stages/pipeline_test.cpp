#include "pipeline/pipeline.h"

#include <random>

#include "pipeline/locate.h"
#include "pipeline/rivals.h"
#include "wrapper/world.h"

namespace spincue::test {
namespace {

using pipeline::Grouping;

// Two copies of a figurine among others, scanned as finely as a laser scanner would.
struct Shelf {
  Shelf() {
    simulate::Layout layout;
    layout.copies = 2;
    layout.clutter = 2;
    layout.room = 0.7;
    scan = simulate::scan(simulate::tableScene({mesh}, layout, 1), simulate::structuredLight(), 1);
  }

  simulate::Mesh mesh = simulate::figurine(1);
  Model model = Model::train(polygonMeshOf(mesh));
  simulate::Scan scan;
};

const Shelf& shelf() {
  static const Shelf shared;
  return shared;
}

pipeline::Result findOnShelf(const pipeline::Options& options,
                             const Eigen::Isometry3d& motion = Eigen::Isometry3d::Identity()) {
  std::vector<Eigen::Vector3d> points;
  for (const Eigen::Vector3f& point : shelf().scan.points)
    points.push_back(motion * point.cast<double>());
  spincue_cloud cloud{};
  cloud.points = points.data();
  cloud.count = points.size();
  cloud.stride = sizeof(Eigen::Vector3d);
  cloud.scalar = SPINCUE_FLOAT64;
  Eigen::Vector3d::Map(cloud.viewpoint) = motion.translation();
  return pipeline::Pipeline({shelf().model.get()}, options).find(cloud);
}

void expectEachCopyOnce(const pipeline::Result& result,
                        const Eigen::Isometry3d& motion = Eigen::Isometry3d::Identity()) {
  ASSERT_EQ(result.status, SPINCUE_OK) << result.message;
  EXPECT_EQ(result.instances.size(), shelf().scan.truth.size());
  for (const simulate::Placement& truth : shelf().scan.truth) {
    const auto is_right = [&](const spincue_instance& found) {
      const Eigen::Isometry3d error =
          (motion * truth.scene_from_model).inverse() * fromCore(found).scene_from_model;
      return error.translation().norm() < 2 && Eigen::AngleAxisd(error.linear()).angle() < 0.03;
    };
    EXPECT_EQ(std::ranges::count_if(result.instances, is_right), 1);
  }
}

TEST(Pipeline, FindsEachCopyAndTheSameAtAnyThreadCount) {
  pipeline::Options options;
  options.threads = 1;
  const pipeline::Result one = findOnShelf(options);
  expectEachCopyOnce(one);
  EXPECT_LT(one.matched_keypoints, one.keypoints);
  options.threads = 3;
  const pipeline::Result three = findOnShelf(options);
  ASSERT_EQ(one.instances.size(), three.instances.size());
  for (std::size_t i = 0; i < one.instances.size(); ++i) {
    EXPECT_EQ(fromCore(one.instances[i]).scene_from_model.matrix(),
              fromCore(three.instances[i]).scene_from_model.matrix());
  }
}

TEST(Pipeline, GeometricConsistencyFindsThemAtMapCoordinates) {
  pipeline::Options options;
  options.grouping = Grouping::GEOMETRIC_CONSISTENCY;
  const Eigen::Isometry3d motion = Eigen::Translation3d(5e8, 5e9, 0) * someMotion();
  expectEachCopyOnce(findOnShelf(options, motion), motion);
}

TEST(Pipeline, FindsNothingInAnEmptySceneAndReportsABadOne) {
  const pipeline::Pipeline finder({shelf().model.get()});
  spincue_cloud cloud{};
  const pipeline::Result empty = finder.find(cloud);
  EXPECT_EQ(empty.status, SPINCUE_OK) << empty.message;
  EXPECT_TRUE(empty.instances.empty());
  cloud.count = 5;
  EXPECT_EQ(finder.find(cloud).status, SPINCUE_INVALID_ARGUMENT);
}

TEST(Pipeline, RivalsKeepEqualCounts) {
  const Model& model = shelf().model;
  const pipeline::WordSet chosen = pipeline::chooseWords(model, pipeline::Words::SPCA);
  for (const auto rival : {pipeline::Words::RANDOM, pipeline::Words::FREQUENT}) {
    EXPECT_EQ(pipeline::chooseWords(model, rival).count(), chosen.count());
    EXPECT_NE(pipeline::chooseWords(model, rival), chosen);
  }
  const pipeline::Surface surface = pipeline::trainingViews(model)[0].surface;
  EXPECT_EQ(pipeline::uniformKeypoints(surface, 30).size(), 30U);
  EXPECT_EQ(pipeline::issKeypoints(surface.points, 3, 30, 1).size(), 30U);
}

// Model points within a diameter of 1, each matched to its copy under each pose, slightly off.
struct Matched {
  explicit Matched(const pipeline::Poses& poses) {
    std::mt19937 random(1);
    const auto scatter = [&](float size) {
      return Eigen::Vector3f::NullaryExpr(
                 [&] { return size * (static_cast<float>(random() % 1001) / 1000 - 0.5F); })
          .eval();
    };
    for (const Eigen::Isometry3f& pose : poses) {
      for (int i = 0; i < 20; ++i) {
        const Eigen::Vector3f point = scatter(0.5F);
        matches.emplace_back(model->size(), scene->size(), 0.F);
        model->emplace_back().getVector3fMap() = point;
        scene->emplace_back().getVector3fMap() = pose * point + scatter(noise);
        model_frames->emplace_back().getMatrix3fMap().setIdentity();
        scene_frames->emplace_back().getMatrix3fMap() = pose.linear();
      }
    }
  }

  pipeline::Poses group(Grouping grouping) const {
    return pipeline::group(grouping, {model, model_frames}, {scene, scene_frames}, matches, 1);
  }

  float noise = 0.004F;
  Cloud::Ptr model = pcl::make_shared<Cloud>(), scene = pcl::make_shared<Cloud>();
  pipeline::Frames::Ptr model_frames = pcl::make_shared<pipeline::Frames>();
  pipeline::Frames::Ptr scene_frames = pcl::make_shared<pipeline::Frames>();
  pcl::Correspondences matches;
};

// One accumulator over these would have 10^12 bins.
TEST(Grouping, FindsInstancesAThousandDiametersApart) {
  const Eigen::AngleAxisf turn(1, Eigen::Vector3f::UnitY());
  const pipeline::Poses truth{Eigen::Translation3f(1, 2, 3) * turn,
                              Eigen::Translation3f(900, -1000, 800) * turn.inverse()};
  for (const auto grouping : {Grouping::HOUGH, Grouping::GEOMETRIC_CONSISTENCY}) {
    const pipeline::Poses found = Matched(truth).group(grouping);
    ASSERT_EQ(found.size(), 2U);
    for (const Eigen::Isometry3f& pose : truth) {
      const auto is_right = [&](const auto& other) {
        return (other.matrix() - pose.matrix()).norm() < 0.03;
      };
      EXPECT_EQ(std::ranges::count_if(found, is_right), 1);
    }
  }
}

// Matches of one model point agree on a vote, but RANSAC can make no pose of them.
TEST(Grouping, NeverGivesPclsIdentityFallback) {
  Matched matched({Eigen::Isometry3f(Eigen::Translation3f(0, 0, 0))});
  for (auto& match : matched.matches) {
    match.index_query = 0;
    (*matched.scene)[match.index_match].getVector3fMap() =
        (*matched.model)[0].getVector3fMap() +
        0.05F * (*matched.model)[match.index_match].getVector3fMap();
  }
  EXPECT_TRUE(matched.group(Grouping::HOUGH).empty());
  EXPECT_TRUE(matched.group(Grouping::GEOMETRIC_CONSISTENCY).empty());
}

// A plane leaves three motions free, so PCL's own point-to-plane step is NaN.
TEST(Refinement, LeavesAPoseThatOnlyAPlaneHolds) {
  const auto square = [](int reach, float z) {
    pipeline::Surface surface;
    for (int y = -reach; y <= reach; ++y) {
      for (int x = -reach; x <= reach; ++x) surface.add({0.05F * x, 0.05F * y, z}, {0, 0, -1});
    }
    return surface;
  };
  const pipeline::Surface wall = square(20, 4);
  const pipeline::Scan scan{wall.points, Eigen::Vector3d::Zero(), 0.05, true};
  const Eigen::Isometry3f pose(Eigen::Translation3f(0.01F, 0, 3.995F));
  const pipeline::Poses refined =
      pipeline::refine({pose}, {{square(5, 0), -Eigen::Vector3f::UnitZ()}}, wall, scan, 1, 1);
  ASSERT_EQ(refined.size(), 1U);
  EXPECT_TRUE(refined[0].isApprox(pose));
}

}  // namespace
}  // namespace spincue::test
