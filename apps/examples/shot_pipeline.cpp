// An ordinary SHOT pipeline, of the kind that PCL's recognition tutorials teach, and the few lines
// that put spincue::CueFilter in front of it. Run it with and without --no-cue to compare.
#include <pcl/features/shot_omp.h>
#include <pcl/filters/uniform_sampling.h>
#include <pcl/kdtree/kdtree_flann.h>
#include <spincue/cue_filter.h>

#include <algorithm>
#include <pcl/kdtree/impl/kdtree_flann.hpp>

#include "examples/example.h"
#include "pipeline/locate.h"
#include "pipeline/silence.h"

namespace {

using namespace spincue::pipeline;
using Descriptors = pcl::PointCloud<pcl::SHOT352>;
using Tree = pcl::KdTreeFLANN<pcl::SHOT352, flann::L2<float>>;

// In diameters of the median model, so that one description of the scene serves all models.
constexpr double kVoxel = 0.02;
constexpr double kSceneSampling = 0.05;
constexpr double kModelSampling = 0.03;  // within the grouping's tolerance of any scene keypoint
constexpr double kShotRadius = 0.2;

constexpr std::size_t kViewStep = 3;    // about 20 of the training views
constexpr float kMatchDistance = 0.3F;  // squared, between unit descriptors
// FLANN's epsilon: an exact search in 352 dimensions visits nearly every leaf. FLANN's random
// forest would be no faster, and cannot be seeded.
constexpr float kSearchSlack = 8;

struct Described {
  Cloud::Ptr keypoints = pcl::make_shared<Cloud>();
  Descriptors::Ptr descriptors = pcl::make_shared<Descriptors>();
};

struct Target {
  std::vector<View> views;
  Described described;
  Tree::Ptr tree = pcl::make_shared<Tree>();
};

class ShotPipeline {
 public:
  ShotPipeline(const std::vector<spincue::Model>& models, const Options& options)
      : models_(models), options_(options), targets_(models.size()) {
    std::vector<double> diameters;
    diameters.reserve(models.size());
    for (const auto& model : models) diameters.push_back(model.getInfo().diameter);
    std::ranges::sort(diameters);
    size_ = diameters[diameters.size() / 2];
    for (std::size_t i = 0; i < models.size(); ++i) train(models[i], targets_[i]);
  }

  Result operator()(const spincue_cloud& input) const {
    const Scan scan = toScan(input, options_.threads);
    Cloud::Ptr scene = scan.points;

    // All that it takes to add the cue.
    if (options_.use_cue) {
      spincue::CueFilter<pcl::PointXYZ> cue;
      cue.setNumberOfThreads(options_.threads);
      cue.setModels(models_);
      cue.setInputCloud(scan.points);
      scene = pcl::make_shared<Cloud>();
      cue.filter(*scene);
      check(cue);
    }

    const Surface surface = resample(scene, kVoxel * size_, options_.threads);
    Described described;
    describe(surface, kSceneSampling * size_, described);
    std::vector<Poses> poses;
    for (std::size_t i = 0; i < models_.size(); ++i) {
      const Target& target = targets_[i];
      const double diameter = models_[i].getInfo().diameter;
      const Poses rough = group(Grouping::GEOMETRIC_CONSISTENCY, {target.described.keypoints, {}},
                                {described.keypoints, {}}, match(target, described), diameter);
      poses.push_back(refine(rough, target.views, surface, scan, diameter, options_.threads));
    }
    Result result;
    verify(models_, poses, scan, options_, result);
    return result;
  }

 private:
  // Each view is prepared as a scene is, so that their descriptors are alike.
  void train(const spincue::Model& model, Target& target) const {
    target.views = trainingViews(model);
    for (std::size_t i = 0; i < target.views.size(); i += kViewStep) {
      const View& view = target.views[i];
      view.surface.points->sensor_origin_.head<3>() = view.direction * 10 * size_;
      describe(resample(view.surface.points, kVoxel * size_, options_.threads),
               kModelSampling * size_, target.described);
    }
    target.tree->setEpsilon(kSearchSlack);
    if (!target.described.descriptors->empty())
      target.tree->setInputCloud(target.described.descriptors);
  }

  // Appends SHOT descriptors at uniformly sampled keypoints.
  void describe(const Surface& surface, double spacing, Described& described) const {
    if (surface.size() == 0) return;
    const auto keypoints = pcl::make_shared<Cloud>();
    pcl::UniformSampling<pcl::PointXYZ> sampling;
    sampling.setRadiusSearch(spacing);
    sampling.setInputCloud(surface.points);
    sampling.filter(*keypoints);

    const Silence silence;
    pcl::SHOTEstimationOMP<pcl::PointXYZ, pcl::Normal, pcl::SHOT352> shot(
        threadCount(options_.threads));
    shot.setRadiusSearch(kShotRadius * size_);
    shot.setInputCloud(keypoints);
    shot.setSearchSurface(surface.points);
    shot.setInputNormals(surface.normals);
    Descriptors descriptors;
    shot.compute(descriptors);
    for (std::size_t i = 0; i < descriptors.size(); ++i) {
      if (!std::isfinite(descriptors[i].descriptor[0])) continue;
      described.keypoints->push_back((*keypoints)[i]);
      described.descriptors->push_back(descriptors[i]);
    }
  }

  static pcl::Correspondences match(const Target& target, const Described& scene) {
    pcl::Correspondences matches;
    if (target.described.descriptors->empty()) return matches;
    pcl::Indices nearest;
    std::vector<float> distances;
    for (std::size_t i = 0; i < scene.descriptors->size(); ++i) {
      target.tree->nearestKSearch((*scene.descriptors)[i], 1, nearest, distances);
      if (distances[0] < kMatchDistance)
        matches.emplace_back(nearest[0], static_cast<pcl::index_t>(i), distances[0]);
    }
    return matches;
  }

  std::vector<spincue::Model> models_;
  Options options_;
  std::vector<Target> targets_;
  double size_ = 0;
};

}  // namespace

int main(int argc, char** argv) {
  return spincue::examples::run(
      argc, argv, "A SHOT pipeline behind spincue's cue",
      [](const auto& models, const Options& options) { return ShotPipeline(models, options); });
}
