// The simulated scan that the wrapper's tests share, in millimetres.
#pragma once

#include <gtest/gtest.h>
#include <pcl/conversions.h>
#include <pcl/point_types.h>
#include <spincue/instance.h>
#include <spincue/model.h>

#include <algorithm>
#include <cstring>
#include <numeric>

#include "simulate/parts.h"
#include "simulate/sensor.h"

/// A point type that PCL's libraries were not compiled for.
struct EIGEN_ALIGN16 LidarPoint {
  PCL_ADD_POINT4D;
  float intensity;
  std::uint16_t ring;
};
POINT_CLOUD_REGISTER_POINT_STRUCT(LidarPoint,
                                  (float, x, x)(float, y, y)(float, z, z)(float, intensity,
                                                                          intensity)(std::uint16_t,
                                                                                     ring, ring))

namespace spincue::test {

using PointTypes = testing::Types<pcl::PointXYZ, pcl::PointXYZRGBA, pcl::PointNormal, LidarPoint>;
using Cloud = pcl::PointCloud<pcl::PointXYZ>;

inline void addFields(pcl::PointXYZRGBA& point, std::size_t index) { point.rgba = index; }
inline void addFields(pcl::PointNormal& point, std::size_t index) { point.curvature = index; }
inline void addFields(LidarPoint& point, std::size_t index) { point.intensity = index; }
inline void addFields(pcl::PointXYZ& /*point*/, std::size_t /*index*/) {}

/// Each point's other fields hold its index. `is_dense` stays true despite the NaNs, as it often
/// does.
template <typename PointT = pcl::PointXYZ>
typename pcl::PointCloud<PointT>::Ptr cloudOf(const simulate::Points& points, int width = 0) {
  auto cloud = pcl::make_shared<pcl::PointCloud<PointT>>();
  cloud->resize(points.size(), PointT{});
  for (std::size_t i = 0; i < points.size(); ++i) {
    (*cloud)[i].getVector3fMap() = points[i];
    addFields((*cloud)[i], i);
  }
  if (width > 0) {
    cloud->width = width;
    cloud->height = points.size() / width;
  }
  return cloud;
}

inline pcl::PolygonMesh polygonMeshOf(const simulate::Mesh& mesh) {
  pcl::PolygonMesh converted;
  pcl::toPCLPointCloud2(*cloudOf(mesh.vertices), converted.cloud);
  for (const auto& corners : mesh.triangles) {
    converted.polygons.emplace_back().vertices.assign(corners.begin(), corners.end());
  }
  return converted;
}

/// Two copies each of two parts, and clutter, on a table.
struct World {
  World() {
    simulate::Layout layout;
    layout.copies = 2;
    layout.clutter = 2;
    simulate::Sensor sensor = simulate::structuredLight();
    sensor.width /= 2;
    sensor.height /= 2;
    sensor.focal /= 2.5;
    scan = simulate::scan(simulate::tableScene(meshes, layout, 3), sensor, 3);
    for (const auto& mesh : meshes) models.push_back(Model::train(polygonMeshOf(mesh)));
  }

  template <typename PointT = pcl::PointXYZ>
  typename pcl::PointCloud<PointT>::Ptr scene() const {
    return cloudOf<PointT>(scan.points, scan.width);
  }

  std::vector<simulate::Mesh> meshes{simulate::pipeFitting(), simulate::figurine(1)};
  std::vector<Model> models;
  simulate::Scan scan;
};

inline const World& world() {
  static const World shared;
  return shared;
}

inline pcl::Indices indicesUpTo(std::size_t count) {
  pcl::Indices indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

template <typename Predicate>
pcl::Indices scenePointsWhere(const Predicate& predicate) {
  pcl::Indices indices;
  for (const pcl::index_t index : indicesUpTo(world().scan.points.size())) {
    if (predicate(index)) indices.push_back(index);
  }
  return indices;
}

/// What the C API keeps of the scene, which the filters must reproduce.
inline const std::vector<std::uint8_t>& keptByCore() {
  static const std::vector<std::uint8_t> flags = [] {
    const simulate::Scan& scan = world().scan;
    spincue_cloud scene{};
    scene.points = scan.points.data();
    scene.count = scan.points.size();
    scene.stride = sizeof(Eigen::Vector3f);
    scene.width = scan.width;
    std::vector<std::uint8_t> kept(scene.count);
    const auto models = handlesOf(world().models);
    EXPECT_TRUE(Runner().run([&](spincue_context* context) {
      return spincue_cue(context, models.data(), models.size(), &scene, nullptr, nullptr,
                         kept.data(), nullptr);
    }));
    return kept;
  }();
  return flags;
}

inline pcl::Indices keptIndices() {
  return scenePointsWhere([](int index) { return keptByCore()[index] != 0; });
}

inline Eigen::Isometry3d someMotion() {
  return Eigen::Translation3d(1500, -700, 300) *
         Eigen::AngleAxisd(2, Eigen::Vector3d(1, 2, -1).normalized());
}

/// Moves the points and the sensor with them.
inline void moveScan(Cloud& cloud, const Eigen::Affine3d& motion) {
  for (auto& point : cloud)
    point.getVector3fMap() = (motion * point.getVector3fMap().cast<double>()).cast<float>();
  cloud.sensor_origin_.head<3>() = motion.translation().cast<float>();
}

/// The Error that `call` throws.
template <typename Call>
Status errorOf(const Call& call) {
  try {
    call();
  } catch (const Error& error) {
    return {error.code(), error.what()};
  }
  return {};
}

inline testing::AssertionResult failedWith(const Status& status, spincue_status code,
                                           const std::string& words) {
  if (status.code == code && status.message.contains(words)) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << spincue_status_name(status.code) << ": " << status.message;
}

}  // namespace spincue::test
