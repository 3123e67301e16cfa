// From points to matches: keypoints, spin images, words, local frames and nearest neighbours.
#pragma once

#include <pcl/correspondence.h>
#include <pcl/kdtree/kdtree.h>
#include <spincue/spincue.h>

#include <bitset>

#include "pipeline/scan.h"

namespace spincue::pipeline {

using SpinImage = pcl::Histogram<153>;
using Frames = pcl::PointCloud<pcl::ReferenceFrame>;
using WordSet = std::bitset<SPINCUE_WORD_COUNT>;

// Keypoints, each with a local frame and the square roots of its spin image.
struct Features {
  Cloud::Ptr points = pcl::make_shared<Cloud>();
  Frames::Ptr frames = pcl::make_shared<Frames>();
  pcl::PointCloud<SpinImage>::Ptr images = pcl::make_shared<pcl::PointCloud<SpinImage>>();
};

// A model made ready to be sought.
struct Target {
  Model model;
  WordSet words;
  std::vector<View> views;
  Features features;                 // from all views
  pcl::KdTree<SpinImage>::Ptr tree;  // null if there are no features
};

// The words that sparse PCA chose in training.
WordSet informativeWords(const Model& model);

// The model's range of scales, moved up if the scan is too coarse for it.
spincue_keypoint_options keypointOptions(const Model& model, const Scan& scan);

Cloud detectKeypoints(const Cloud::ConstPtr& cloud, const spincue_keypoint_options& options,
                      int threads);

// The features at those keypoints whose word is in `words`. If the surface's normals may point
// either way, each keypoint is tried with both.
Features describe(const Model& model, const WordSet& words, const Surface& surface,
                  const Cloud& keypoints, bool oriented, int threads);

Target makeTarget(const Model& model, const WordSet& words, int threads);

// Each scene feature (index_match) with its nearest ones of the model (index_query).
pcl::Correspondences match(const Target& target, const Features& scene, int threads);

}  // namespace spincue::pipeline
