// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include <pcl/recognition/hv/hypotheses_verification.h>
#include <spincue/cloud_view.h>
#include <spincue/instance.h>
#include <spincue/model.h>
#include <spincue/runner.h>

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace spincue {

/** Picks the subset of the hypotheses that best explains a scene, in place of
 * pcl::GlobalHypothesesVerification. Lengths derive from the clouds, so the base class's
 * resolution and thresholds have no effect. The sensor is at the scene's sensor_origin_.
 *
 * setSceneCloud and addModels hide the base's, which are not virtual. Through a base pointer the
 * result is the same, but PCL first builds a voxel grid, a tree and depth buffers that go unused.
 */
template <typename ModelT, typename SceneT>
class HypothesisVerification : public pcl::HypothesisVerification<ModelT, SceneT>, public Runner {
 public:
  using Ptr = pcl::shared_ptr<HypothesisVerification>;
  using ConstPtr = pcl::shared_ptr<const HypothesisVerification>;
  using ModelCloudConstPtr = typename pcl::PointCloud<ModelT>::ConstPtr;

  /** As in PCL, this drops the hypotheses of the scene before. */
  void setSceneCloud(const typename pcl::PointCloud<SceneT>::ConstPtr& scene) {
    takeFromBase();
    if (this->scene_cloud_) setHypotheses({}, {}, {});
    this->scene_cloud_ = scene;
    if (!this->occlusion_cloud_set_) this->occlusion_cloud_.reset();
  }

  /** Sets the hypotheses: whole or partial model clouds, already placed in the scene's frame.
   * Occlusion is always reasoned about. */
  void addModels(const std::vector<ModelCloudConstPtr>& clouds, bool /*occlusion*/ = false) {
    addModels({}, Instances());
    clouds_ = clouds;
  }

  /** Sets the hypotheses as poses of trained models. Their scores are not read. */
  void addModels(std::vector<Model> models, Instances hypotheses) {
    takeFromBase();
    setHypotheses({}, std::move(models), std::move(hypotheses));
    // As in PCL, an occlusion cloud serves one list of hypotheses.
    if (!std::exchange(this->occlusion_cloud_set_, false)) this->occlusion_cloud_.reset();
  }

  /** 0 to 1. A hypothesis that scores less is rejected. */
  void setMinScore(float score) { options_.min_score = score; }
  float getMinScore() const { return options_.min_score; }

  /** Of the simulated annealing. */
  void setSeed(std::uint64_t seed) { options_.seed = seed; }

  /** On a failure every hypothesis is rejected, and getStatus() says why. */
  void verify() override {
    takeFromBase();
    const std::size_t count = clouds_.empty() ? poses_.size() : clouds_.size();
    refined_ = poses_;
    refined_.resize(count);
    std::vector<std::uint8_t> accepted(count);
    scores_.assign(count, 0);
    this->mask_.assign(count, false);
    const bool ok = run([&](spincue_context* context) {
      // An occlusion cloud is the whole scan, of which the scene cloud is a segment.
      const auto& scan = this->occlusion_cloud_ ? this->occlusion_cloud_ : this->scene_cloud_;
      if (!scan) throw Error(SPINCUE_INVALID_ARGUMENT, "no scene cloud has been set");
      if (count == 0) return SPINCUE_OK;
      const CloudView scene(*scan);
      return clouds_.empty() ? verifyPoses(context, scene, accepted.data())
                             : verifyClouds(context, scene, accepted.data());
    });
    if (ok) {
      this->mask_.assign(accepted.begin(), accepted.end());
    } else {
      scores_.assign(count, 0);
    }
  }

  /** 0 to 1 for each hypothesis, accepted or not. */
  const std::vector<float>& getScores() const { return scores_; }

  /** Each hypothesis as it was scored, after refinement. For a cloud, `scene_from_model` is the
   * motion that corrects it. */
  const Instances& getRefined() const { return refined_; }

 private:
  using Clouds = std::vector<ModelCloudConstPtr>;

  void setHypotheses(Clouds clouds, std::vector<Model> models, Instances poses) {
    clouds_ = std::move(clouds);
    models_ = std::move(models);
    poses_ = std::move(poses);
    scores_.clear();
    refined_.clear();
    this->mask_.clear();
  }

  /** Catches up with calls through a base pointer, by the traces that they leave: setSceneCloud
   * makes a downsampled cloud, and addModels clears normals_set_. */
  void takeFromBase() {
    const Clouds visible = std::exchange(this->visible_models_, {});
    const Clouds complete = std::exchange(this->complete_models_, {});
    const bool new_scene = std::exchange(this->scene_cloud_downsampled_, nullptr) != nullptr;
    const bool new_list = !std::exchange(this->normals_set_, true);
    if (new_scene || new_list || !visible.empty() || !complete.empty())
      setHypotheses(visible.empty() || completes(complete, visible) ? complete : visible, {}, {});
  }

  /** With occlusion reasoning, the base appends the visible parts and replaces the complete clouds.
   * Without, it replaces the visible ones and leaves any earlier complete ones. */
  static bool completes(const Clouds& complete, const Clouds& visible) {
    const auto is_part = [](const ModelCloudConstPtr& whole, const ModelCloudConstPtr& part) {
      if (!whole || !part || whole == part) return false;
      return part->empty() || std::any_of(whole->begin(), whole->end(), [&](const ModelT& point) {
               return point.getVector3fMap() == part->back().getVector3fMap();
             });
    };
    return !complete.empty() && complete.size() <= visible.size() &&
           std::equal(complete.rbegin(), complete.rend(), visible.rbegin(), is_part);
  }

  spincue_status verifyPoses(spincue_context* context, const CloudView& scene,
                             std::uint8_t* accepted) {
    const auto models = handlesOf(models_);
    std::vector<spincue_instance> hypotheses(poses_.size());
    std::transform(poses_.begin(), poses_.end(), hypotheses.begin(), toCore);
    const spincue_status code =
        spincue_verify_poses(context, models.data(), models.size(), scene.get(), &options_,
                             hypotheses.data(), hypotheses.size(), accepted);
    for (std::size_t i = 0; i < hypotheses.size() && code == SPINCUE_OK; ++i) {
      refined_[i] = fromCore(hypotheses[i]);
      scores_[i] = hypotheses[i].score;
    }
    return code;
  }

  spincue_status verifyClouds(spincue_context* context, const CloudView& scene,
                              std::uint8_t* accepted) {
    std::vector<CloudView> views;  // These own the copies of points with an unusual layout.
    std::vector<spincue_cloud> hypotheses;
    for (const ModelCloudConstPtr& cloud : clouds_) {
      if (!cloud) throw Error(SPINCUE_INVALID_ARGUMENT, "a hypothesis is a null pointer");
      views.emplace_back(*cloud);
      // pcl::transformPointCloud leaves a cloud's own sensor_origin_ behind.
      views.back().setViewpoint(Eigen::Vector3d(scene.get()->viewpoint));
      hypotheses.push_back(*views.back().get());
    }
    std::vector<double> corrections(16 * hypotheses.size());
    spincue_verify_options options = options_;
    options.corrections = corrections.data();
    const spincue_status code =
        spincue_verify_clouds(context, scene.get(), &options, hypotheses.data(), hypotheses.size(),
                              scores_.data(), accepted);
    for (std::size_t i = 0; i < hypotheses.size() && code == SPINCUE_OK; ++i)
      refined_[i] = {i, Eigen::Isometry3d(detail::CorePose::Map(&corrections[16 * i])), scores_[i]};
    return code;
  }

  spincue_verify_options options_ = spincue_verify_defaults();
  Clouds clouds_;
  std::vector<Model> models_;
  Instances poses_, refined_;
  std::vector<float> scores_;
};

}  // namespace spincue
