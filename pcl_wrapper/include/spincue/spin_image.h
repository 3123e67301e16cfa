// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include <pcl/features/feature.h>
#include <pcl/point_types.h>
#include <spincue/cloud_view.h>
#include <spincue/detail/search_impl.h>
#include <spincue/runner.h>
#include <spincue/spin_image_representation.h>
#include <spincue/spincue.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <pcl/impl/pcl_base.hpp>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace spincue {

/** Replaces pcl::SpinImageEstimation, and gives the same images. It uses no search tree.
 *
 * PointOutT has a `histogram` of at least (width + 1) * (2 * width + 1) floats; spare ones are 0.
 * An image that cannot be computed is NaN, and the output is then not dense. Nothing is thrown: on
 * a failure the output is empty, and getStatus() says why. */
template <typename PointInT, typename PointNT, typename PointOutT>
class SpinImageEstimation : public pcl::Feature<PointInT, PointOutT>, public Runner {
  using Base = pcl::Feature<PointInT, PointOutT>;

 public:
  using Ptr = pcl::shared_ptr<SpinImageEstimation>;
  using ConstPtr = pcl::shared_ptr<const SpinImageEstimation>;
  using PointCloudOut = pcl::PointCloud<PointOutT>;
  using PointCloudN = pcl::PointCloud<PointNT>;
  using PointCloudNPtr = typename PointCloudN::Ptr;
  using PointCloudNConstPtr = typename PointCloudN::ConstPtr;

  explicit SpinImageEstimation(unsigned int image_width = 8, double support_angle_cos = 0,
                               unsigned int min_points = 0) {
    this->feature_name_ = "SpinImageEstimation";
    setImageWidth(image_width);
    setSupportAngle(support_angle_cos);
    setMinPointCountInNeighbourhood(min_points);
  }

  void setInputCloud(const typename pcl::PointCloud<PointInT>::ConstPtr& cloud) override {
    forgetStatus();
    Base::setInputCloud(cloud);
  }

  void setImageWidth(unsigned int width) { options_.width = width; }

  /** The least |cosine| between the normals of centre and neighbour. 0 is off. */
  void setSupportAngle(double cosine) { options_.support_angle_cos = static_cast<float>(cosine); }

  void setMinPointCountInNeighbourhood(unsigned int count) { options_.min_neighbours = count; }

  /** Bins hold the mean angle between normals, not the share of points. */
  void setAngularDomain(bool angular = true) { options_.angular = angular; }

  /** Bins by distance and elevation. */
  void setRadialStructure(bool radial = true) { options_.radial = radial; }

  /** One for each input point, as in PCL's class. */
  void setInputNormals(const PointCloudNConstPtr& normals) { normals_ = normals; }

  /** One for each point of the search surface. A support angle or an angular image needs them. */
  void setSearchSurfaceNormals(const PointCloudNConstPtr& normals) { surface_normals_ = normals; }

  /** One axis for all images. */
  void setRotationAxis(const PointNT& axis) {
    axes_ = pcl::make_shared<PointCloudN>(1, 1, axis);
    one_axis_ = true;
  }

  /** One for each input point. */
  void setInputRotationAxes(const PointCloudNConstPtr& axes) {
    axes_ = axes;
    one_axis_ = false;
  }

  void useNormalsAsRotationAxis() { axes_.reset(); }

  /** A radius for each input point, in place of setRadiusSearch. Empty turns that off. */
  void setSupportRadii(std::vector<float> radii) { radii_ = std::move(radii); }

  /** The same from AsdkKeypoint's output, which has a keypoint for each input point. */
  void setSupportFromScales(const pcl::PointCloud<pcl::PointWithScale>& keypoints,
                            float radius_per_scale = 8) {
    radii_.clear();
    for (const auto& keypoint : keypoints) radii_.push_back(radius_per_scale * keypoint.scale);
  }

