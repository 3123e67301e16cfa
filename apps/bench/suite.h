// Models and scenes with known poses.
#pragma once

#include <Eigen/Geometry>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "io/read.h"
#include "simulate/cloud.h"

namespace spincue::bench {

using simulate::cloudOf;
using simulate::meshOf;
using simulate::Points;

struct Part {
  // Samples the surface. A diameter of 0 is measured.
  Part(std::string part_name, io::Cloud shape, bool is_symmetric, double known_diameter = 0);

  std::string name;
  io::Cloud cloud;  // with triangles, unless the model is a scan
  bool symmetric;
  Points surface;  // dense, for scoring
  double diameter;
  // For the strict measure: the motions that leave it as it is, and whether any turn about z does.
  std::vector<Eigen::Isometry3d> symmetries;
  bool revolved = false;
};

struct Truth {
  std::size_t part = 0;
  Eigen::Isometry3d scene_from_model = Eigen::Isometry3d::Identity();
  bool counts = true;  // false if it is too hidden to be either demanded or held against a method
};

struct Ball {
  Eigen::Vector3d centre;
  double radius = 0;
};

struct Frame {
  std::string name;
  int bop_scene = 0, bop_image = 0;
  std::string path;  // empty if the scan is held in `cloud`
  io::ReadOptions read_options;
  io::Cloud cloud;
  std::vector<std::size_t> sought;  // the parts to seek in it; empty for all
  std::vector<Truth> truth;
  std::vector<Ball> unlabelled;  // regions whose contents are unknown

  io::Cloud scan() const { return path.empty() ? cloud : io::readCloud(path, read_options); }
  bool isUnlabelled(const Eigen::Vector3d& point) const;
};

struct Suite {
  std::string name;
  std::string bop_split;  // as in the name of a results file, "tless-test-primesense", or empty
  double metres_per_unit = 0.001;
  double surface_tolerance = 6;  // a scan point this near a posed model lies on it
  // Above 0, the strict measure applies: no point may be off by this share of the diameter.
  double exact = 0;
  std::string tuning = "table";  // the tuned peer's preset
  std::vector<Part> parts;
  std::vector<Frame> frames;

  double medianDiameter() const;
};

inline constexpr std::size_t kAllFrames = std::numeric_limits<std::size_t>::max();

// `source` names a generated suite, a suite file or a BOP split. Takes its first `limit` frames.
Suite openSuite(const std::string& source, std::size_t limit = kAllFrames);

std::vector<std::string> generatedSuites();
Suite generateSuite(const std::string& name, std::size_t limit);
Suite readBopSplit(const std::string& folder, std::size_t limit);
Suite readSuiteFile(const std::string& path, std::size_t limit);
// Writes the models, the scans and the suite file into `folder`, and returns that file's path.
std::string writeSuiteFile(const Suite& suite, const std::string& folder);

}  // namespace spincue::bench
