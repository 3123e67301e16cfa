#include <flann/algorithms/dist.h>
#include <flann/algorithms/kdtree_index.h>
#include <pcl/common/transforms.h>
#include <pcl/recognition/cg/geometric_consistency.h>
#include <pcl/registration/icp.h>

#include <algorithm>
#include <numeric>

#include "bench/peers/global_verification.h"
#include "bench/peers/peers.h"
#include "pipeline/finite_plane_fit.h"

namespace spincue::bench {
namespace {

constexpr std::size_t kShotBins = 352;
constexpr int kForestTrees = 4;
constexpr int kForestChecks = 128;
constexpr int kSmallestGroup = 4;
constexpr std::size_t kIcpPoints = 300;
constexpr int kIcpIterations = 8;
constexpr float kPlaneVoxels = 0.7F;     // thicker, and planes take the feet of what stands on them
constexpr float kWidestFace = 1.2F;      // in diameters of the largest model
constexpr float kLeastExplained = 0.1F;  // of the model's whole surface

using Hypothesis = GlobalVerification::Hypothesis;

struct Candidate {
  std::size_t part = 0;
  Eigen::Matrix4f pose = Eigen::Matrix4f::Identity();
  Hypothesis fit;
};

float explainedShare(const Candidate& candidate) {
  return static_cast<float>(candidate.fit.explained.size()) / candidate.fit.placed->size();
}

class TunedPipeline {
 public:
  TunedPipeline(const Suite& suite, const Tuning& tuning, int threads)
      : tuning_(tuning),
        metres_per_unit_(suite.metres_per_unit),
        percent_(suite.medianDiameter() * metres_per_unit_ / 100),
        voxel_(tuning.voxel * percent_),
        threads_(threads) {
    for (const Part& part : suite.parts) learn(part);
    if (owners_.empty()) io::fail("the tuned peer's lengths give the models no descriptors");
    forest_ = std::make_unique<Forest>(
        flann::Matrix<float>(descriptors_.data(), owners_.size(), kShotBins),
        flann::KDTreeIndexParams(kForestTrees));
    forest_->buildIndex();
  }

  Answer find(const io::Cloud& input) const {
    const Cloud::Ptr raw = toPcl(input, metres_per_unit_);
    Stopwatch watch;
    const Cloud::Ptr scan = voxelize<pcl::PointXYZ>(raw, voxel_);
    const Surface scene =
        estimateNormals(removePlanes(scan, kPlaneVoxels * voxel_, kWidestFace * widest_),
                        tuning_.normal_radius * percent_, threads_);
    watch.lap("geometry");
    Cloud::Ptr keypoints = sampleUniformly(scene.points, tuning_.scene_keypoints * percent_);
    const Shots::Ptr shots = describe(keypoints, scene, tuning_.shot_radius * percent_, threads_);
    watch.lap("describe");
    Answer answer;
    if (!shots->empty()) {
      const auto matches = match(*shots);
      watch.lap("match");
      std::vector<Candidate> candidates = group(keypoints, matches);
      watch.lap("group");
      const GlobalVerification verification(*scan, scene.oriented(), voxel_,
                                            tuning_.inlier * percent_);
#pragma omp parallel for schedule(dynamic) num_threads(threads_)
      for (std::size_t i = 0; i < candidates.size(); ++i) refine(verification, candidates[i]);
      watch.lap("refine");
      answer.detections = verify(verification, bestDistinct(std::move(candidates)));
      watch.lap("verify");
    }
    answer.milliseconds = watch.milliseconds();
    answer.stages = watch.stages();
    return answer;
  }

 private:
  using Forest = flann::KDTreeIndex<flann::L2<float>>;

  struct Learned {
    Cloud::Ptr keypoints = std::make_shared<Cloud>();  // of all views
    OrientedCloud::Ptr surface;
    OrientedCloud::Ptr sparse;
    Eigen::Vector3f centre;
    float diameter = 0;
  };

