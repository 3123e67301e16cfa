#include <spincue/asdk_keypoint.h>

#include "stages/sheet.h"

namespace spincue::test {
namespace {

using Scaled = pcl::PointCloud<pcl::PointWithScale>;

template <typename PointT>
class AsdkOf : public testing::Test {};
TYPED_TEST_SUITE(AsdkOf, PointTypes, );

TYPED_TEST(AsdkOf, FindsEachBumpThroughTheBaseClass) {
  const Sheet<TypeParam> sheet;
  sheet.points->header.frame_id = "camera";
  sheet.points->sensor_origin_ = {1, 2, 3, 0};
  const typename pcl::Keypoint<TypeParam, pcl::PointWithScale>::Ptr detector =
      pcl::make_shared<AsdkKeypoint<TypeParam>>();
  detector->setInputCloud(sheet.points);
  Scaled keypoints(7, 3);
  detector->compute(keypoints);

  const pcl::Indices& indices = detector->getKeypointsIndices()->indices;
  ASSERT_EQ(keypoints.size(), kBumps.size());
  ASSERT_EQ(indices.size(), kBumps.size());
  for (std::size_t i = 0; i < kBumps.size(); ++i) {
    const Bump& bump = kBumps[i];
    const Eigen::Vector3f place = keypoints[i].getVector3fMap();
    EXPECT_LT((place - Eigen::Vector3f(bump.x, bump.y, 100 + bump.height)).norm(), 1);
    EXPECT_LT((place - (*sheet.points)[indices[i]].getVector3fMap()).norm(), 1.2);
    EXPECT_NEAR(keypoints[i].scale / bump.width, 0.65, 0.08);
    EXPECT_NEAR(keypoints[i].response * bump.width / std::abs(bump.height), 0.37, 0.05);
  }
  EXPECT_EQ(keypoints.width, kBumps.size());
  EXPECT_EQ(keypoints.height, 1U);
  EXPECT_TRUE(keypoints.is_dense);
  EXPECT_EQ(keypoints.header.frame_id, "camera");
  EXPECT_EQ(keypoints.sensor_origin_, sheet.points->sensor_origin_);
}

TEST(AsdkKeypoint, UnrefinedKeypointsAreInputPointsEvenInPlace) {
  const Sheet<pcl::PointXYZRGBA> sheet;
  const auto original = *sheet.points;
  AsdkKeypoint<pcl::PointXYZRGBA, pcl::PointXYZRGBA> detector;
  detector.setRefine(false);
  detector.setMaxCount(2);
  detector.setInputCloud(sheet.points);
  detector.compute(*sheet.points);
  ASSERT_EQ(sheet.points->size(), 2U);
  for (std::size_t i = 0; i < 2; ++i) {
    const auto& source = original[detector.getKeypointsIndices()->indices[i]];
    EXPECT_EQ((*sheet.points)[i].getVector3fMap(), source.getVector3fMap());
    EXPECT_EQ((*sheet.points)[i].rgba, source.rgba);
    EXPECT_NEAR(detector.getKeypoints()[i].scale / kBumps[i].width, 0.65, 0.08);
  }
}

TEST(AsdkKeypoint, IndicesChooseKeypointsAndMakeNoBorder) {
  const Sheet<pcl::PointXYZ> sheet;
  const auto indices = pcl::make_shared<pcl::Indices>();
  for (const pcl::index_t index : indicesUpTo(sheet.points->size())) {
    if (std::abs((*sheet.points)[index].x - kBumps[2].x) < 3) indices->push_back(index);
  }
  AsdkKeypoint<pcl::PointXYZ> detector;
  detector.setInputCloud(sheet.points);
  detector.setIndices(indices);
  Scaled keypoints;
  detector.compute(keypoints);
  ASSERT_EQ(keypoints.size(), 1U);
  EXPECT_NEAR((*sheet.points)[detector.getKeypointsIndices()->indices[0]].y, kBumps[2].y, 1.5);
}

TEST(AsdkKeypoint, ASearchSurfaceGivesTheShapeAndTheInputTheIndices) {
  const Sheet<pcl::PointXYZ> sheet;
  AsdkKeypoint<pcl::PointXYZ> detector;
  detector.setSearchSurface(sheet.points);
  detector.setInputCloud(
      cloudOf({{5, 5, 100}, {kBumps[1].x + 1, kBumps[1].y, 100 + kBumps[1].height}}));
  Scaled keypoints;
  detector.compute(keypoints);
  EXPECT_EQ(detector.getKeypointsIndices()->indices, pcl::Indices{1});
}

TEST(AsdkKeypoint, ScalesCanComeFromAModel) {
  AsdkKeypoint<pcl::PointXYZ> detector;
  detector.setInputCloud(world().scene());
  detector.setScales(world().models[1]);
  Scaled keypoints;
  detector.compute(keypoints);
  ASSERT_GT(keypoints.size(), 10U);
  for (const auto& keypoint : keypoints)
    EXPECT_LE(keypoint.scale, world().models[1].getInfo().diameter / 16);
}

TEST(AsdkKeypoint, BadInputEmptiesTheOutputAndLeavesAStatus) {
  AsdkKeypoint<pcl::PointXYZ> detector;
  pcl::Keypoint<pcl::PointXYZ, pcl::PointWithScale>& base = detector;
  const auto fails = [&](const std::string& words) {
    Scaled keypoints(3, 1);
    base.compute(keypoints);
    EXPECT_TRUE(keypoints.empty());
    EXPECT_TRUE(base.getKeypointsIndices()->indices.empty());
    return failedWith(detector.getStatus(), SPINCUE_INVALID_ARGUMENT, words);
  };
  EXPECT_TRUE(fails("no input"));
  base.setInputCloud(Sheet<pcl::PointXYZ>().points);
  detector.setScales(5, 2);
  EXPECT_TRUE(fails("largest scale"));
  detector.setScales(0, 0);
  base.setIndices(pcl::make_shared<pcl::Indices>(1, -1));
  EXPECT_TRUE(fails("outside the cloud"));
}

}  // namespace
}  // namespace spincue::test
