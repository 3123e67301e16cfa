// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include <pcl/pcl_base.h>
#include <spincue/cloud_view.h>
#include <spincue/detail/unshared.h>
#include <spincue/instance.h>
#include <spincue/model.h>
#include <spincue/seeker.h>

#include <algorithm>
#include <cstdint>
#include <pcl/impl/pcl_base.hpp>
#include <utility>
#include <vector>

namespace spincue {

/** The whole recognizer: cue, voting, refinement and verification. PointT is a point type, or
 * pcl::PCLPointCloud2. setIndices says where to search: only parts that lie on those points are
 * sought, while the rest of the scan still hides and supports them. */
template <typename PointT>
class Recognizer : public pcl::PCLBase<PointT>, public Seeker {
 public:
  using Ptr = pcl::shared_ptr<Recognizer>;
  using ConstPtr = pcl::shared_ptr<const Recognizer>;

  /** 0 to 1. An instance that scores less is not reported. */
  void setMinScore(float score) { options_.min_score = score; }
  float getMinScore() const { return options_.min_score; }

  /** False votes from all over the scene, which is slower. */
  void setUseCue(bool use_cue) { options_.use_cue = use_cue; }
  bool getUseCue() const { return options_.use_cue; }

  /** The sensor's position, in place of sensor_origin_. A PCLPointCloud2 carries none. */
  void setViewpoint(const Eigen::Vector3d& position) {
    viewpoint_ = position;
    has_viewpoint_ = true;
  }

  /** Instances, rough poses and the box are then in the base's frame. */
  void setBaseFromScene(const Eigen::Isometry3d& base_from_scene) {
    detail::CorePose::Map(options_.base_from_scene) = base_from_scene.matrix();
  }

  /** Only parts whose centre is inside are sought. Two zero corners mean everywhere. */
  void setBox(const Eigen::Vector3d& least, const Eigen::Vector3d& greatest) {
    Eigen::Vector3d::Map(options_.box) = least;
    Eigen::Vector3d::Map(options_.box + 3) = greatest;
  }

  /** Stops early with this many parts, the most pickable first. 0, the default, finds all. */
  void setMaxInstances(std::size_t count) { options_.max_instances = count; }

  /** recognize() then gives what it has so far, and timedOut() says so. 0 is no limit. */
  void setTimeLimit(double milliseconds) { options_.time_limit_milliseconds = milliseconds; }
  bool timedOut() const { return timed_out_; }

  /** Starts each search from the last one's poses, and keeps an id for each part. This call, a
   * change of models and a copy of the recognizer all start anew. */
  void setTracking(bool tracking) {
    tracking_ = tracking;
    tracker_.reset();
  }

  /** Every instance of the models once, best first. Empty if there is none, or on a failure:
   * getStatus() tells which. */
  Instances recognize() { return search(nullptr, nullptr); }

  /** Also labels each input point with 1 + the index of the instance that it lies on, or 0. */
  Instances recognize(std::vector<std::uint32_t>& labels) { return search(nullptr, &labels); }

  /** Refines and scores rough poses, and gives an instance for each, in their order. */
  Instances refine(const Instances& rough) { return search(&rough, nullptr); }

  /** For each model, its best candidate's score in the last call, reported or not. */
  const std::vector<float>& getBestScores() const { return best_scores_; }

  /** Makes getDeviations() hold each input point's signed distance from the surface of the instance
   * that it lies on, or NaN. */
  void setComputeDeviations(bool compute) { compute_deviations_ = compute; }
  const std::vector<float>& getDeviations() const { return deviations_; }

  /** Makes getRejections() hold this many of the best candidates that were not reported. */
  void setMaxRejections(std::size_t count) { options_.max_rejections = count; }
  const std::vector<spincue_rejection>& getRejections() const { return rejections_; }

 private:
  using Handles = std::vector<const spincue_model*>;

