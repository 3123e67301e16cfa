#pragma once

#include <optional>

#include "simulate/mesh.h"
#include "simulate/random.h"

namespace spincue::simulate {

/// Places bodies on a rectangle of floor about the origin. A height map records what is there and
/// each body is lowered onto it, so none overlap. Bodies in a heap are low, not balanced.
class Pile {
 public:
  /// `cell` is the height map's resolution, and about the gap between bodies.
  Pile(double width, double depth, double cell);

  /// A stable pose on the bare floor, or none if no free place was found.
  std::optional<Eigen::Isometry3d> rest(const Mesh& mesh, Random& random);
  /// A locally lowest pose on top of what is there, or none if the body does not fit.
  std::optional<Eigen::Isometry3d> drop(const Mesh& mesh, Random& random);
  /// The same, but starting from a stable pose, as in a bin that has been shaken.
  std::optional<Eigen::Isometry3d> lay(const Mesh& mesh, Random& random);
  /// Records a body that the caller has placed.
  void add(const Mesh& mesh, const Eigen::Isometry3d& pose);
  [[nodiscard]] double top() const { return heights_.maxCoeff(); }

 private:
  std::optional<Eigen::Isometry3d> settle(const Mesh& mesh, bool shaken, Random& random);
  [[nodiscard]] Points sample(const Mesh& mesh, double points_per_cell) const;
  /// How far the posed points must rise to clear the map, or `limit` if that is less.
  /// Infinite if they leave the rectangle.
  [[nodiscard]] double lift(const Points& points, const Eigen::Isometry3d& pose,
                            double limit) const;
  Eigen::Vector3d randomSpot(Random& random) const;

  Eigen::Vector2f half_size_;
  float cell_;
  Eigen::ArrayXXf heights_;
};

}  // namespace spincue::simulate
