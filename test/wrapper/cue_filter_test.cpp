#include <pcl/filters/passthrough.h>
#include <spincue/cue_filter.h>

#include "world.h"

namespace spincue::test {

template <typename PointT>
class CueFilterTest : public testing::Test {
 protected:
  using Points = pcl::PointCloud<PointT>;

  CueFilterTest() {
    scene_->header.frame_id = "camera";
    cue_->setModels(world().models);
    base_->setInputCloud(scene_);
  }

  pcl::Indices filterIndices() {
    pcl::Indices kept{-5};
    base_->filter(kept);
    return kept;
  }

  /// `output` holds those points of the scene, with all their fields.
  static void expectPoints(const Points& output, const pcl::Indices& indices) {
    const auto original = world().scene<PointT>();
    ASSERT_EQ(output.size(), indices.size());
    EXPECT_EQ(output.width, indices.size());
    EXPECT_EQ(output.header.frame_id, "camera");
    std::size_t different = 0;
    for (const auto& field : pcl::getFields<PointT>()) {
      for (std::size_t i = 0; i < indices.size(); ++i) {
        different +=
            std::memcmp(reinterpret_cast<const char*>(&output[i]) + field.offset,
                        reinterpret_cast<const char*>(&(*original)[indices[i]]) + field.offset,
                        pcl::getFieldSize(field.datatype)) != 0;
      }
    }
    EXPECT_EQ(different, 0U);
  }

