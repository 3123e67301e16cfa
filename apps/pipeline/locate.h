// From matches to instances: grouping, refinement and verification.
#pragma once

#include <pcl/correspondence.h>

#include <vector>

#include "pipeline/scan.h"
#include "pipeline/types.h"

namespace spincue::pipeline {

// Keypoints and their local frames. Only Hough grouping reads the frames.
struct FramedPoints {
  Cloud::ConstPtr points;
  pcl::PointCloud<pcl::ReferenceFrame>::ConstPtr frames;
};

// Each takes a model, about its centre, to the scan's points.
using Poses = std::vector<Eigen::Isometry3f>;

// The distinct poses that groups of matches agree on, best supported first.
Poses group(Grouping grouping, const FramedPoints& model, const FramedPoints& scene,
            const pcl::Correspondences& matches, double diameter);

// Point-to-plane ICP of the training view that faces the sensor. Drops the poses that fit nothing,
// and repeats.
Poses refine(const Poses& poses, const std::vector<View>& views, const Surface& surface,
             const Scan& scan, double diameter, int threads);

// Picks among the poses of all models together. Sets the result's instances, in the caller's frame,
// and its best scores.
void verify(const std::vector<Model>& models, const std::vector<Poses>& poses, const Scan& scan,
            const Options& options, Result& result);

}  // namespace spincue::pipeline
