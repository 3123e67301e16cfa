#include <pcl/features/spin_image.h>
#include <pcl/kdtree/kdtree_flann.h>
#include <spincue/asdk_keypoint.h>
#include <spincue/spin_image.h>

#include <pcl/features/impl/spin_image.hpp>
#include <pcl/kdtree/impl/kdtree_flann.hpp>

#include "stages/sheet.h"

namespace spincue::test {
namespace {

using Image = pcl::Histogram<153>;
using Images = pcl::PointCloud<Image>;
using Normals = pcl::PointCloud<pcl::Normal>;
template <typename PointT = pcl::PointXYZ>
using OurSpin = SpinImageEstimation<PointT, pcl::Normal, Image>;
using PclSpin = pcl::SpinImageEstimation<pcl::PointXYZ, pcl::Normal, Image>;

pcl::IndicesPtr someIndices() {
  auto indices = pcl::make_shared<pcl::Indices>();
  for (int index = kSheetSide * kSheetSide - 1; index > 0; index -= 61) indices->push_back(index);
  return indices;
}

template <typename Estimator, typename PointT, typename Configure>
Images imagesBy(const Sheet<PointT>& sheet, const Configure& configure) {
  Estimator estimator;
  estimator.setInputNormals(sheet.normals);
  pcl::Feature<PointT, Image>& base = estimator;
  base.setInputCloud(sheet.points);
  base.setIndices(someIndices());
  base.setRadiusSearch(12);
  configure(estimator);
  Images images;
  base.compute(images);
  return images;
}

float largestDifference(const Images& first, const Images& second) {
  EXPECT_FALSE(first.empty());
  if (first.size() != second.size()) return INFINITY;
  const auto bins = [](const Images& images) {
    return Eigen::ArrayXf::Map(images[0].histogram, 153 * images.size());
  };
  const Eigen::ArrayXf differences = (bins(first) - bins(second)).abs();
  return differences.allFinite() ? differences.maxCoeff() : INFINITY;
}

template <typename Configure>
float differenceFromPcl(const Configure& configure) {
  const Sheet<pcl::PointXYZ> sheet;
  return largestDifference(imagesBy<OurSpin<>>(sheet, configure),
                           imagesBy<PclSpin>(sheet, configure));
}

const auto kAsItIs = [](auto& /*estimator*/) {};

template <typename PointT>
class SpinImageOf : public testing::Test {};
TYPED_TEST_SUITE(SpinImageOf, PointTypes, );

TYPED_TEST(SpinImageOf, MatchesPclThroughTheBaseClass) {
  const Images images = imagesBy<OurSpin<TypeParam>>(Sheet<TypeParam>(), kAsItIs);
  EXPECT_LT(largestDifference(images, imagesBy<PclSpin>(Sheet<pcl::PointXYZ>(), kAsItIs)), 1e-5);
  EXPECT_TRUE(images.is_dense);
}

TEST(SpinImage, MatchesPclWithEachOption) {
  EXPECT_LT(differenceFromPcl([](auto& spin) { spin.setSupportAngle(0.97); }), 1e-5);
  EXPECT_LT(differenceFromPcl([](auto& spin) { spin.setRadialStructure(); }), 1e-5);
  EXPECT_LT(differenceFromPcl([](auto& spin) { spin.setRotationAxis(pcl::Normal(0.6F, 0, 0.8F)); }),
            1e-5);
  EXPECT_LT(differenceFromPcl([](auto& spin) {
              const auto shifted = Sheet<pcl::PointXYZ>().points;
              for (auto& point : *shifted) point.z += 2;
              spin.setSearchSurface(shifted);
            }),
            1e-5);
}

TEST(SpinImage, MatchesPclInTheAngularDomain) {
  // Scattered normals: the angle between nearly parallel ones is ill-conditioned in floats.
  const Sheet<pcl::PointXYZ> sheet;
  for (const int i : indicesUpTo(sheet.normals->size())) {
    (*sheet.normals)[i].getNormalVector3fMap() =
        Eigen::Vector3f(std::sin(i), std::cos(1.7F * i), 0.5F).normalized();
  }
  const auto angular = [](auto& spin) { spin.setAngularDomain(); };
  const Images ours = imagesBy<OurSpin<>>(sheet, angular);
  const Images theirs = imagesBy<PclSpin>(sheet, angular);
  const Images shares = imagesBy<PclSpin>(sheet, kAsItIs);
  ASSERT_EQ(ours.size(), theirs.size());
  for (std::size_t i = 0; i < ours.size(); ++i) {
    for (int bin = 0; bin < 153; ++bin) {
      if (shares[i].histogram[bin] < 1e-3) continue;
      ASSERT_NEAR(ours[i].histogram[bin], theirs[i].histogram[bin], 1e-4);
    }
  }
}

TEST(SpinImage, ANarrowerImageMatchesPclAndIsPaddedWithZeros) {
  const Sheet<pcl::PointXYZ> sheet;
  const Images ours = imagesBy<OurSpin<>>(sheet, [](auto& spin) { spin.setImageWidth(5); });
  using Narrow = pcl::Histogram<66>;
  pcl::SpinImageEstimation<pcl::PointXYZ, pcl::Normal, Narrow> estimator(5);
  estimator.setInputCloud(sheet.points);
  estimator.setInputNormals(sheet.normals);
  estimator.setIndices(someIndices());
  estimator.setRadiusSearch(12);
  pcl::PointCloud<Narrow> theirs;
  estimator.compute(theirs);
  Images padded(theirs.size(), 1, Image{});
  for (std::size_t i = 0; i < theirs.size(); ++i)
    std::copy_n(theirs[i].histogram, 66, padded[i].histogram);
  EXPECT_LT(largestDifference(ours, padded), 1e-5);
}

// PCL refuses axes of the right count, and reads the wrong normals with a search surface.
TEST(SpinImage, TakesAxesAndASearchSurfaceWithASupportAngle) {
  const Sheet<pcl::PointXYZ> sheet;
  const auto tilted = pcl::Normal(0.6F, 0, 0.8F);
  const Images by_axes = imagesBy<OurSpin<>>(sheet, [&](auto& spin) {
    spin.setInputRotationAxes(pcl::make_shared<Normals>(sheet.points->size(), 1, tilted));
  });
  EXPECT_LT(
      largestDifference(
          by_axes, imagesBy<PclSpin>(sheet, [&](auto& spin) { spin.setRotationAxis(tilted); })),
      1e-5);

  OurSpin<> spin(8, 0.97);
  spin.setInputCloud(pcl::make_shared<Cloud>(*sheet.points, *someIndices()));
  spin.setInputNormals(pcl::make_shared<Normals>(*sheet.normals, *someIndices()));
  spin.setSearchSurface(sheet.points);
  spin.setRadiusSearch(12);
  Images images;
  spin.compute(images);
  EXPECT_TRUE(failedWith(spin.getStatus(), SPINCUE_INVALID_ARGUMENT, "surface's normals"));
  spin.setSearchSurfaceNormals(sheet.normals);
  spin.compute(images);
  EXPECT_LT(largestDifference(
                images, imagesBy<PclSpin>(sheet, [](auto& pcl) { pcl.setSupportAngle(0.97); })),
            1e-5);
}

TEST(SpinImage, ABadPointGetsANanRowAndKeepsTheGrid) {
  const Sheet<pcl::PointXYZ> sheet;
  sheet.points->resize(kSheetSide, kSheetSide);
  (*sheet.normals)[3].normal_x = NAN;
  (*sheet.points)[4].x = NAN;
  (*sheet.points)[5].z = 500;
  OurSpin<> spin(8, 0, 3);
  spin.setInputCloud(sheet.points);
  spin.setInputNormals(sheet.normals);
  spin.setRadiusSearch(4);
  Images images;
  spin.compute(images);
  ASSERT_TRUE(spin.getStatus().ok());
  EXPECT_FALSE(images.is_dense);
  EXPECT_EQ(images.height, static_cast<unsigned>(kSheetSide));
  for (int i = 0; i < 9; ++i)
    EXPECT_EQ(std::isnan(images[i].histogram[152]), i >= 3 && i <= 5) << i;
}

TEST(SpinImage, SupportFromKeypointScalesMakesImagesScaleFree) {
  const auto describe = [](float factor) {
    const auto surface = Sheet<pcl::PointXYZ>().points;
    for (auto& point : *surface) point.getVector3fMap() *= factor;
    AsdkKeypoint<pcl::PointXYZ> detector;
    detector.setInputCloud(surface);
    pcl::PointCloud<pcl::PointWithScale> keypoints;
    detector.compute(keypoints);
    OurSpin<> spin;
    spin.setInputCloud(pcl::make_shared<Cloud>(*surface, detector.getKeypointsIndices()->indices));
    spin.setSearchSurface(surface);
    spin.setRotationAxis(pcl::Normal(0.F, 0.F, 1.F));
    spin.setSupportFromScales(keypoints);
    Images images;
    spin.compute(images);
    return images;
  };
  EXPECT_LT(largestDifference(describe(1), describe(0.013F)), 5e-3);
}

TEST(SpinImage, BadInputEmptiesTheOutputAndLeavesAStatus) {
  const Sheet<pcl::PointXYZ> sheet;
  OurSpin<> spin;
  pcl::Feature<pcl::PointXYZ, Image>& base = spin;
  const auto fails = [&](const std::string& words) {
    Images images(3, 1);
    base.compute(images);
    EXPECT_TRUE(images.empty());
    return failedWith(spin.getStatus(), SPINCUE_INVALID_ARGUMENT, words);
  };
  EXPECT_TRUE(fails("no input"));
  base.setInputCloud(sheet.points);
  EXPECT_TRUE(fails("radius"));
  base.setRadiusSearch(3);
  EXPECT_TRUE(fails("need normals"));
  spin.setInputNormals(pcl::make_shared<Normals>(2, 1));
  EXPECT_TRUE(fails("2 normals for"));
  spin.setInputNormals(sheet.normals);
  spin.setImageWidth(9);
  EXPECT_TRUE(fails("too short"));
  spin.setImageWidth(8);
  base.setIndices(pcl::make_shared<pcl::Indices>(1, 1000000));
  EXPECT_TRUE(fails("outside the cloud"));
}

TEST(SpinImageRepresentation, MakesATreeCompareTheLastBin) {
  const auto images = pcl::make_shared<Images>(4, 1, Image{});
  for (int i = 0; i < 4; ++i) (*images)[i].histogram[152] = static_cast<float>(i);
  pcl::KdTreeFLANN<Image> tree;
  tree.setPointRepresentation(pcl::make_shared<SpinImageRepresentation<Image>>());
  tree.setInputCloud(images);
  Image query{};
  query.histogram[152] = 2.25F;
  pcl::Indices nearest;
  std::vector<float> distances;
  tree.nearestKSearch(query, 1, nearest, distances);
  EXPECT_EQ(nearest, pcl::Indices{2});
  EXPECT_FLOAT_EQ(distances[0], 0.0625F);
}

}  // namespace
}  // namespace spincue::test