 protected:
  // The base would build a tree, and print.
  bool initCompute() override {
    if (!this->input_) return fail(SPINCUE_INVALID_ARGUMENT, "no input cloud has been set");
    return pcl::PCLBase<PointInT>::initCompute() || fail(SPINCUE_OUT_OF_MEMORY, "out of memory");
  }

  void computeFeature(PointCloudOut& output) override {
    if (!run([&](spincue_context* context) { return describe(context, output); })) output.clear();
    output.is_dense = true;
    for (PointOutT& image : output) {
      const bool missing = std::isnan(image.histogram[0]);
      std::fill(image.histogram + spincue_spin_bins(options_.width), image.histogram + kRoom,
                missing ? std::numeric_limits<float>::quiet_NaN() : 0);
      if (missing) output.is_dense = false;
    }
  }

 private:
  static constexpr std::size_t kRoom = std::extent<decltype(PointOutT::histogram)>::value;

  spincue_status describe(spincue_context* context, PointCloudOut& output) {
    checkSettings();
    const pcl::Indices& indices = *this->indices_;
    const CloudView centres(*this->input_, this->fake_indices_ ? nullptr : &indices);
    const std::vector<float> normals = directionsOf(normals_, false);
    const std::vector<float> axes = directionsOf(axes_, one_axis_);
    std::vector<float> radii;
    for (std::size_t i = 0; i < indices.size() && !radii_.empty(); ++i) {
      radii.push_back(radii_[indices[i]]);
    }
    spincue_spin_queries queries{
        *centres.get(), axes_ ? axes.data() : nullptr, radii.empty() ? nullptr : radii.data(), {}};
    if (normals_) {
      queries.centres.normals = normals.data();
      queries.centres.normal_stride = 3 * sizeof(float);
    }

    const bool own_surface = this->surface_ && this->surface_ != this->input_;
    CloudView surface(own_surface ? *this->surface_ : *this->input_);
    const PointCloudNConstPtr& surface_normals = own_surface ? surface_normals_ : normals_;
    if (surface_normals) surface.setNormals(*surface_normals);

    if (indices.empty()) return SPINCUE_OK;
    options_.radius = this->search_radius_;
    return spincue_spin_images(context, surface.get(), &queries, &options_, output[0].histogram,
                               sizeof(PointOutT) / sizeof(float));
  }

  void checkSettings() const {
    const auto check_count = [&](std::size_t count, const std::string& what) {
      if (count == this->input_->size()) return;
      throw Error(SPINCUE_INVALID_ARGUMENT, std::to_string(count) + " " + what + " for " +
                                                std::to_string(this->input_->size()) + " points");
    };
    if (normals_) check_count(normals_->size(), "normals");
    if (axes_ && !one_axis_) check_count(axes_->size(), "rotation axes");
    if (!radii_.empty()) check_count(radii_.size(), "support radii");
    if (this->k_ != 0) throw Error(SPINCUE_INVALID_ARGUMENT, "spin images need a radius, not k");
    if (spincue_spin_bins(options_.width) > kRoom) {
      throw Error(SPINCUE_INVALID_ARGUMENT, "the output's histogram is too short for a width of " +
                                                std::to_string(options_.width));
    }
  }

  /** x, y and z for each of the indices. */
  std::vector<float> directionsOf(const PointCloudNConstPtr& cloud, bool all_alike) const {
    std::vector<float> directions;
    if (!cloud) return directions;
    directions.reserve(3 * this->indices_->size());
    for (const pcl::index_t index : *this->indices_) {
      const PointNT& point = (*cloud)[all_alike ? 0 : index];
      for (const float part : {point.normal_x, point.normal_y, point.normal_z}) {
        directions.push_back(part);
      }
    }
    return directions;
  }

  spincue_spin_options options_ = spincue_spin_defaults();
  PointCloudNConstPtr normals_, surface_normals_, axes_;
  bool one_axis_ = false;
  std::vector<float> radii_;
};

}  // namespace spincue
