// The settings of "3D Object Recognition based on Correspondence Grouping", "Hypothesis
// Verification for 3D Object Recognition" and "Robust pose estimation of rigid objects". Unlike the
// tutorials, these describe a scene once for all models and give the models outward normals.
#include <pcl/common/transforms.h>
#include <pcl/features/board.h>
#include <pcl/features/fpfh_omp.h>
#include <pcl/features/normal_3d_omp.h>
#include <pcl/recognition/cg/hough_3d.h>
#include <pcl/recognition/hv/hv_go.h>
#include <pcl/registration/icp.h>
#include <pcl/registration/sample_consensus_prerejective.h>

#include "bench/peers/clouds.h"
#include "bench/peers/peers.h"
#include "bench/peers/tutorials.h"

namespace spincue::bench {
namespace {

using Frames = pcl::PointCloud<pcl::ReferenceFrame>;
using Poses = std::vector<Eigen::Matrix4f, Eigen::aligned_allocator<Eigen::Matrix4f>>;

// The whole model at about a Kinect's spacing, or coarser if it is large.
OrientedCloud::Ptr modelCloud(const Part& part, double metres_per_unit, int threads) {
  const auto spacing = static_cast<float>(std::max(0.002, part.diameter * metres_per_unit / 150));
  return mergeViews(renderViews(part, metres_per_unit, spacing, 2.5F * spacing, threads), spacing);
}

// What the first two tutorials differ in.
struct ShotSettings {
  float model_sampling;
  float scene_sampling;
  bool verify;
};

class ShotTutorial {
 public:
  ShotTutorial(const Suite& suite, const ShotSettings& settings, int threads)
      : settings_(settings), metres_per_unit_(suite.metres_per_unit), threads_(threads) {
    for (const Part& part : suite.parts) {
      const Surface surface = surfaceOf(*modelCloud(part, metres_per_unit_, threads));
      models_.push_back(describeSurface(surface, settings.model_sampling));
      trees_.push_back(std::make_shared<pcl::KdTreeFLANN<pcl::SHOT352>>());
      if (!models_.back().shots->empty()) trees_.back()->setInputCloud(models_.back().shots);
    }
  }

  Answer find(const io::Cloud& input) const {
    Surface surface{toPcl(input, metres_per_unit_)};
    Stopwatch watch;
    pcl::NormalEstimationOMP<pcl::PointXYZ, pcl::Normal> estimation(threads_);
    estimation.setKSearch(10);
    estimation.setInputCloud(surface.points);
    estimation.compute(*surface.normals);
    watch.lap("geometry");
    const Described scene = describeSurface(surface, settings_.scene_sampling);
    watch.lap("describe");
    Answer answer;
    for (std::size_t part = 0; part < models_.size(); ++part) {
      const pcl::CorrespondencesPtr matches = match(part, *scene.shots);
      watch.lap("match");
      Poses poses = vote(models_[part], scene, matches);
      watch.lap("group");
      if (settings_.verify) poses = verified(models_[part].points, scene.points, poses, watch);
      for (const auto& pose : poses) {
        answer.detections.push_back(detectionOf(part, pose, 1, metres_per_unit_));
      }
    }
    answer.milliseconds = watch.milliseconds();
    answer.stages = watch.stages();
    return answer;
  }

 private:
  struct Described {
    Cloud::Ptr points;
    Cloud::Ptr keypoints;
    Shots::Ptr shots;
    Frames::Ptr frames;
  };

  Described describeSurface(const Surface& surface, float sampling) const {
    Described result{surface.points, sampleUniformly(surface.points, sampling), nullptr,
                     std::make_shared<Frames>()};
    result.shots = describe(result.keypoints, surface, 0.02F, threads_);
    if (result.keypoints->empty()) return result;
    pcl::BOARDLocalReferenceFrameEstimation<pcl::PointXYZ, pcl::Normal, pcl::ReferenceFrame> board;
    board.setFindHoles(true);
    board.setRadiusSearch(0.015);
    board.setInputCloud(result.keypoints);
    board.setInputNormals(surface.normals);
    board.setSearchSurface(surface.points);
    board.compute(*result.frames);
    return result;
  }

  pcl::CorrespondencesPtr match(std::size_t part, const Shots& scene) const {
    auto matches = std::make_shared<pcl::Correspondences>();
    if (models_[part].shots->empty()) return matches;
    pcl::Indices nearest(1);
    std::vector<float> squared(1);
    for (std::size_t i = 0; i < scene.size(); ++i) {
      if (trees_[part]->nearestKSearch(scene[i], 1, nearest, squared) == 1 && squared[0] < 0.25F) {
        matches->emplace_back(nearest[0], i, squared[0]);
      }
    }
    return matches;
  }

  static Poses vote(const Described& model, const Described& scene,
                    const pcl::CorrespondencesPtr& matches) {
    Poses poses;
    if (matches->empty()) return poses;
    pcl::Hough3DGrouping<pcl::PointXYZ, pcl::PointXYZ, pcl::ReferenceFrame, pcl::ReferenceFrame>
        hough;
    hough.setHoughBinSize(0.01);
    hough.setHoughThreshold(5);
    hough.setUseInterpolation(true);
    hough.setUseDistanceWeight(false);
    hough.setInputCloud(model.keypoints);
    hough.setInputRf(model.frames);
    hough.setSceneCloud(scene.keypoints);
    hough.setSceneRf(scene.frames);
    hough.setModelSceneCorrespondences(matches);
    hough.recognize(poses);
    return poses;
  }

