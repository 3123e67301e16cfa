#include <pcl/features/integral_image_normal.h>
#include <spincue/recognizer.h>

#include <random>
#include <set>

#include "world.h"

namespace spincue::test {

/// The largest distance by which the instance misplaces a vertex of a true part, over its size.
static double errorAgainst(const Instance& found, const simulate::Placement& truth,
                           const Eigen::Affine3d& motion) {
  if (found.model != truth.model) return INFINITY;
  const simulate::Points& vertices = world().meshes[truth.model].vertices;
  const double unit = motion.linear().col(0).norm();
  double largest = 0;
  for (std::size_t i = 0; i < vertices.size(); i += 50) {
    const Eigen::Vector3d vertex = vertices[i].cast<double>();
    largest = std::max(largest, (found.scene_from_model * (unit * vertex) -
                                 motion * (truth.scene_from_model * vertex))
                                    .norm());
  }
  return largest / (unit * world().models[truth.model].getInfo().diameter);
}

static void expectEachPartOnce(const Instances& found,
                               const Eigen::Affine3d& motion = Eigen::Affine3d::Identity()) {
  EXPECT_EQ(found.size(), world().scan.truth.size());
  for (const simulate::Placement& truth : world().scan.truth) {
    EXPECT_EQ(std::ranges::count_if(found,
                                    [&](const Instance& instance) {
                                      return errorAgainst(instance, truth, motion) < 0.015;
                                    }),
              1)
        << "model " << truth.model << ", visible " << truth.visible;
  }
}

template <typename PointT>
Instances recognizeIn(const pcl::shared_ptr<pcl::PointCloud<PointT>>& scene,
                      const std::vector<Model>& models = world().models) {
  Recognizer<PointT> recognizer;
  recognizer.setModels(models);
  pcl::PCLBase<PointT>& base = recognizer;
  base.setInputCloud(scene);
  Instances found = recognizer.recognize();
  EXPECT_TRUE(recognizer.getStatus().ok()) << recognizer.getStatus().message;
  return found;
}

template <typename PointT>
class RecognizerTest : public testing::Test {};
TYPED_TEST_SUITE(RecognizerTest, PointTypes, );

TYPED_TEST(RecognizerTest, FindsEachPartOnce) {
  expectEachPartOnce(recognizeIn(world().scene<TypeParam>()));
}

TEST(Recognizer, WorksInMetresAndInchesInAWorldFrame) {
  for (const double unit : {0.001, 1 / 25.4}) {
    const Eigen::Affine3d motion = Eigen::Scaling(unit) * Eigen::Affine3d(someMotion());
    const auto scene = world().scene();
    moveScan(*scene, motion);
    const std::vector<Model> models{world().models[0].scaled(unit), world().models[1].scaled(unit)};
    expectEachPartOnce(recognizeIn(scene, models), motion);
    // As pcl::transformPointCloud leaves it.
    scene->sensor_origin_.setZero();
    expectEachPartOnce(recognizeIn(scene, models), motion);
  }
}

TEST(Recognizer, TakesShuffledRepeatedZeroAndStrayPoints) {
  simulate::Points points = world().scan.points;
  for (auto& point : points) {
    if (point.hasNaN()) point.setZero();
  }
  points.insert(points.end(), world().scan.points.begin(), world().scan.points.end());
  points.insert(points.end(), {{1e7, 0, 0}, {0, -1e7, 5}, {INFINITY, 0, 1}});
  std::shuffle(points.begin(), points.end(), std::mt19937(1));
  expectEachPartOnce(recognizeIn(cloudOf(points)));
}

TEST(Recognizer, TakesNormalsFromPcl) {
  const auto scene = world().scene<pcl::PointNormal>();
  const auto points = world().scene();
  points->is_dense = false;
  pcl::IntegralImageNormalEstimation<pcl::PointXYZ, pcl::Normal> estimation;
  estimation.setNormalSmoothingSize(4);
  estimation.setInputCloud(points);
  pcl::PointCloud<pcl::Normal> normals;
  estimation.compute(normals);
  for (const float sign : {1.0F, -1.0F}) {
    for (std::size_t i = 0; i < normals.size(); ++i) {
      (*scene)[i].getNormalVector3fMap() = sign * normals[i].getNormalVector3fMap();
    }
    expectEachPartOnce(recognizeIn(scene));
  }
}

TEST(Recognizer, TakesModelsTrainedFromBareClouds) {
  const std::vector<Model> models{
      Model::train(*cloudOf(simulate::sampleSurface(world().meshes[0], 60000))),
      Model::train(*cloudOf<pcl::PointNormal>(simulate::sampleSurface(world().meshes[1], 20000)))};
  expectEachPartOnce(recognizeIn(world().scene(), models));
}

TEST(Recognizer, TakesAModelTaughtFromAScan) {
  simulate::Scene alone;
  alone.bodies = {{world().meshes[1], Eigen::Isometry3d::Identity(), 0},
                  {simulate::box(900, 900, 2), Eigen::Isometry3d::Identity(), {}}};
  float lowest = 0;
  for (const auto& vertex : world().meshes[1].vertices) lowest = std::min(lowest, vertex.z());
  alone.bodies[1].world_from_body.translate(Eigen::Vector3d(0, 0, lowest));
  alone.world_from_camera = simulate::cameraPose(900, 65, 0);
  const simulate::Scan lesson = simulate::scan(alone, simulate::structuredLight(), 1);
  const auto cloud = cloudOf(lesson.points, lesson.width);
  std::vector<spincue_taught_view> views;
  const Model taught = Model::teach({CloudView(*cloud)}, &views);
  EXPECT_NEAR(taught.getInfo().diameter / world().models[1].getInfo().diameter, 1, 0.15);
  const Instances found = recognizeIn(cloud, {taught});
  ASSERT_EQ(found.size(), 1U);
  ASSERT_TRUE(views.at(0).joined);
  EXPECT_TRUE(found[0].scene_from_model.matrix().isApprox(
      detail::CorePose::Map(views[0].scene_from_model), 0.005));
}

TEST(Recognizer, SearchesOnlyTheIndicesAndLabelsInputPoints) {
  const auto& truth = world().scan.labels;
  Recognizer<pcl::PointXYZ> recognizer;
  recognizer.setModels(world().models);
  recognizer.setInputCloud(world().scene());
  recognizer.setIndices(
      pcl::make_shared<pcl::Indices>(scenePointsWhere([&](int i) { return truth[i] == 1; })));
  std::vector<std::uint32_t> labels;
  const Instances found = recognizer.recognize(labels);
  ASSERT_EQ(found.size(), 1U);
  EXPECT_LT(errorAgainst(found[0], world().scan.truth[0], Eigen::Affine3d::Identity()), 0.015);
  EXPECT_EQ(recognizer.getBestScores().at(found[0].model), found[0].score);
  ASSERT_EQ(labels.size(), truth.size());
  EXPECT_GT(scenePointsWhere([&](int i) { return labels[i] == 1 && truth[i] == 1; }).size(),
            0.8 * scenePointsWhere([&](int i) { return labels[i] == 1 || truth[i] == 1; }).size());
}

TEST(Recognizer, PassesItsOptionsOn) {
  Recognizer<pcl::PointXYZ> recognizer;
  for (const Model& model : world().models) recognizer.addModel(model);
  recognizer.setInputCloud(world().scene());
  recognizer.setUseCue(false);
  const Instances found = recognizer.recognize();
  expectEachPartOnce(found);
  ASSERT_FALSE(found.empty());
  recognizer.setMinScore((found.front().score + found.back().score) / 2);
  recognizer.setMaxRejections(1);
  EXPECT_LT(recognizer.recognize().size(), found.size());
  EXPECT_EQ(recognizer.getRejections().size(), 1U);
  recognizer.setUseCue(true);
  recognizer.setThreshold(2);
  recognizer.recognize();
  EXPECT_TRUE(failedWith(recognizer.getStatus(), SPINCUE_INVALID_ARGUMENT, "threshold"));
}

TEST(Recognizer, TakesABlobAsARosNodeHasIt) {
  const auto scene = world().scene();
  moveScan(*scene, someMotion());
  const auto blob = pcl::make_shared<pcl::PCLPointCloud2>();
  pcl::toPCLPointCloud2(*scene, *blob);
  Recognizer<pcl::PCLPointCloud2> recognizer;
  recognizer.setModels(world().models);
  recognizer.setViewpoint(someMotion().translation());
  recognizer.setInputCloud(blob);
  expectEachPartOnce(recognizer.recognize(), someMotion());
  recognizer.setIndices(pcl::make_shared<pcl::Indices>(
      scenePointsWhere([](int i) { return world().scan.labels[i] == 2; })));
  const Instances found = recognizer.recognize();
  ASSERT_EQ(found.size(), 1U);
  EXPECT_LT(errorAgainst(found[0], world().scan.truth[1], someMotion()), 0.015);
}

TEST(Recognizer, LimitsRefinesAndDescribesInABaseFrame) {
  Recognizer<pcl::PointXYZ> recognizer;
  recognizer.setModels(world().models);
  recognizer.setInputCloud(world().scene());
  recognizer.setBaseFromScene(someMotion());
  recognizer.setComputeDeviations(true);
  Instances found = recognizer.recognize();
  expectEachPartOnce(found, someMotion());
  const std::vector<float> deviations = recognizer.getDeviations();
  EXPECT_GT(scenePointsWhere([&](int i) { return std::abs(deviations.at(i)) < 2; }).size(),
            0.7 * scenePointsWhere([](int i) { return world().scan.labels[i] > 0; }).size());
  for (Instance& part : found) {
    const Eigen::Vector3d centre(world().models[part.model].getInfo().centre);
    EXPECT_LT((part.scene_from_model * centre - part.centre).norm(), 0.01);
    EXPECT_GT(part.visible * part.residual * part.position_uncertainty * part.angle_uncertainty, 0);
    part.scene_from_model.translate(Eigen::Vector3d(8, -5, 3));
  }
  expectEachPartOnce(recognizer.refine(found), someMotion());

  recognizer.setMaxInstances(2);
  EXPECT_EQ(recognizer.recognize().size(), 2U);
  recognizer.setBox(found.at(0).centre.array() - 10, found.at(0).centre.array() + 10);
  EXPECT_EQ(recognizer.recognize().size(), 1U);
  EXPECT_FALSE(recognizer.timedOut());
  recognizer.setTimeLimit(1e-3);
  recognizer.recognize();
  EXPECT_TRUE(recognizer.timedOut());
}

TEST(Recognizer, TracksUntilItsModelsChange) {
  const auto ids = [](const Instances& found) {
    std::multiset<std::uint64_t> all;
    for (const Instance& part : found) all.insert(part.id);
    return all;
  };
  Recognizer<pcl::PointXYZ> recognizer;
  recognizer.setModels(world().models);
  recognizer.setInputCloud(world().scene());
  recognizer.setTracking(true);
  for (int frame = 0; frame < 2; ++frame)
    EXPECT_EQ(ids(recognizer.recognize()), (std::multiset<std::uint64_t>{1, 2, 3, 4}));
  recognizer.setModel(world().models[1]);
  EXPECT_EQ(ids(recognizer.recognize()), (std::multiset<std::uint64_t>{1, 2}));
}

TEST(Recognizer, FindsNothingWhereThereIsNothing) {
  EXPECT_TRUE(recognizeIn(cloudOf({})).empty());
  EXPECT_TRUE(recognizeIn(cloudOf({{1, 2, 900}})).empty());
  EXPECT_TRUE(
      recognizeIn(world().scene(), {Model::train(polygonMeshOf(simulate::ring()))}).empty());
}

TEST(Recognizer, BadInputLeavesAStatus) {
  Recognizer<pcl::PointXYZ> recognizer;
  const auto status = [&] {
    EXPECT_TRUE(recognizer.recognize().empty());
    return recognizer.getStatus();
  };
  EXPECT_TRUE(failedWith(status(), SPINCUE_INVALID_ARGUMENT, "no input cloud"));
  recognizer.setInputCloud(world().scene());
  EXPECT_TRUE(failedWith(status(), SPINCUE_INVALID_ARGUMENT, "no model"));
  recognizer.setModel(world().models[0].scaled(0.001));
  EXPECT_EQ(status().code, SPINCUE_SCALE_MISMATCH);
  recognizer.setIndices(pcl::make_shared<pcl::Indices>(1, 99999999));
  EXPECT_TRUE(failedWith(status(), SPINCUE_INVALID_ARGUMENT, "index 99999999"));
}

}  // namespace spincue::test
