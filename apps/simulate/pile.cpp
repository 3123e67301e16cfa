#include "simulate/pile.h"

#include <algorithm>
#include <limits>

namespace spincue::simulate {
namespace {

using Eigen::Isometry3d;
using Eigen::Quaterniond;
using Eigen::Vector3d;

constexpr double kNoFit = std::numeric_limits<double>::infinity();
constexpr double kDense = 4;  // points per cell that leave no gap in the map
constexpr double kSparse = 0.1;

Isometry3d poseAbout(const Vector3d& centre, const Quaterniond& rotation, const Vector3d& place) {
  return Eigen::Translation3d(place) * rotation * Eigen::Translation3d(-centre);
}

Quaterniond nudged(const Quaterniond& rotation, double angle, Random& random) {
  return (Quaterniond(Eigen::AngleAxisd(angle, random.direction())) * rotation).normalized();
}

/// How far the mesh reaches below its centre.
double centreHeight(const Mesh& mesh, const Vector3d& centre, const Quaterniond& rotation) {
  const Eigen::Vector3f down = (rotation.conjugate() * -Vector3d::UnitZ()).cast<float>();
  float lowest = std::numeric_limits<float>::lowest();
  for (const auto& vertex : mesh.vertices) {
    lowest = std::max(lowest, vertex.dot(down));
  }
  return lowest - centre.dot(down.cast<double>());
}

/// Rolls the body from a random attitude until its centre sinks no further.
Quaterniond stableAttitude(const Mesh& mesh, const Vector3d& centre, Random& random) {
  constexpr int kSteps = 300;
  Quaterniond best = random.rotation();
  double lowest = centreHeight(mesh, centre, best);
  for (int step = 0; step < kSteps; ++step) {
    const Quaterniond trial = nudged(best, 0.3 * std::pow(0.98, step), random);
    const double height = centreHeight(mesh, centre, trial);
    if (height < lowest) {
      best = trial;
      lowest = height;
    }
  }
  return best;
}

}  // namespace

Pile::Pile(double width, double depth, double cell)
    : half_size_(static_cast<float>(width / 2), static_cast<float>(depth / 2)),
      cell_(static_cast<float>(cell)),
      heights_(Eigen::ArrayXXf::Zero(static_cast<int>(width / cell) + 4,
                                     static_cast<int>(depth / cell) + 4)) {}

Points Pile::sample(const Mesh& mesh, double points_per_cell) const {
  const double count = points_per_cell * area(mesh) / (cell_ * cell_);
  Points points = sampleSurface(mesh, 16 + static_cast<std::size_t>(count));
  if (points_per_cell >= kDense) {
    points.insert(points.end(), mesh.vertices.begin(), mesh.vertices.end());
  }
  return points;
}

double Pile::lift(const Points& points, const Isometry3d& pose, double limit) const {
  const Eigen::Isometry3f placed = pose.cast<float>();
  float rise = std::numeric_limits<float>::lowest();
  for (const auto& point : points) {
    const Eigen::Vector3f at = placed * point;
    if ((at.head<2>().cwiseAbs() - half_size_).maxCoeff() >= 0) {
      return kNoFit;
    }
    const Eigen::Vector2i cell = ((at.head<2>() + half_size_) / cell_).cast<int>();
    rise = std::max(rise, heights_(cell.x() + 1, cell.y() + 1) - at.z());
    if (rise >= limit) {
      return limit;
    }
  }
  return rise;
}

void Pile::add(const Mesh& mesh, const Isometry3d& pose) {
  const Eigen::Isometry3f placed = pose.cast<float>();
  for (const auto& point : sample(mesh, kDense)) {
    const Eigen::Vector3f at = placed * point;
    if ((at.head<2>().cwiseAbs() - half_size_).maxCoeff() < 0) {
      // The neighbouring cells too, for the surface between the samples.
      const Eigen::Vector2i cell = ((at.head<2>() + half_size_) / cell_).cast<int>();
      auto around = heights_.block<3, 3>(cell.x(), cell.y());
      around = around.max(at.z());
    }
  }
}

Vector3d Pile::randomSpot(Random& random) const {
  return {half_size_.x() * random.uniform(-1, 1), half_size_.y() * random.uniform(-1, 1), 0};
}

std::optional<Isometry3d> Pile::rest(const Mesh& mesh, Random& random) {
  constexpr int kTries = 300;
  const Points dense = sample(mesh, kDense);
  const Points sparse = sample(mesh, kSparse);
  const Vector3d centre = centroid(sparse);
  const Quaterniond attitude = stableAttitude(mesh, centre, random);
  const Vector3d raised(0, 0, centreHeight(mesh, centre, attitude));
  for (int i = 0; i < kTries; ++i) {
    const Quaterniond turn(Eigen::AngleAxisd(random.uniform(0, 2 * kPi), Vector3d::UnitZ()));
    Isometry3d pose = poseAbout(centre, turn * attitude, randomSpot(random) + raised);
    const double rounding = cell_ / 1000;
    if (lift(sparse, pose, rounding) < rounding && lift(dense, pose, rounding) < rounding) {
      add(mesh, pose);
      return pose;
    }
  }
  return std::nullopt;
}

std::optional<Isometry3d> Pile::drop(const Mesh& mesh, Random& random) {
  return settle(mesh, false, random);
}

std::optional<Isometry3d> Pile::lay(const Mesh& mesh, Random& random) {
  return settle(mesh, true, random);
}

std::optional<Isometry3d> Pile::settle(const Mesh& mesh, bool shaken, Random& random) {
  constexpr int kThrows = 4;  // that land inside; the lowest then settles
  constexpr int kTries = 2000;
  constexpr int kSettlingSteps = 250;
  const Points dense = sample(mesh, kDense);
  const Points sparse = sample(mesh, kSparse);
  const Vector3d centre = centroid(sparse);
  Quaterniond attitude = Quaterniond::Identity();
  Vector3d spot = Vector3d::Zero();
  double lowest = kNoFit;
  const auto attempt = [&](const Quaterniond& trial_attitude, const Vector3d& trial_spot) {
    const Isometry3d pose = poseAbout(centre, trial_attitude, trial_spot);
    const double bound = lift(sparse, pose, lowest);
    // The full check is dear, so it is kept for a trial that promises a real gain.
    const double height = bound < lowest - cell_ / 2 ? lift(dense, pose, lowest) : lowest;
    if (height < lowest) {
      attitude = trial_attitude;
      spot = trial_spot;
      lowest = height;
    }
    return bound < kNoFit;
  };
  const Quaterniond stable = shaken ? stableAttitude(mesh, centre, random) : attitude;
  for (int i = 0, landed = 0; i < kTries && landed < kThrows; ++i) {
    const Quaterniond thrown =
        shaken ? Eigen::AngleAxisd(random.uniform(0, 2 * kPi), Vector3d::UnitZ()) * stable
               : random.rotation();
    landed += attempt(thrown, randomSpot(random)) ? 1 : 0;
  }
  if (lowest == kNoFit) {
    return std::nullopt;
  }
  for (int step = 0; step < kSettlingSteps; ++step) {
    const double stride = std::pow(0.99, step);
    const Vector3d slide{random.normal(), random.normal(), 0};
    attempt(nudged(attitude, 0.35 * stride, random), spot + 3 * cell_ * stride * slide);
  }
  Isometry3d pose = poseAbout(centre, attitude, spot + Vector3d(0, 0, lowest));
  add(mesh, pose);
  return pose;
}

}  // namespace spincue::simulate
