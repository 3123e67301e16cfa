// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include <spincue/model.h>
#include <spincue/runner.h>
#include <spincue/spincue.h>

#include <memory>
#include <new>
#include <utility>
#include <vector>

namespace spincue {

/** What CueFilter and Recognizer share: the models sought and the cue's settings. */
class Seeker : public Runner {
 public:
  void setModel(const Model& model) { models_ = {model}; }
  void setModels(std::vector<Model> models) { models_ = std::move(models); }
  void addModel(const Model& model) { models_.push_back(model); }
  const std::vector<Model>& getModels() const { return models_; }

  /** The cue's one knob, 0 to 1: lower covers more of the object, higher keeps fewer points. */
  void setThreshold(float threshold) { cue_options_.threshold = threshold; }
  float getThreshold() const { return cue_options_.threshold; }

  void setClassifier(spincue_classifier classifier) { cue_options_.classifier = classifier; }
  spincue_classifier getClassifier() const { return cue_options_.classifier; }

  /** What the last call derived from the scene, and where its time went. */
  const spincue_scene_report& getSceneReport() const { return report_; }

 protected:
  /** Keeps what the report points to, which a copy of this object then shares. */
  void keepReport(spincue_context* context, const spincue_scene_report& report) {
    report_memory_.reset(spincue_result_keep(context), spincue_result_memory_destroy);
    if (!report_memory_) throw std::bad_alloc();
    report_ = report;
  }

  std::vector<Model> models_;
  spincue_cue_options cue_options_ = spincue_cue_defaults();
  spincue_scene_report report_{};

 private:
  std::shared_ptr<spincue_result_memory> report_memory_;
};

}  // namespace spincue
