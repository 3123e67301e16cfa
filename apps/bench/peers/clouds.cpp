#include "bench/peers/clouds.h"

#include <pcl/common/io.h>
#include <pcl/features/normal_3d_omp.h>
#include <pcl/features/shot_omp.h>
#include <pcl/filters/uniform_sampling.h>
#include <pcl/filters/voxel_grid.h>
#include <pcl/sample_consensus/ransac.h>
#include <pcl/sample_consensus/sac_model_plane.h>
#if PCL_VERSION_COMPARE(>=, 1, 15, 1)
#include <pcl/search/kdtree_nanoflann.h>
#endif

#include <algorithm>

#include "simulate/sensor.h"

namespace spincue::bench {
namespace {

// A dodecahedron's corners.
std::vector<Eigen::Vector3d> viewDirections() {
  const double golden = (1 + std::sqrt(5.0)) / 2;
  std::vector<Eigen::Vector3d> directions;
  for (const double a : {-1, 1}) {
    for (const double b : {-1, 1}) {
      directions.insert(directions.end(), {{a, b, 1},
                                           {a, b, -1},
                                           {0, a / golden, b * golden},
                                           {a / golden, b * golden, 0},
                                           {b * golden, 0, a / golden}});
    }
  }
  return directions;
}

Cloud::Ptr render(const simulate::Mesh& mesh, const Part& part, const Eigen::Vector3d& direction,
                  double metres_per_unit) {
  constexpr double kDiametersAway = 4;
  simulate::Sensor sensor;
  sensor.width = sensor.height = 320;
  sensor.focal = 800;
  const Eigen::Isometry3d camera =
      Eigen::Translation3d(simulate::centroid(part.surface)) *
      Eigen::Quaterniond::FromTwoVectors(Eigen::Vector3d::UnitZ(), direction) *
      Eigen::Translation3d(0, 0, -kDiametersAway * part.diameter);
  simulate::Scene scene{{}, camera};
  scene.bodies.emplace_back().mesh = mesh;
  auto view = std::make_shared<Cloud>();
  for (const auto& point : simulate::scan(scene, sensor, 0).points) {
    const Eigen::Vector3d placed = camera * point.cast<double>() * metres_per_unit;
    if (placed.allFinite()) view->emplace_back(placed.x(), placed.y(), placed.z());
  }
  view->sensor_origin_.head<3>() = (camera.translation() * metres_per_unit).cast<float>();
  return view;
}

OrientedCloud::Ptr withOwnNormals(const Cloud& points, const spincue_cloud& source) {
  auto cloud = std::make_shared<OrientedCloud>();
  pcl::copyPointCloud(points, *cloud);
  for (std::size_t i = 0; i < source.count; ++i) {
    std::memcpy((*cloud)[i].normal,
                static_cast<const char*>(source.normals) + i * source.normal_stride,
                3 * sizeof(float));
  }
  return cloud;
}

// How far the plane's points reach along their longest axis, judged as if they were spread evenly.
float widthOf(const Cloud& cloud, const pcl::Indices& indices) {
  Eigen::Matrix3f covariance = Eigen::Matrix3f::Zero();
  Eigen::Vector4f centroid;
  pcl::computeMeanAndCovarianceMatrix(cloud, indices, covariance, centroid);
  Eigen::Vector3f variances;
  pcl::eigen33(covariance, variances);
  return std::sqrt(12 * variances.maxCoeff());
}

}  // namespace

Cloud::Ptr toPcl(const io::Cloud& scan, double metres_per_unit) {
  const std::size_t width = scan.width > 0 ? scan.width : std::max<std::size_t>(scan.count, 1);
  auto cloud = std::make_shared<Cloud>(width, scan.count / width);
  const spincue_cloud view = scan.view();
  for (std::size_t i = 0; i < scan.count; ++i) {
    const io::Point point = io::pointAt(view, i);
    const double scale = io::isReturn(point) ? metres_per_unit : std::nan("");
    (*cloud)[i].getVector3fMap() = (Eigen::Vector3d(point.data()) * scale).cast<float>();
  }
  cloud->is_dense = false;
  cloud->sensor_origin_.head<3>() =
      (Eigen::Vector3d(scan.viewpoint.data()) * metres_per_unit).cast<float>();
  return cloud;
}

Points pointsOf(const Cloud& cloud) {
  Points points;
  for (const pcl::PointXYZ& point : cloud) points.emplace_back(point.getVector3fMap());
  return points;
}

Instance detectionOf(std::size_t part, const Eigen::Matrix4f& pose, float score,
                     double metres_per_unit) {
  Instance detection{part, Eigen::Isometry3d(pose.cast<double>()), score};
  detection.scene_from_model.translation() /= metres_per_unit;
  return detection;
}

template <typename PointT>
typename pcl::search::KdTree<PointT>::Ptr fastTree() {
#if PCL_VERSION_COMPARE(>=, 1, 15, 1) && PCL_HAS_NANOFLANN
  return std::make_shared<pcl::search::KdTreeNanoflann<PointT>>(false);
#else
  return std::make_shared<pcl::search::KdTree<PointT>>(false);
#endif
}
template pcl::search::KdTree<pcl::PointXYZ>::Ptr fastTree<pcl::PointXYZ>();
template pcl::search::KdTree<pcl::PointNormal>::Ptr fastTree<pcl::PointNormal>();

template <typename PointT>
typename pcl::PointCloud<PointT>::Ptr voxelize(
    const typename pcl::PointCloud<PointT>::ConstPtr& cloud, float voxel) {
  pcl::VoxelGrid<PointT> grid;
  grid.setLeafSize(voxel, voxel, voxel);
  grid.setInputCloud(cloud);
  auto result = std::make_shared<pcl::PointCloud<PointT>>();
  grid.filter(*result);
  return result;
}
template Cloud::Ptr voxelize<pcl::PointXYZ>(const Cloud::ConstPtr&, float);
template OrientedCloud::Ptr voxelize<pcl::PointNormal>(const OrientedCloud::ConstPtr&, float);

Cloud::Ptr sampleUniformly(const Cloud::ConstPtr& cloud, float spacing) {
  pcl::UniformSampling<pcl::PointXYZ> sampling;
  sampling.setRadiusSearch(spacing);
  sampling.setInputCloud(cloud);
  auto result = std::make_shared<Cloud>();
  sampling.filter(*result);
  return result;
}

OrientedCloud::Ptr Surface::oriented() const {
  auto cloud = std::make_shared<OrientedCloud>();
  pcl::concatenateFields(*points, *normals, *cloud);
  return cloud;
}

Surface estimateNormals(const Cloud::ConstPtr& cloud, float radius, int threads) {
  Surface surface;
  if (cloud->empty()) return surface;
  pcl::NormalEstimationOMP<pcl::PointXYZ, pcl::Normal> estimation(threads);
  estimation.setSearchMethod(fastTree<pcl::PointXYZ>());
  estimation.setRadiusSearch(radius);
  estimation.setInputCloud(cloud);
  Normals normals;
  estimation.compute(normals);
  for (std::size_t i = 0; i < normals.size(); ++i) {
    if (!normals[i].getNormalVector3fMap().allFinite()) continue;
    surface.points->push_back((*cloud)[i]);
    surface.normals->push_back(normals[i]);
  }
  return surface;
}

Surface surfaceOf(const OrientedCloud& cloud) {
  Surface surface;
  pcl::copyPointCloud(cloud, *surface.points);
  pcl::copyPointCloud(cloud, *surface.normals);
  return surface;
}

Cloud::Ptr removePlanes(const Cloud::ConstPtr& cloud, float tolerance, float widest_model) {
  constexpr int kPlanes = 3;
  constexpr int kIterations = 300;
  constexpr std::size_t kProbes = 1500;  // points that RANSAC counts; the fit then uses them all
  constexpr double kLeastShare = 0.05;
  auto rest = std::make_shared<Cloud>(*cloud);
  for (int plane = 0; plane < kPlanes && rest->size() > kProbes / 10; ++plane) {
    using Plane = pcl::SampleConsensusModelPlane<pcl::PointXYZ>;
    pcl::Indices inliers;
    for (std::size_t i = 0; i < rest->size(); i += rest->size() / kProbes + 1) inliers.push_back(i);
    pcl::RandomSampleConsensus<pcl::PointXYZ> ransac(std::make_shared<Plane>(rest, inliers),
                                                     tolerance);
    ransac.setMaxIterations(kIterations);
    if (!ransac.computeModel()) break;
    Eigen::VectorXf rough;
    Eigen::VectorXf fitted;
    ransac.getModelCoefficients(rough);
    ransac.getInliers(inliers);
    Plane whole(rest);
    whole.optimizeModelCoefficients(inliers, rough, fitted);
    whole.selectWithinDistance(fitted, tolerance, inliers);
    if (inliers.size() < kLeastShare * rest->size() || widthOf(*rest, inliers) < widest_model)
      break;
    for (const pcl::index_t i : inliers) (*rest)[i].x = std::nanf("");
    rest->erase(std::remove_if(rest->begin(), rest->end(),
                               [](const pcl::PointXYZ& point) { return std::isnan(point.x); }),
                rest->end());
  }
  return rest;
}

Shots::Ptr describe(Cloud::Ptr& keypoints, const Surface& surface, float radius, int threads) {
  auto shots = std::make_shared<Shots>();
  if (keypoints->empty() || surface.points->empty()) {
    keypoints = std::make_shared<Cloud>();
    return shots;
  }
  pcl::SHOTEstimationOMP<pcl::PointXYZ, pcl::Normal, pcl::SHOT352> estimation(threads);
  estimation.setSearchMethod(fastTree<pcl::PointXYZ>());
  estimation.setRadiusSearch(radius);
  estimation.setInputCloud(keypoints);
  estimation.setSearchSurface(surface.points);
  estimation.setInputNormals(surface.normals);
  estimation.compute(*shots);
  auto described = std::make_shared<Cloud>();
  for (std::size_t i = 0; i < shots->size(); ++i) {
    if (!std::isfinite((*shots)[i].descriptor[0])) continue;
    (*shots)[described->size()] = (*shots)[i];
    described->push_back((*keypoints)[i]);
  }
  shots->resize(described->size());
  keypoints = described;
  return shots;
}

std::vector<Surface> renderViews(const Part& part, double metres_per_unit, float voxel,
                                 float normal_radius, int threads) {
  const auto as_scanned = [&](const Cloud::Ptr& view) {
    return estimateNormals(voxelize<pcl::PointXYZ>(view, voxel), normal_radius, threads);
  };
  if (part.cloud.triangles.empty()) {
    const Cloud::Ptr points = toPcl(part.cloud, metres_per_unit);
    if (part.cloud.view().normals == nullptr) return {as_scanned(points)};
    return {
        surfaceOf(*mergeViews({surfaceOf(*withOwnNormals(*points, part.cloud.view()))}, voxel))};
  }
  const simulate::Mesh mesh = meshOf(part.cloud);
  std::vector<Surface> views;
  for (const Eigen::Vector3d& direction : viewDirections()) {
    views.push_back(as_scanned(render(mesh, part, direction, metres_per_unit)));
  }
  return views;
}

OrientedCloud::Ptr mergeViews(const std::vector<Surface>& views, float voxel) {
  auto all = std::make_shared<OrientedCloud>();
  for (const Surface& view : views) *all += *view.oriented();
  return voxelize<pcl::PointNormal>(all, voxel);
}

}  // namespace spincue::bench