  struct DestroyTracker {
    void operator()(spincue_tracker* tracker) const { spincue_tracker_destroy(tracker); }
  };

  Instances search(const Instances* rough, std::vector<std::uint32_t>* labels) {
    Instances instances;
    best_scores_.clear();
    deviations_.clear();
    rejections_.clear();
    timed_out_ = false;
    report_ = {};
    if (labels) labels->clear();
    run([&](spincue_context* context) {
      if (!this->input_) throw Error(SPINCUE_INVALID_ARGUMENT, "no input cloud has been set");
      const Handles models = handlesOf(models_);
      CloudView scene(*this->input_);
      if (has_viewpoint_) scene.setViewpoint(viewpoint_);
      std::vector<std::uint32_t> point_labels(labels ? scene.size() : 0);
      std::vector<float> deviations(compute_deviations_ ? scene.size() : 0);
      options_.deviations = deviations.empty() ? nullptr : deviations.data();
      spincue_find_result result{};
      const spincue_status code =
          rough ? callRefine(context, models, scene, *rough, result)
                : callFind(context, models, scene, labels ? point_labels.data() : nullptr, result);
      if (code != SPINCUE_OK) return code;
      keepReport(context, result.scene);
      if (labels) *labels = std::move(point_labels);
      deviations_ = std::move(deviations);
      rejections_.assign(result.rejections, result.rejections + result.rejection_count);
      timed_out_ = result.timed_out;
      best_scores_.assign(result.best_scores, result.best_scores + models.size());
      instances.resize(result.instance_count);
      std::transform(result.instances, result.instances + result.instance_count, instances.begin(),
                     fromCore);
      return code;
    });
    return instances;
  }

  spincue_status callFind(spincue_context* context, const Handles& models, const CloudView& scene,
                          std::uint32_t* labels, spincue_find_result& result) {
    spincue_find_options options = options_;
    options.cue = cue_options_;
    options.tracker = tracking_ ? trackerFor(models) : nullptr;
    std::vector<std::uint8_t> mask;
    if (this->indices_) {
      checkIndices(*this->indices_, scene.size());
      mask.resize(scene.size());
      for (const pcl::index_t index : *this->indices_) mask[index] = 1;
      options.mask = mask.data();
    }
    return spincue_find(context, models.data(), models.size(), scene.get(), &options, labels,
                        &result);
  }

  spincue_status callRefine(spincue_context* context, const Handles& models, const CloudView& scene,
                            const Instances& rough, spincue_find_result& result) const {
    spincue_refine_options options = spincue_refine_defaults();
    std::copy_n(options_.base_from_scene, 16, options.base_from_scene);
    options.deviations = options_.deviations;
    std::vector<spincue_instance> poses(rough.size());
    std::transform(rough.begin(), rough.end(), poses.begin(), toCore);
    return spincue_refine(context, models.data(), models.size(), scene.get(), &options,
                          poses.data(), poses.size(), nullptr, &result);
  }

  spincue_tracker* trackerFor(const Handles& models) {
    if (!tracker_ || handlesOf(tracked_models_) != models) {
      tracked_models_ = models_;
      spincue_tracker* tracker = nullptr;
      const spincue_status code = spincue_tracker_create(&tracker);
      tracker_.reset(tracker);
      if (code != SPINCUE_OK) throw std::bad_alloc();
    }
    return tracker_.get();
  }

  spincue_find_options options_ = spincue_find_defaults();
  Eigen::Vector3d viewpoint_ = Eigen::Vector3d::Zero();
  bool has_viewpoint_ = false;
  bool compute_deviations_ = false;
  bool tracking_ = false;
  detail::Unshared<spincue_tracker, DestroyTracker> tracker_;
  std::vector<Model> tracked_models_;

  std::vector<float> best_scores_, deviations_;
  std::vector<spincue_rejection> rejections_;
  bool timed_out_ = false;
};

}  // namespace spincue
