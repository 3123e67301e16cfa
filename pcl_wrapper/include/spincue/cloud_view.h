// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include <pcl/PCLPointCloud2.h>
#include <pcl/point_cloud.h>
#include <pcl/point_types.h>
#include <spincue/detail/cloud_layout.h>
#include <spincue/spincue.h>
#include <spincue/status.h>

#include <cstring>
#include <memory>
#include <string>
#include <vector>

namespace spincue {

/** Throws Error unless every index lies in a cloud of `count` points. */
inline void checkIndices(const pcl::Indices& indices, std::size_t count) {
  for (const pcl::index_t index : indices) {
    if (static_cast<std::size_t>(index) >= count) {
      throw Error(SPINCUE_INVALID_ARGUMENT, "index " + std::to_string(index) +
                                                " is outside the cloud of " +
                                                std::to_string(count) + " points");
    }
  }
}

/** A PCL cloud as the core takes it: points, normals if it has them, width and sensor position.
 * It points into the cloud, which must outlive it. Only a subset, or a layout that a pointer and
 * a stride cannot describe, is copied. Constructors throw Error on an inconsistent cloud. */
class CloudView {
 public:
  /** With `indices`, the view holds those points alone, in that order. */
  template <typename PointT>
  explicit CloudView(const pcl::PointCloud<PointT>& cloud, const pcl::Indices* indices = nullptr)
      : CloudView(detail::CloudLayout(cloud), indices) {
    setViewpoint(cloud.sensor_origin_.template head<3>().template cast<double>());
  }

  /** Fields may have any type and offset. The viewpoint is the origin: a blob carries none. */
  explicit CloudView(const pcl::PCLPointCloud2& cloud, const pcl::Indices* indices = nullptr)
      : CloudView(detail::CloudLayout(cloud), indices) {}

  void setViewpoint(const Eigen::Vector3d& position) {
    Eigen::Vector3d::Map(view_.viewpoint) = position;
  }

  /** Uses the normals of a second cloud, which has one for each point of the view. */
  template <typename NormalT>
  void setNormals(const pcl::PointCloud<NormalT>& normals) {
    if (normals.size() != view_.count) {
      throw Error(SPINCUE_INVALID_ARGUMENT, std::to_string(normals.size()) + " normals for " +
                                                std::to_string(view_.count) + " points");
    }
    viewNormals(detail::CloudLayout(normals), nullptr);
  }

  const spincue_cloud* get() const { return &view_; }
  std::size_t size() const { return view_.count; }

  /** False for a missing return: a point that is not finite or is exactly (0, 0, 0). */
  bool isReturn(std::size_t point) const {
    return view_.scalar == SPINCUE_FLOAT32 ? isReturnOf<float>(point) : isReturnOf<double>(point);
  }

 private:
  template <typename Scalar>
  bool isReturnOf(std::size_t point) const {
    Eigen::Array<Scalar, 3, 1> xyz;
    std::memcpy(xyz.data(), static_cast<const char*>(view_.points) + point * view_.stride,
                3 * sizeof(Scalar));
    return xyz.isFinite().all() && (xyz != 0).any();
  }

  template <typename Scalar>
  using Copy = std::shared_ptr<const std::vector<Scalar>>;

  CloudView(const detail::CloudLayout& layout, const pcl::Indices* indices) {
    if (indices) checkIndices(*indices, layout.size());
    view_.count = indices ? indices->size() : layout.size();
    view_.width = !indices && layout.height > 1 ? layout.width : 0;
    viewPoints(layout, indices);
    viewNormals(layout, indices);
  }

  void viewPoints(const detail::CloudLayout& layout, const pcl::Indices* indices) {
    view_.stride = 3 * sizeof(float);
    if (view_.count == 0) return;
    if (!layout.xyz.present()) throw Error(SPINCUE_INVALID_ARGUMENT, "the cloud has no x, y and z");
    const bool floats = layout.isStrided<float>(layout.xyz);
    if (!indices && (floats || layout.isStrided<double>(layout.xyz))) {
      view_.points = layout.data + layout.xyz.fields[0].offset;
      view_.stride = layout.point_step;
      view_.scalar = floats ? SPINCUE_FLOAT32 : SPINCUE_FLOAT64;
    } else {
      points_ = std::make_shared<std::vector<double>>(layout.gather<double>(layout.xyz, indices));
      view_.points = points_->data();
      view_.stride = 3 * sizeof(double);
      view_.scalar = SPINCUE_FLOAT64;
    }
  }

  void viewNormals(const detail::CloudLayout& layout, const pcl::Indices* indices) {
    if (view_.count == 0 || !layout.normal.present()) return;
    if (!indices && layout.isStrided<float>(layout.normal)) {
      view_.normals = layout.data + layout.normal.fields[0].offset;
      view_.normal_stride = layout.point_step;
    } else {
      normals_ = std::make_shared<std::vector<float>>(layout.gather<float>(layout.normal, indices));
      view_.normals = normals_->data();
      view_.normal_stride = 3 * sizeof(float);
    }
  }

  spincue_cloud view_{};
  Copy<double> points_;
  Copy<float> normals_;
};

}  // namespace spincue
