#include <spincue/cloud_view.h>

#include "world.h"

struct ScatteredPoint {
  float z;
  std::uint16_t ring;
  double x;
  float y;
};
POINT_CLOUD_REGISTER_POINT_STRUCT(ScatteredPoint, (float, z, z)(std::uint16_t, ring,
                                                                ring)(double, x, x)(float, y, y))

namespace spincue::test {

static Eigen::Vector3d doubleAt(const CloudView& view, std::size_t index) {
  EXPECT_EQ(view.get()->scalar, SPINCUE_FLOAT64);
  Eigen::Vector3d point;
  std::memcpy(point.data(),
              static_cast<const char*>(view.get()->points) + index * view.get()->stride,
              3 * sizeof(double));
  return point;
}

TEST(CloudView, PointsIntoATypedCloud) {
  pcl::PointCloud<pcl::PointXYZRGBNormal> cloud(4, 3);
  cloud.sensor_origin_ = {1, 2, 3, 0};
  const spincue_cloud view = *CloudView(cloud).get();
  EXPECT_EQ(view.points, &cloud[0].x);
  EXPECT_EQ(view.normals, &cloud[0].normal_x);
  EXPECT_EQ(view.stride, sizeof cloud[0]);
  EXPECT_EQ(view.normal_stride, sizeof cloud[0]);
  EXPECT_EQ(view.count, 12U);
  EXPECT_EQ(view.width, 4U);
  EXPECT_EQ(Eigen::Vector3d(view.viewpoint), Eigen::Vector3d(1, 2, 3));
}

TEST(CloudView, PointsIntoABlob) {
  pcl::PCLPointCloud2 blob;
  pcl::toPCLPointCloud2(pcl::PointCloud<pcl::PointNormal>(4, 3), blob);
  const spincue_cloud view = *CloudView(blob).get();
  EXPECT_EQ(view.points, blob.data.data());
  EXPECT_EQ(view.normals, blob.data.data() + offsetof(pcl::PointNormal, normal_x));
}

TEST(CloudView, IgnoresAStaleWidth) {
  Cloud cloud(4, 3);
  cloud.points.resize(5);
  EXPECT_EQ(CloudView(cloud).size(), 5U);
  EXPECT_EQ(CloudView(cloud).get()->width, 0U);
  EXPECT_EQ(CloudView(cloud).get()->normals, nullptr);
}

TEST(CloudView, GathersScatteredFieldsAtFullPrecision) {
  pcl::PointCloud<ScatteredPoint> cloud;
  cloud.push_back({3, 0, 5000000.123456, 2});
  cloud.push_back({6, 0, 4, 5});
  EXPECT_EQ(doubleAt(CloudView(cloud), 0), Eigen::Vector3d(5000000.123456, 2, 3));
  const pcl::Indices second{1};
  EXPECT_EQ(doubleAt(CloudView(cloud, &second), 0), Eigen::Vector3d(4, 5, 6));
}

TEST(CloudView, TakesNormalsFromASecondCloudOfTheSameSize) {
  const Cloud cloud(4, 1);
  const pcl::PointCloud<pcl::Normal> normals(4, 1);
  CloudView view(cloud);
  view.setNormals(normals);
  EXPECT_EQ(view.get()->normals, &normals[0].normal_x);
  EXPECT_TRUE(failedWith(errorOf([&] { view.setNormals(pcl::PointCloud<pcl::Normal>(3, 1)); }),
                         SPINCUE_INVALID_ARGUMENT, "3 normals for 4 points"));
}

}  // namespace spincue::test
