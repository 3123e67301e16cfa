// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include <pcl/common/copy_point.h>
#include <pcl/keypoints/keypoint.h>
#include <pcl/point_types.h>
#include <spincue/cloud_view.h>
#include <spincue/detail/search_impl.h>
#include <spincue/model.h>
#include <spincue/runner.h>
#include <spincue/spincue.h>

#include <cstddef>
#include <pcl/impl/pcl_base.hpp>
#include <vector>

namespace spincue {

/** Adaptive-scale keypoints: the bumps and dents of a surface, each at its own scale, strongest
 * first. It needs no normals, radius or search tree, and ignores any that are set.
 *
 * The shape comes from the search surface or, without one, from the whole input. A keypoint's index
 * is that of the nearest input point, whose fields it takes, and must be among setIndices.
 * On a failure the output is empty, and getStatus() says why. */
template <typename PointInT, typename PointOutT = pcl::PointWithScale>
class AsdkKeypoint : public pcl::Keypoint<PointInT, PointOutT>, public Runner {
  using Base = pcl::Keypoint<PointInT, PointOutT>;

 public:
  using Ptr = pcl::shared_ptr<AsdkKeypoint>;
  using ConstPtr = pcl::shared_ptr<const AsdkKeypoint>;
  using PointCloudOut = pcl::PointCloud<PointOutT>;

  AsdkKeypoint() { this->name_ = "AsdkKeypoint"; }

  void setInputCloud(const typename pcl::PointCloud<PointInT>::ConstPtr& cloud) override {
    forgetStatus();
    Base::setInputCloud(cloud);
  }

  /** The range to search, in the cloud's unit. 0, the default, derives from the cloud's spacing. */
  void setScales(double min_scale, double max_scale) {
    options_.min_scale = min_scale;
    options_.max_scale = max_scale;
  }

  /** The range that suits a model's size. Use it on the model and on the scene alike. */
  void setScales(const Model& model) {
    const spincue_keypoint_options suited = spincue_keypoint_model_defaults(model.get());
    setScales(suited.min_scale, suited.max_scale);
  }

  /** A response is the scale over the radius of curvature, and has no unit. */
  void setMinResponse(float response) { options_.min_response = response; }
  float getMinResponse() const { return options_.min_response; }

  /** How far a keypoint must stand out from the surface's roughness. Lower gives more keypoints on
   * noisy scans, some of them on planes. */
  void setNoiseMargin(float margin) { options_.noise_margin = margin; }

  /** Keeps only this many of the strongest. 0, the default, keeps all. */
  void setMaxCount(std::size_t count) { max_count_ = count; }

  /** True, the default, places keypoints between the points; false, on the nearest input point. */
  void setRefine(bool refine) { refine_ = refine; }

  /** The last output with its scales and responses, for output types that have no such fields. */
  const std::vector<spincue_keypoint>& getKeypoints() const { return keypoints_; }

 protected:
  // The base would build a tree and ask for a radius, and on a failure leave the output as it was.
  bool initCompute() override { return true; }

  void detectKeypoints(PointCloudOut& output) override {
    keypoints_.clear();
    run([&](spincue_context* context) { return detect(context); });

    PointCloudOut found;  // The output may be the input.
    this->keypoints_indices_.reset(new pcl::PointIndices);
    if (this->input_) {
      found.header = this->keypoints_indices_->header = this->input_->header;
      found.sensor_origin_ = this->input_->sensor_origin_;
      found.sensor_orientation_ = this->input_->sensor_orientation_;
    }
    for (const spincue_keypoint& keypoint : keypoints_) {
      found.push_back(toPoint(keypoint));
      this->keypoints_indices_->indices.push_back(static_cast<pcl::index_t>(keypoint.index));
    }
    found.height = 1;
    output.swap(found);
  }

 private:
  spincue_status detect(spincue_context* context) {
    if (!this->input_) throw Error(SPINCUE_INVALID_ARGUMENT, "no input cloud has been set");
    const pcl::Indices* indices = this->indices_.get();
    const CloudView input(*this->input_);
    std::vector<bool> wanted(input.size(), indices == nullptr);
    if (indices) {
      checkIndices(*indices, input.size());
      for (const pcl::index_t index : *indices) wanted[index] = true;
    }
    const bool own_surface = this->surface_ && this->surface_ != this->input_;
    const CloudView surface = own_surface ? CloudView(*this->surface_) : input;
    spincue_keypoint_result result{};
    const spincue_status code = spincue_keypoints(
        context, surface.get(), own_surface ? input.get() : nullptr, &options_, &result);
    for (std::size_t i = 0; code == SPINCUE_OK && i < result.count; ++i) {
      if (wanted[result.keypoints[i].index]) keypoints_.push_back(result.keypoints[i]);
    }
    if (max_count_ > 0 && keypoints_.size() > max_count_) keypoints_.resize(max_count_);
    return code;
  }

  PointOutT toPoint(const spincue_keypoint& keypoint) const {
    PointOutT point{};
    pcl::copyPoint((*this->input_)[keypoint.index], point);
    if (refine_) {
      point.x = static_cast<decltype(point.x)>(keypoint.position[0]);
      point.y = static_cast<decltype(point.y)>(keypoint.position[1]);
      point.z = static_cast<decltype(point.z)>(keypoint.position[2]);
    }
    setScale(point, keypoint);
    return point;
  }

  static void setScale(pcl::PointWithScale& point, const spincue_keypoint& keypoint) {
    point.scale = static_cast<float>(keypoint.scale);
    point.response = keypoint.response;
  }

  template <typename Other>
  static void setScale(Other& /*point*/, const spincue_keypoint& /*keypoint*/) {}

  spincue_keypoint_options options_ = spincue_keypoint_defaults();
  std::size_t max_count_ = 0;
  bool refine_ = true;
  std::vector<spincue_keypoint> keypoints_;
};

}  // namespace spincue
