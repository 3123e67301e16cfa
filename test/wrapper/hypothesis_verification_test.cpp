#include <spincue/hypothesis_verification.h>

// The base class's own setSceneCloud needs these for a custom point type.
#include <pcl/filters/impl/voxel_grid.hpp>
#include <pcl/kdtree/impl/kdtree_flann.hpp>
#include <pcl/search/impl/kdtree.hpp>
#include <pcl/search/impl/search.hpp>

#include "world.h"

namespace spincue::test {

/// The true poses, then one a little off, one with the wrong model, and one in the air.
static Instances hypotheses() {
  Instances all;
  for (const auto& truth : world().scan.truth) all.push_back({truth.model, truth.scene_from_model});
  const Instance first = all[0];
  all.push_back({first.model, Eigen::Translation3d(4, 3, -3) * first.scene_from_model});
  all.push_back({1 - first.model, first.scene_from_model});
  all.push_back({first.model, Eigen::Translation3d(0, 0, -250) * first.scene_from_model});
  return all;
}

static std::vector<bool> onlyTheTrueOnes() {
  std::vector<bool> mask(world().scan.truth.size(), true);
  mask.resize(hypotheses().size(), false);
  return mask;
}

template <typename PointT = pcl::PointXYZ>
auto placedClouds(const Eigen::Affine3d& motion = Eigen::Affine3d::Identity()) {
  std::vector<typename pcl::PointCloud<PointT>::ConstPtr> clouds;
  for (const Instance& hypothesis : hypotheses()) {
    simulate::Points points = simulate::sampleSurface(world().meshes[hypothesis.model], 8000);
    const Eigen::Affine3f placement = (motion * hypothesis.scene_from_model).cast<float>();
    for (auto& point : points) point = placement * point;
    clouds.push_back(cloudOf<PointT>(points));
  }
  return clouds;
}

template <typename PointT>
std::vector<bool> verified(pcl::HypothesisVerification<PointT, PointT>& base) {
  base.verify();
  std::vector<bool> mask;
  base.getMask(mask);
  return mask;
}

using Verification = HypothesisVerification<pcl::PointXYZ, pcl::PointXYZ>;

template <typename PointT>
class VerificationTest : public testing::Test {};
TYPED_TEST_SUITE(VerificationTest, PointTypes, );

// In metres, since PCL's own calls assume them.
TYPED_TEST(VerificationTest, AcceptsOnlyTheTrueCloudsThroughABasePointer) {
  const Eigen::Affine3d metres(Eigen::Scaling(0.001));
  const auto scene = world().scene<TypeParam>();
  for (auto& point : *scene) point.getVector3fMap() *= 0.001F;
  scene->is_dense = false;
  auto clouds = placedClouds<TypeParam>(metres);
  const pcl::shared_ptr<pcl::HypothesisVerification<TypeParam, TypeParam>> base =
      pcl::make_shared<HypothesisVerification<TypeParam, TypeParam>>();
  for (const bool occlusion_reasoning : {true, false}) {
    base->setSceneCloud(scene);
    base->setOcclusionCloud(scene);
    base->addModels(clouds, occlusion_reasoning);
    EXPECT_EQ(verified(*base), onlyTheTrueOnes());
  }
}

TEST(Verification, TakesMillimetresInAWorldFrameAndRepeatsItself) {
  const auto scene = world().scene();
  moveScan(*scene, someMotion());
  Verification verification;
  verification.setSceneCloud(scene);
  verification.addModels(placedClouds(someMotion()), true);
  EXPECT_EQ(verified(verification), onlyTheTrueOnes());
  const std::vector<float> scores = verification.getScores();
  EXPECT_GE(scores.front(), verification.getMinScore());
  EXPECT_LT(scores.back(), verification.getMinScore());
  verification.setNumberOfThreads(3);
  verification.verify();
  EXPECT_EQ(verification.getScores(), scores);
  verification.setSeed(99);
  EXPECT_EQ(verified(verification), onlyTheTrueOnes());
}

TEST(Verification, TakesPosesOfTrainedModelsInPlaceOfEarlierClouds) {
  Verification verification;
  verification.setSceneCloud(world().scene());
  verification.addModels({placedClouds().back()});
  verification.addModels(world().models, hypotheses());
  EXPECT_EQ(verified(verification), onlyTheTrueOnes());
  EXPECT_GE(verification.getScores().front(), verification.getMinScore());
}

TEST(Verification, JudgesBySightOfTheOcclusionCloudForOneList) {
  Verification verification;
  verification.setSceneCloud(cloudOf({}));
  verification.setOcclusionCloud(world().scene());
  verification.addModels(world().models, hypotheses());
  EXPECT_EQ(verified(verification), onlyTheTrueOnes());
  verification.addModels(world().models, hypotheses());
  EXPECT_EQ(verified(verification), std::vector<bool>(hypotheses().size(), false));
}

TEST(Verification, HandsBackThePoseThatItScored) {
  const std::size_t a_little_off = world().scan.truth.size();
  const Eigen::Vector3d truth = hypotheses().front().scene_from_model.translation();
  const Eigen::Vector3d given = hypotheses()[a_little_off].scene_from_model.translation();
  Verification verification;
  verification.setSceneCloud(world().scene());
  verification.addModels(world().models, hypotheses());
  verification.verify();
  EXPECT_LT(
      (verification.getRefined().at(a_little_off).scene_from_model.translation() - truth).norm(),
      1);
  verification.addModels(placedClouds());
  verification.verify();
  EXPECT_LT((verification.getRefined().at(a_little_off).scene_from_model * given - truth).norm(),
            1.5);
}

TEST(Verification, KeepsNoHypothesesOfAnEarlierSceneOrList) {
  const auto scene = world().scene();
  for (auto& point : *scene) point.getVector3fMap() *= 0.001F;
  scene->is_dense = false;
  const auto clouds = placedClouds(Eigen::Affine3d(Eigen::Scaling(0.001)));
  using Clouds = decltype(placedClouds());
  Clouds wrong{clouds.back()};
  Clouds right{clouds[0], clouds[1]};
  Clouds none;
  Verification verification;
  pcl::HypothesisVerification<pcl::PointXYZ, pcl::PointXYZ>& base = verification;
  verification.setSceneCloud(scene);
  verification.addModels(right);
  verification.setSceneCloud(scene);
  EXPECT_TRUE(verified(base).empty());
  verification.addModels(world().models, hypotheses());
  base.setSceneCloud(scene);
  EXPECT_TRUE(verified(base).empty());
  for (int ways = 0; ways < 8; ++ways) {
    base.addModels(wrong, ways & 1);
    if (ways & 2) base.verify();
    base.addModels(right, ways & 4);
    EXPECT_EQ(verified(base), std::vector<bool>(2, true)) << ways;
    base.addModels(none, ways & 1);
    EXPECT_TRUE(verified(base).empty()) << ways;
  }
}

TEST(Verification, AnEmptyListIsNoFailure) {
  Verification verification;
  verification.setSceneCloud(world().scene());
  verification.addModels({}, true);
  EXPECT_TRUE(verified(verification).empty());
  EXPECT_TRUE(verification.getStatus().ok());
}

TEST(Verification, BadInputLeavesAStatusAndRejectsAll) {
  Verification verification;
  const auto status = [&] {
    EXPECT_EQ(verified(verification), std::vector<bool>(2, false));
    return verification.getStatus();
  };
  verification.addModels({placedClouds().front(), nullptr});
  EXPECT_TRUE(failedWith(status(), SPINCUE_INVALID_ARGUMENT, "no scene"));
  verification.setSceneCloud(world().scene());
  EXPECT_TRUE(failedWith(status(), SPINCUE_INVALID_ARGUMENT, "null"));
  verification.addModels(world().models, {hypotheses().front(), Instance{2}});
  EXPECT_TRUE(failedWith(status(), SPINCUE_INVALID_ARGUMENT, "model"));
}

}  // namespace spincue::test
