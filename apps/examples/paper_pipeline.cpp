// The recognition paper's pipeline, a line for each stage. Each call is a few lines of PCL in
// apps/pipeline, to copy into a pipeline of your own. `spincue find --pipeline pcl` makes the same
// calls.
#include "examples/example.h"
#include "pipeline/describe.h"
#include "pipeline/locate.h"
#include "pipeline/sampling.h"

namespace {

using namespace spincue::pipeline;

Poses propose(const Target& target, const Scan& scan, const Options& options) {
  const spincue::Model& model = target.model;
  const spincue_model_info info = model.getInfo();
  const int threads = options.threads;

  // spincue::CueFilter keeps the points that may lie on the model.
  const Cloud::ConstPtr cued = options.use_cue ? cue(model, scan, options) : scan.points;
  // A voxel octree and pcl::NormalEstimationOMP bring them to the model's spacing.
  const Surface surface = resample(cued, std::max(info.spacing, scan.spacing), threads);
  // spincue::AsdkKeypoint finds bumps and dents, at scales that suit the model.
  const Cloud keypoints =
      toppedUp(detectKeypoints(cued, keypointOptions(model, scan), threads), surface);
  // spincue::SpinImageEstimation describes them. Those whose word sparse PCA chose in training get
  // a frame from pcl::FLARELocalReferenceFrameEstimation.
  const Features features =
      describe(model, target.words, surface, keypoints, scan.has_viewpoint, threads);
  // pcl::KdTreeFLANN, with spincue::SpinImageRepresentation, matches on all 153 bins.
  const pcl::Correspondences matches = match(target, features, threads);
  // In pcl::Hough3DGrouping each match votes for the model's centre through its frame.
  const Poses poses = group(Grouping::HOUGH, {target.features.points, target.features.frames},
                            {features.points, features.frames}, matches, info.diameter);
  // pcl::IterativeClosestPoint fits each pose to the scan.
  return refine(poses, target.views, surface, scan, info.diameter, threads);
}

spincue::examples::Find prepare(const std::vector<spincue::Model>& models, const Options& options) {
  std::vector<Target> targets;
  targets.reserve(models.size());
  for (const auto& model : models)
    targets.push_back(makeTarget(model, informativeWords(model), options.threads));

  return [=](const spincue_cloud& scene) {
    const Scan scan = toScan(scene, options.threads);
    std::vector<Poses> poses;
    poses.reserve(targets.size());
    for (const Target& target : targets) poses.push_back(propose(target, scan, options));
    // spincue::HypothesisVerification picks among the poses of all models together.
    Result result;
    verify(models, poses, scan, options, result);
    return result;
  };
}

}  // namespace

int main(int argc, char** argv) {
  return spincue::examples::run(argc, argv, "The recognition paper's pipeline", prepare);
}
