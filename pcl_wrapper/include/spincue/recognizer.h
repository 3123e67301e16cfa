// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include <pcl/pcl_base.h>
#include <spincue/cloud_view.h>
#include <spincue/instance.h>
#include <spincue/model.h>
#include <spincue/seeker.h>

#include <cstdint>
#include <pcl/impl/pcl_base.hpp>
#include <utility>
#include <vector>

namespace spincue {

/** The whole recognizer: cue, voting, refinement and verification.
 * With setIndices, the scene is those points alone. */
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

  /** Every instance of the models once, best first. Empty if there is none, or on a failure:
   * getStatus() tells which. */
  Instances recognize() { return find(nullptr); }

  /** Also labels each input point with 1 + the index of the instance that it lies on, or 0. */
  Instances recognize(std::vector<std::uint32_t>& labels) { return find(&labels); }

  /** For each model, its best candidate's score in the last call, reported or not. */
  const std::vector<float>& getBestScores() const { return best_scores_; }

 private:
  Instances find(std::vector<std::uint32_t>* labels) {
    Instances instances;
    best_scores_.clear();
    report_ = {};
    options_.cue = cue_options_;
    if (labels) labels->clear();
    run([&](spincue_context* context) {
      if (!this->input_) throw Error(SPINCUE_INVALID_ARGUMENT, "no input cloud has been set");
      const auto models = handlesOf(models_);
      const CloudView scene(*this->input_, this->indices_.get());
      std::vector<std::uint32_t> scene_labels(labels ? scene.size() : 0);
      spincue_find_result result{};
      const spincue_status code =
          spincue_find(context, models.data(), models.size(), scene.get(), &options_,
                       labels ? scene_labels.data() : nullptr, &result);
      report_ = result.scene;
      if (code != SPINCUE_OK) return code;
      if (labels) *labels = perInputPoint(std::move(scene_labels));
      best_scores_.assign(result.best_scores, result.best_scores + models.size());
      instances.reserve(result.instance_count);
      for (std::size_t i = 0; i < result.instance_count; ++i) {
        instances.push_back(fromCore(result.instances[i]));
      }
      return code;
    });
    return instances;
  }

  std::vector<std::uint32_t> perInputPoint(std::vector<std::uint32_t> scene_labels) const {
    if (!this->indices_) return scene_labels;
    std::vector<std::uint32_t> labels(this->input_->size());
    for (std::size_t i = 0; i < scene_labels.size(); ++i) {
      labels[(*this->indices_)[i]] = scene_labels[i];
    }
    return labels;
  }

  spincue_find_options options_ = spincue_find_defaults();
  std::vector<float> best_scores_;
};

}  // namespace spincue