  static Poses verified(const Cloud::Ptr& model, const Cloud::Ptr& scene, Poses poses,
                        Stopwatch& watch) {
    std::vector<Cloud::ConstPtr> placed;
    for (Eigen::Matrix4f& pose : poses) {
      pcl::IterativeClosestPoint<pcl::PointXYZ, pcl::PointXYZ> icp;
      icp.setMaximumIterations(5);
      icp.setMaxCorrespondenceDistance(0.005);
      icp.setInputTarget(scene);
      icp.setInputSource(model);
      const auto aligned = std::make_shared<Cloud>();
      icp.align(*aligned, pose);
      pose = icp.getFinalTransformation();
      placed.push_back(aligned);
    }
    watch.lap("refine");
    const std::vector<bool> accepted = verifyAsInTutorial(scene, placed);
    watch.lap("verify");
    Poses kept;
    for (std::size_t i = 0; i < poses.size(); ++i) {
      if (accepted[i]) kept.push_back(poses[i]);
    }
    return kept;
  }

  ShotSettings settings_;
  double metres_per_unit_;
  int threads_;
  std::vector<Described> models_;
  std::vector<pcl::KdTreeFLANN<pcl::SHOT352>::Ptr> trees_;
};

class AlignmentTutorial {
 public:
  AlignmentTutorial(const Suite& suite, int threads)
      : metres_per_unit_(suite.metres_per_unit), threads_(threads) {
    for (const Part& part : suite.parts) {
      const auto cloud =
          voxelize<pcl::PointNormal>(modelCloud(part, metres_per_unit_, threads), kVoxel);
      models_.emplace_back(cloud, featuresOf(cloud));
    }
  }

  Answer find(const io::Cloud& input) const {
    const Cloud::Ptr raw = toPcl(input, metres_per_unit_);
    Stopwatch watch;
    const OrientedCloud::Ptr scene =
        estimateNormals(voxelize<pcl::PointXYZ>(raw, kVoxel), 0.01F, threads_).oriented();
    watch.lap("geometry");
    const Features::Ptr scene_features = featuresOf(scene);
    watch.lap("describe");
    Answer answer;
    for (std::size_t part = 0; part < models_.size() && !scene->empty(); ++part) {
      const auto& [model, features] = models_[part];
      pcl::SampleConsensusPrerejective<pcl::PointNormal, pcl::PointNormal, pcl::FPFHSignature33>
          alignment;
      alignment.setInputSource(model);
      alignment.setSourceFeatures(features);
      alignment.setInputTarget(scene);
      alignment.setTargetFeatures(scene_features);
      alignment.setMaximumIterations(50000);
      alignment.setNumberOfSamples(3);
      alignment.setCorrespondenceRandomness(5);
      alignment.setSimilarityThreshold(0.95F);
      alignment.setMaxCorrespondenceDistance(2.5F * kVoxel);
      alignment.setInlierFraction(0.25F);
      OrientedCloud aligned;
      alignment.align(aligned);
      if (alignment.hasConverged()) {
        const float share = static_cast<float>(alignment.getInliers().size()) / model->size();
        answer.detections.push_back(
            detectionOf(part, alignment.getFinalTransformation(), share, metres_per_unit_));
      }
    }
    watch.lap("align");
    answer.milliseconds = watch.milliseconds();
    answer.stages = watch.stages();
    return answer;
  }

 private:
  using Features = pcl::PointCloud<pcl::FPFHSignature33>;
  static constexpr float kVoxel = 0.005F;

  Features::Ptr featuresOf(const OrientedCloud::Ptr& cloud) const {
    pcl::FPFHEstimationOMP<pcl::PointNormal, pcl::PointNormal, pcl::FPFHSignature33> fpfh(threads_);
    fpfh.setSearchMethod(fastTree<pcl::PointNormal>());
    fpfh.setRadiusSearch(0.025);
    fpfh.setInputCloud(cloud);
    fpfh.setInputNormals(cloud);
    auto features = std::make_shared<Features>();
    fpfh.compute(*features);
    return features;
  }

  double metres_per_unit_;
  int threads_;
  std::vector<std::pair<OrientedCloud::Ptr, Features::Ptr>> models_;
};

template <typename Tutorial, typename... Settings>
Method methodOf(const std::string& name, const Settings&... settings) {
  return {name, [=](const Suite& suite, int threads) -> Finder {
            const auto tutorial = std::make_shared<const Tutorial>(suite, settings..., threads);
            return [tutorial](const io::Cloud& scan) { return tutorial->find(scan); };
          }};
}

}  // namespace

std::vector<bool> verifyAsInTutorial(const Cloud::Ptr& scene, std::vector<Cloud::ConstPtr> placed) {
  std::vector<bool> accepted;
  if (placed.empty()) return accepted;  // PCL aborts on an empty list
  pcl::GlobalHypothesesVerification<pcl::PointXYZ, pcl::PointXYZ> verification;
  verification.setSceneCloud(scene);
  verification.addModels(placed, true);
  verification.setInlierThreshold(0.005F);
  verification.setOcclusionThreshold(0.01F);
  verification.setRegularizer(3);
  verification.setRadiusClutter(0.03F);
  verification.setClutterRegularizer(5);
  verification.setDetectClutter(true);
  verification.setRadiusNormals(0.05F);
  verification.verify();
  verification.getMask(accepted);
  return accepted;
}

Method groupingTutorial() {
  return methodOf<ShotTutorial>("pcl-grouping", ShotSettings{0.01F, 0.03F, false});
}

Method verificationTutorial() {
  return methodOf<ShotTutorial>("pcl-verification", ShotSettings{0.02F, 0.02F, true});
}

Method alignmentTutorial() { return methodOf<AlignmentTutorial>("pcl-alignment"); }

}  // namespace spincue::bench