  void learn(const Part& part) {
    Learned model;
    const auto views =
        renderViews(part, metres_per_unit_, voxel_, tuning_.normal_radius * percent_, threads_);
    for (const Surface& view : views) {
      Cloud::Ptr keypoints = sampleUniformly(view.points, tuning_.model_keypoints * percent_);
      const Shots::Ptr shots = describe(keypoints, view, tuning_.shot_radius * percent_, threads_);
      for (std::size_t i = 0; i < shots->size(); ++i) {
        const float* bins = (*shots)[i].descriptor;
        descriptors_.insert(descriptors_.end(), bins, bins + kShotBins);
        owners_.emplace_back(models_.size(), model.keypoints->size());
        model.keypoints->push_back((*keypoints)[i]);
      }
    }
    model.surface = mergeViews(views, voxel_);
    model.sparse = std::make_shared<OrientedCloud>();
    const std::size_t count = model.surface->size();
    for (std::size_t i = 0; i < count; i += count / (2 * kIcpPoints) + 1) {
      model.sparse->push_back((*model.surface)[i]);
    }
    model.centre = (simulate::centroid(part.surface) * metres_per_unit_).cast<float>();
    model.diameter = part.diameter * metres_per_unit_;
    widest_ = std::max(widest_, model.diameter);
    models_.push_back(model);
  }

  // Each scene keypoint's nearest model keypoint, listed by model.
  std::vector<pcl::Correspondences> match(Shots& shots) const {
    const flann::Matrix<float> queries(shots[0].descriptor, shots.size(), kShotBins,
                                       sizeof(pcl::SHOT352));
    flann::SearchParams search(kForestChecks);
    search.cores = threads_;
    std::vector<std::vector<std::size_t>> nearest;
    std::vector<std::vector<float>> squared;
    forest_->knnSearch(queries, nearest, squared, 1, search);
    std::vector<pcl::Correspondences> matches(models_.size());
    for (std::size_t i = 0; i < shots.size(); ++i) {
      const auto& [part, keypoint] = owners_[nearest[i].at(0)];
      matches[part].emplace_back(keypoint, i, squared[i][0]);
    }
    return matches;
  }

  // The poses of each model's largest consistent groups.
  std::vector<Candidate> group(const Cloud::Ptr& keypoints,
                               const std::vector<pcl::Correspondences>& matches) const {
    std::vector<std::vector<Candidate>> found(models_.size());
#pragma omp parallel for schedule(dynamic) num_threads(threads_)
    for (std::size_t part = 0; part < models_.size(); ++part) {
      pcl::GeometricConsistencyGrouping<pcl::PointXYZ, pcl::PointXYZ> grouping;
      grouping.setGCSize(tuning_.grouping * percent_);
      grouping.setGCThreshold(kSmallestGroup - 1);
      grouping.setInputCloud(models_[part].keypoints);
      grouping.setSceneCloud(keypoints);
      grouping.setModelSceneCorrespondences(std::make_shared<pcl::Correspondences>(matches[part]));
      std::vector<Eigen::Matrix4f, Eigen::aligned_allocator<Eigen::Matrix4f>> poses;
      std::vector<pcl::Correspondences> groups;
      grouping.recognize(poses, groups);
      std::vector<std::size_t> order(poses.size());
      std::iota(order.begin(), order.end(), 0);
      std::ranges::stable_sort(
          order, [&](std::size_t a, std::size_t b) { return groups[a].size() > groups[b].size(); });
      for (const std::size_t i : order) {
        // The identity is what PCL returns when its RANSAC fails.
        if (found[part].size() < tuning_.refined && !poses[i].isIdentity()) {
          found[part].push_back({part, poses[i], {}});
        }
      }
    }
    std::vector<Candidate> candidates;
    for (const auto& some : found) candidates.insert(candidates.end(), some.begin(), some.end());
    return candidates;
  }

