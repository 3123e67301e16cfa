#include "pipeline/pipeline.h"

#include <algorithm>

#include "pipeline/describe.h"
#include "pipeline/locate.h"
#include "pipeline/rivals.h"
#include "pipeline/sampling.h"

namespace spincue::pipeline {
namespace {

Poses propose(const Target& target, const Scan& scan, const Options& options, Stopwatch& watch,
              Result& result) {
  const int threads = options.threads;
  const spincue_model_info info = target.model.getInfo();
  const Cloud::ConstPtr cloud = options.use_cue ? cue(target.model, scan, options) : scan.points;
  watch.lap("cue");
  const Surface surface = resample(cloud, std::max(info.spacing, scan.spacing), threads);
  watch.lap("normals");

  const spincue_keypoint_options scales = keypointOptions(target.model, scan);
  Cloud keypoints = detectKeypoints(cloud, scales, threads);
  if (options.keypoints != Keypoints::ASDK) {
    watch.skipLap();
    keypoints = options.keypoints == Keypoints::ISS
                    ? issKeypoints(cloud, scales.min_scale, keypoints.size(), threads)
                    : uniformKeypoints(surface, keypoints.size());
  }
  keypoints = toppedUp(std::move(keypoints), surface);
  result.keypoints += keypoints.size();
  watch.lap("keypoints");

  const Features features =
      describe(target.model, target.words, surface, keypoints, scan.has_viewpoint, threads);
  result.matched_keypoints += features.points->size();
  watch.lap("describe");
  const pcl::Correspondences matches = match(target, features, threads);
  watch.lap("match");
  const Poses poses = group(options.grouping, {target.features.points, target.features.frames},
                            {features.points, features.frames}, matches, info.diameter);
  watch.lap("group");
  Poses refined = refine(poses, target.views, surface, scan, info.diameter, threads);
  watch.lap("refine");
  return refined;
}

}  // namespace

struct Pipeline::Trained {
  Options options;
  std::vector<Model> models;
  std::vector<Target> targets;
};

Pipeline::Pipeline(const std::vector<const spincue_model*>& models, const Options& options) {
  auto trained = std::make_unique<Trained>();
  trained->options = options;
  for (const spincue_model* borrowed : models) {
    const Model model(std::shared_ptr<const spincue_model>(borrowed, [](const spincue_model*) {}));
    trained->models.push_back(model);
    trained->targets.push_back(
        makeTarget(model, chooseWords(model, options.words), options.threads));
  }
  trained_ = std::move(trained);
}

Pipeline::~Pipeline() = default;

Result Pipeline::find(const spincue_cloud& scene) const {
  const Options& options = trained_->options;
  Result result;
  Stopwatch watch;
  try {
    const Scan scan = toScan(scene, options.threads);
    watch.lap("convert");
    std::vector<Poses> poses;
    for (const Target& target : trained_->targets) {
      poses.push_back(propose(target, scan, options, watch, result));
    }
    verify(trained_->models, poses, scan, options, result);
    watch.lap("verify");
  } catch (const Error& error) {
    result.status = error.code();
    result.message = error.what();
  }
  result.milliseconds = watch.milliseconds();
  result.stage_milliseconds = watch.stages();
  return result;
}

}  // namespace spincue::pipeline