  typename Points::Ptr scene_ = world().scene<PointT>();
  typename CueFilter<PointT>::Ptr cue_ = pcl::make_shared<CueFilter<PointT>>(true);
  typename pcl::FilterIndices<PointT>::Ptr base_ = cue_;
};
TYPED_TEST_SUITE(CueFilterTest, PointTypes, );

TYPED_TEST(CueFilterTest, KeepsWhatTheCoreKeepsWithAllFields) {
  pcl::PointCloud<TypeParam> output;
  pcl::Filter<TypeParam>& filter = *this->cue_;
  filter.filter(output);
  EXPECT_TRUE(this->cue_->getStatus().ok());
  this->expectPoints(output, keptIndices());
  EXPECT_EQ(*this->base_->getRemovedIndices(),
            scenePointsWhere([](int i) { return !keptByCore()[i]; }));
  ASSERT_EQ(this->cue_->getScores().size(), this->scene_->size());
  EXPECT_EQ(keptIndices(), scenePointsWhere([&](int i) {
              return this->cue_->getScores()[i] >= this->cue_->getThreshold();
            }));
}

TYPED_TEST(CueFilterTest, NegativeKeepsTheOtherValidPoints) {
  const auto& points = world().scan.points;
  const pcl::Indices missing = scenePointsWhere([&](int i) { return points[i].hasNaN(); });
  ASSERT_GT(missing.size(), 2U);
  (*this->scene_)[missing[0]].getVector3fMap().setZero();
  (*this->scene_)[missing[1]].getVector3fMap() << 1, INFINITY, 1;
  this->base_->setNegative(true);
  const auto removed = [&](int i) { return keptByCore()[i] || points[i].hasNaN(); };
  EXPECT_EQ(this->filterIndices(), scenePointsWhere(std::not_fn(removed)));
  EXPECT_EQ(*this->base_->getRemovedIndices(), scenePointsWhere(removed));
}

TYPED_TEST(CueFilterTest, SortsOnlyTheGivenIndices) {
  this->base_->setIndices(
      pcl::make_shared<pcl::Indices>(scenePointsWhere([](int i) { return i % 7 == 0; })));
  EXPECT_EQ(this->filterIndices(),
            scenePointsWhere([](int i) { return i % 7 == 0 && keptByCore()[i]; }));
  EXPECT_EQ(*this->base_->getRemovedIndices(),
            scenePointsWhere([](int i) { return i % 7 == 0 && !keptByCore()[i]; }));
}

TYPED_TEST(CueFilterTest, KeepsTheCloudOrganized) {
  this->base_->setKeepOrganized(true);
  pcl::PointCloud<TypeParam> output;
  this->base_->filter(output);
  ASSERT_EQ(output.width, this->scene_->width);
  ASSERT_EQ(output.height, this->scene_->height);
  EXPECT_FALSE(output.is_dense);
  EXPECT_EQ(scenePointsWhere([&](int i) { return !std::isnan(output[i].x); }), keptIndices());
}

TYPED_TEST(CueFilterTest, FiltersInPlaceAndSeesTheChange) {
  this->base_->filter(*this->scene_);
  this->expectPoints(*this->scene_, keptIndices());
  this->filterIndices();
  EXPECT_EQ(this->cue_->getScores().size(), keptIndices().size());
}

TYPED_TEST(CueFilterTest, BadInputLeavesAStatusAndPassesNothing) {
  const auto expectFailure = [&](const std::string& words) {
    EXPECT_TRUE(this->filterIndices().empty());
    EXPECT_TRUE(this->cue_->getScores().empty());
    EXPECT_TRUE(failedWith(this->cue_->getStatus(), SPINCUE_INVALID_ARGUMENT, words));
  };
  this->filterIndices();
  this->base_->setNegative(true);
  this->cue_->setThreshold(NAN);
  expectFailure("threshold");
  this->base_->setIndices(pcl::make_shared<pcl::Indices>(pcl::Indices{0, -1}));
  expectFailure("index -1");
  this->cue_->setModel({});
  expectFailure("the model is empty");
  this->cue_->setModels({});
  expectFailure("no model");
}

using CueFilterXyz = CueFilterTest<pcl::PointXYZ>;

TEST_F(CueFilterXyz, CoversThePartsAndDropsMostOfTheRest) {
  const simulate::Scan& scan = world().scan;
  std::vector<double> points(scan.truth.size() + 1), kept = points;
  for (const std::uint32_t label : scan.labels) ++points[label];
  for (const pcl::index_t index : filterIndices()) ++kept[scan.labels[index]];
  EXPECT_LT(kept[0] / points[0], 0.15);
  for (std::size_t part = 1; part < points.size(); ++part)
    EXPECT_GT(kept[part] / points[part], 0.7);
}

TEST_F(CueFilterXyz, BehavesAsPassThroughDoesOnItsScores) {
  filterIndices();
  auto scored = cloudOf<pcl::PointNormal>(world().scan.points, world().scan.width);
  for (std::size_t i = 0; i < scored->size(); ++i) (*scored)[i].curvature = cue_->getScores()[i];
  pcl::PassThrough<pcl::PointNormal> reference(true);
  reference.setFilterFieldName("curvature");
  reference.setFilterLimits(cue_->getThreshold(), 1);
  CueFilter<pcl::PointNormal> cue(true);
  cue.setModels(world().models);
  const auto subset = pcl::make_shared<pcl::Indices>(scenePointsWhere([](int i) { return i % 3; }));
  std::reverse(subset->begin(), subset->end());

  const auto outcome = [&](pcl::FilterIndices<pcl::PointNormal>& filter, bool negative,
                           bool organized) {
    filter.setInputCloud(scored);
    filter.setIndices(subset);
    filter.setNegative(negative);
    filter.setKeepOrganized(organized);
    filter.setUserFilterValue(-7);
    pcl::PointCloud<pcl::PointNormal> output;
    filter.filter(output);
    std::vector<float> depths;
    for (const auto& point : output) depths.push_back(std::isnan(point.z) ? -1 : point.z);
    return std::make_tuple(depths, output.width, output.height, *filter.getRemovedIndices());
  };
  for (const bool negative : {false, true}) {
    for (const bool organized : {false, true}) {
      EXPECT_TRUE(outcome(cue, negative, organized) == outcome(reference, negative, organized));
    }
  }
}

TEST_F(CueFilterXyz, WritesOverItsOwnIndices) {
  const auto indices = pcl::make_shared<pcl::Indices>(indicesUpTo(scene_->size()));
  base_->setIndices(indices);
  base_->filter(*indices);
  EXPECT_EQ(*indices, keptIndices());
}

TEST_F(CueFilterXyz, TakesTheSceneInAWorldFrame) {
  moveScan(*scene_, someMotion());
  Cloud output;
  base_->filter(output);
  EXPECT_EQ(output.sensor_origin_, scene_->sensor_origin_);
  EXPECT_NEAR(static_cast<double>(output.size()) / keptIndices().size(), 1, 0.15);
}

TEST_F(CueFilterXyz, AnEmptySceneIsNoFailureButNoSceneIs) {
  base_->setInputCloud(pcl::make_shared<Cloud>());
  EXPECT_TRUE(filterIndices().empty());
  EXPECT_TRUE(cue_->getStatus().ok());
  base_->setInputCloud(nullptr);
  filterIndices();
  EXPECT_FALSE(cue_->getStatus().ok());
}

template <typename PointT, typename CloudT>
static void failInPlace(const pcl::shared_ptr<CloudT>& cloud) {
  for (int ways = 0; ways < 4; ++ways) {
    CueFilter<PointT> cue;
    cue.setModel(world().models[0].scaled(1000));
    cue.setInputCloud(cloud);
    cue.setKeepOrganized(ways & 1);
    if (ways & 2) {
      static_cast<pcl::Filter<PointT>&>(cue).filter(*cloud);
    } else {
      cue.filter(*cloud);
    }
    EXPECT_EQ(cue.getStatus().code, SPINCUE_SCALE_MISMATCH);
  }
}

TEST_F(CueFilterXyz, AFailureLeavesACloudThatIsFilteredInPlaceAsItWas) {
  const auto blob = pcl::make_shared<pcl::PCLPointCloud2>();
  pcl::toPCLPointCloud2(*scene_, *blob);
  pcl::PCLPointCloud2 before;
  pcl::toPCLPointCloud2(*scene_, before);
  failInPlace<pcl::PCLPointCloud2>(blob);
  EXPECT_TRUE(blob->data == before.data && blob->height == before.height);
  failInPlace<pcl::PointXYZ>(scene_);
  pcl::toPCLPointCloud2(*scene_, *blob);
  EXPECT_TRUE(blob->data == before.data && blob->height == before.height);
}

TEST_F(CueFilterXyz, AWrongUnitBlanksAnOrganizedOutputAndPrintsNothing) {
  CueFilter<pcl::PointXYZ> cue;
  cue.setModel(world().models[0].scaled(1000));
  cue.setInputCloud(scene_);
  cue.setKeepOrganized(true);
  Cloud output;
  testing::internal::CaptureStderr();
  cue.filter(output);
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  EXPECT_EQ(cue.getStatus().code, SPINCUE_SCALE_MISMATCH);
  ASSERT_EQ(output.size(), scene_->size());
  EXPECT_TRUE(scenePointsWhere([&](int i) { return !std::isnan(output[i].x); }).empty());
}

}  // namespace spincue::test