  void refine(const GlobalVerification& verification, Candidate& candidate) const {
    const Learned& model = models_[candidate.part];
    for (const float reach : {3.0F, 1.0F}) {
      OrientedCloud placed;
      pcl::transformPointCloudWithNormals(*model.sparse, placed, candidate.pose);
      const OrientedCloud::Ptr front = verification.facingSensor(placed);
      if (front->empty()) break;
      pcl::IterativeClosestPointWithNormals<pcl::PointNormal, pcl::PointNormal> icp;
      icp.setTransformationEstimation(std::make_shared<pipeline::FinitePlaneFit>());
      icp.setInputSource(front);
      icp.setInputTarget(verification.tree()->getInputCloud());
      icp.setSearchMethodTarget(verification.tree(), true);
      icp.setMaxCorrespondenceDistance(reach * tuning_.inlier * percent_);
      icp.setMaximumIterations(kIcpIterations);
      icp.setTransformationEpsilon(std::pow(voxel_ / 20, 2));
      icp.align(placed);
      const Eigen::Matrix4f step = icp.getFinalTransformation();
      if (icp.hasConverged() && step.allFinite()) candidate.pose = step * candidate.pose;
    }
    candidate.fit = verification.measure(*model.surface, candidate.pose);
  }

  std::vector<Candidate> bestDistinct(std::vector<Candidate> candidates) const {
    std::ranges::stable_sort(candidates,
                             [](const auto& a, const auto& b) { return a.fit.gain > b.fit.gain; });
    std::vector<Candidate> kept;
    for (const Candidate& candidate : candidates) {
      const Learned& model = models_[candidate.part];
      std::size_t rivals = 0;
      bool repeated = false;
      for (const Candidate& other : kept) {
        if (other.part != candidate.part) continue;
        ++rivals;
        const Eigen::Vector4f apart = (other.pose - candidate.pose) * model.centre.homogeneous();
        repeated = repeated || apart.norm() < model.diameter / 10;
      }
      const bool shown = explainedShare(candidate) > kLeastExplained;
      if (candidate.fit.gain > 0 && shown && !repeated && rivals < tuning_.kept)
        kept.push_back(candidate);
    }
    return kept;
  }

  Instances verify(const GlobalVerification& verification,
                   const std::vector<Candidate>& candidates) const {
    std::vector<Hypothesis> hypotheses(candidates.size());
    std::ranges::transform(candidates, hypotheses.begin(),
                           [](const Candidate& candidate) { return candidate.fit; });
    const std::vector<bool> accepted = verification.select(hypotheses);
    Instances detections;
    for (std::size_t i = 0; i < candidates.size(); ++i) {
      if (!accepted[i]) continue;
      const Candidate& candidate = candidates[i];
      const float score = explainedShare(candidate);
      detections.push_back(detectionOf(candidate.part, candidate.pose, score, metres_per_unit_));
    }
    return detections;
  }

  Tuning tuning_;
  double metres_per_unit_;
  float percent_;  // of the median diameter, in metres
  float voxel_;
  int threads_;
  float widest_ = 0;
  std::vector<Learned> models_;
  std::vector<float> descriptors_;
  // Each descriptor's model and keypoint.
  std::vector<std::pair<std::size_t, pcl::index_t>> owners_;
  std::unique_ptr<Forest> forest_;
};

}  // namespace

const Tuning& tuningOf(const Suite& suite) {
  if (!kTunings.contains(suite.tuning)) io::fail("no tuning is named ", suite.tuning);
  return kTunings.at(suite.tuning);
}

Method tunedPcl(const std::optional<Tuning>& tuning) {
  return {"pcl-tuned", [=](const Suite& suite, int threads) -> Finder {
            const auto pipeline = std::make_shared<const TunedPipeline>(
                suite, tuning ? *tuning : tuningOf(suite), threads);
            return [pipeline](const io::Cloud& scan) { return pipeline->find(scan); };
          }};
}

}  // namespace spincue::bench
