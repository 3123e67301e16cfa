#include "pipeline/describe.h"

#include <pcl/features/flare.h>
#include <pcl/kdtree/kdtree_flann.h>
#include <pcl/search/kdtree.h>
#include <spincue/asdk_keypoint.h>
#include <spincue/spin_image.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <pcl/kdtree/impl/kdtree_flann.hpp>

#include "pipeline/silence.h"

namespace spincue::pipeline {
namespace {

// Keypoints need not repeat, since the model is described densely, so the more the better: as fine
// as the scan's spacing allows, faint ones too, and with no margin over the noise.
constexpr double kFinestScale = 1.1;  // in point spacings
constexpr float kMinResponse = 0.01F;

// In spin-image radii. A frame's x points to the highest place on a ring of the second radius.
constexpr double kFrameNormalRadius = 0.28;
constexpr double kFrameTangentRadius = 0.5;

// Over 64 views, this describes most surface points twice or more.
constexpr std::size_t kFeaturesPerView = 250;
// A cosine: surface at a grazing angle is scanned badly.
constexpr float kLeastFacing = 0.3F;
// The nearest image is often not the right one, and the right one is seldom far behind.
constexpr int kMatches = 4;
// FLANN's epsilon: an exact search in 153 dimensions visits nearly every leaf.
constexpr float kSearchSlack = 8;

// The keypoints with the normals of their nearest surface points.
Surface withNormals(const Cloud& keypoints, const Surface& surface,
                    const pcl::search::KdTree<pcl::PointXYZ>& tree) {
  Surface centres;
  pcl::Indices nearest;
  std::vector<float> distances;
  for (const pcl::PointXYZ& keypoint : keypoints) {
    tree.nearestKSearch(keypoint, 1, nearest, distances);
    centres.add(keypoint, (*surface.normals)[nearest[0]]);
  }
  return centres;
}

// The images of the centres whose word is wanted. They have no frames yet.
Features spinImages(const Model& model, const WordSet& words, const Surface& surface,
                    const Surface& centres, int threads) {
  const spincue_spin_options options = spincue_model_words(model.get()).spin;
  SpinImageEstimation<pcl::PointXYZ, pcl::Normal, SpinImage> estimator(options.width,
                                                                       options.support_angle_cos);
  estimator.setNumberOfThreads(threads);
  estimator.setRadiusSearch(options.radius);
  estimator.setInputCloud(centres.points);
  estimator.setInputNormals(centres.normals);
  estimator.setSearchSurface(surface.points);
  estimator.setSearchSurfaceNormals(surface.normals);
  pcl::PointCloud<SpinImage> images;
  estimator.compute(images);
  check(estimator);

  std::vector<std::uint8_t> word_of(images.size());
  estimator.run([&](spincue_context* core) {
    return spincue_assign_words(core, model.get(), images[0].histogram,
                                sizeof(SpinImage) / sizeof(float), images.size(), word_of.data());
  });
  check(estimator);

  Features features;
  for (std::size_t i = 0; i < images.size(); ++i) {
    if (word_of[i] == SPINCUE_NO_WORD || !words[word_of[i]]) continue;
    // Between square roots, a few full bins no longer drown the rest.
    for (float& bin : images[i].histogram) bin = std::sqrt(bin);
    features.points->push_back((*centres.points)[i]);
    features.images->push_back(images[i]);
  }
  return features;
}

// Appends the features that have a local frame, without which they cannot vote.
void addFramed(const Features& features, const Surface& surface,
               const pcl::search::KdTree<pcl::PointXYZ>::Ptr& tree, double support,
               Features& framed) {
  if (features.points->empty()) return;
  pcl::FLARELocalReferenceFrameEstimation<pcl::PointXYZ, pcl::Normal, pcl::ReferenceFrame>
      estimator;
  estimator.setRadiusSearch(kFrameNormalRadius * support);
  estimator.setTangentRadius(static_cast<float>(kFrameTangentRadius * support));
  // With fewer, PCL would look a normal up by the keypoint's index, in the surface's normals.
  estimator.setMinNeighboursForNormalAxis(0);
  estimator.setInputCloud(features.points);
  estimator.setSearchSurface(surface.points);
  estimator.setInputNormals(surface.normals);
  estimator.setSearchMethod(tree);
  estimator.setSearchSampledSurface(surface.points);
  estimator.setSearchMethodForSampledSurface(tree);
  Frames frames;
  const Silence silence;
  estimator.compute(frames);
  for (std::size_t i = 0; i < frames.size(); ++i) {
    // The largest float marks a frame that PCL has filled in at random.
    const float height = estimator.getSignedDistancesFromHighestPoints()[i];
    if (!(height < std::numeric_limits<float>::max()) || !frames[i].getMatrix3fMap().allFinite())
      continue;
    framed.points->push_back((*features.points)[i]);
    framed.frames->push_back(frames[i]);
    framed.images->push_back((*features.images)[i]);
  }
}

void addFeatures(const Model& model, const WordSet& words, const Surface& surface,
                 const Cloud& keypoints, int threads, Features& features) {
  if (keypoints.empty() || surface.size() == 0) return;
  const auto tree = pcl::make_shared<pcl::search::KdTree<pcl::PointXYZ>>(false);
  tree->setInputCloud(surface.points);
  const Surface centres = withNormals(keypoints, surface, *tree);
  addFramed(spinImages(model, words, surface, centres, threads), surface, tree,
            spincue_model_words(model.get()).spin.radius, features);
}

}  // namespace

WordSet informativeWords(const Model& model) {
  const spincue_words_info info = spincue_model_words(model.get());
  WordSet words;
  for (std::size_t word = 0; word < words.size(); ++word) words[word] = info.kept[word];
  return words;
}

spincue_keypoint_options keypointOptions(const Model& model, const Scan& scan) {
  spincue_keypoint_options options = spincue_keypoint_model_defaults(model.get());
  options.min_scale = std::max(options.min_scale, kFinestScale * scan.spacing);
  options.max_scale = std::max(options.max_scale, 2 * options.min_scale);
  options.min_response = kMinResponse;
  options.noise_margin = 0;
  return options;
}

Cloud detectKeypoints(const Cloud::ConstPtr& cloud, const spincue_keypoint_options& options,
                      int threads) {
  AsdkKeypoint<pcl::PointXYZ, pcl::PointXYZ> detector;
  detector.setNumberOfThreads(threads);
  detector.setScales(options.min_scale, options.max_scale);
  detector.setMinResponse(options.min_response);
  detector.setNoiseMargin(options.noise_margin);
  detector.setInputCloud(cloud);
  Cloud keypoints;
  detector.compute(keypoints);
  check(detector);
  return keypoints;
}

Features describe(const Model& model, const WordSet& words, const Surface& surface,
                  const Cloud& keypoints, bool oriented, int threads) {
  Features features;
  addFeatures(model, words, surface, keypoints, threads, features);
  if (!oriented) {
    const Surface reversed{surface.points, surface.normals->makeShared()};
    for (pcl::Normal& normal : *reversed.normals) normal.getNormalVector3fMap() *= -1;
    addFeatures(model, words, reversed, keypoints, threads, features);
  }
  return features;
}

// The model is described densely, each view at other points, so that a scene keypoint has a match
// whether or not the model's coarser surface would yield the same keypoint.
Target makeTarget(const Model& model, const WordSet& words, int threads) {
  Target target{model, words, trainingViews(model), {}, nullptr};
  const std::vector<View>& views = target.views;
  for (std::size_t number = 0; number < views.size(); ++number) {
    const Surface& surface = views[number].surface;
    Cloud places;
    for (std::size_t i = 0; i < surface.size() && places.size() < kFeaturesPerView; ++i) {
      const std::size_t index = (number * surface.size() / views.size() + i) % surface.size();
      if ((*surface.normals)[index].getNormalVector3fMap().dot(views[number].direction) >
          kLeastFacing) {
        places.push_back((*surface.points)[index]);
      }
    }
    addFeatures(model, words, surface, places, threads, target.features);
  }
  if (target.features.images->empty()) return target;
  target.tree = pcl::make_shared<pcl::KdTreeFLANN<SpinImage, flann::L2<float>>>();
  target.tree->setPointRepresentation(pcl::make_shared<SpinImageRepresentation<SpinImage>>());
  target.tree->setEpsilon(kSearchSlack);
  target.tree->setInputCloud(target.features.images);
  return target;
}

pcl::Correspondences match(const Target& target, const Features& scene, int threads) {
  if (!target.tree) return {};
  std::vector<pcl::Indices> nearest(scene.images->size());
  std::vector<std::vector<float>> distances(nearest.size());
#pragma omp parallel for schedule(dynamic, 16) num_threads(threadCount(threads))
  for (std::size_t i = 0; i < nearest.size(); ++i) {
    target.tree->nearestKSearch((*scene.images)[i], kMatches, nearest[i], distances[i]);
  }
  pcl::Correspondences matches;
  for (std::size_t i = 0; i < nearest.size(); ++i) {
    for (std::size_t k = 0; k < nearest[i].size(); ++k) {
      matches.emplace_back(nearest[i][k], static_cast<pcl::index_t>(i), distances[i][k]);
    }
  }
  return matches;
}

}  // namespace spincue::pipeline
