// Judges reported poses against the true ones.
#pragma once

#include <spincue/instance.h>

#include <memory>
#include <vector>

#include "bench/suite.h"

namespace spincue::bench {

struct Tally {
  std::size_t instances = 0;
  std::size_t found = 0;
  std::size_t false_reports = 0;
  std::vector<double> errors;  // of the found poses, over the diameter

  Tally& operator+=(const Tally& other);
};

// Distances to the nearest of a set of points; infinite if there are none.
class NearestPoint {
 public:
  explicit NearestPoint(const Points& points);
  double distance(const Eigen::Vector3d& point) const;

 private:
  struct Tree;
  std::shared_ptr<const Tree> tree_;
};

// Keeps a reference to the suite.
class Scorer {
 public:
  explicit Scorer(const Suite& suite);

  // In diameters, by simulate::poseError or the suite's strict measure; infinite for another model
  // or another place.
  double error(const Instance& detection, const Truth& truth) const;
  // Matches the best scores first. A second report of an instance is false.
  Tally score(const Frame& frame, Instances detections) const;
  // Whether a scan point lies on an instance.
  bool covers(const Truth& truth, const Eigen::Vector3d& point) const;

 private:
  const Suite& suite_;
  std::vector<NearestPoint> surfaces_;
  std::vector<Points> probes_;
  std::vector<Eigen::Vector3d> centres_;
  std::vector<Eigen::AlignedBox3d> bounds_;
};

}  // namespace spincue::bench
