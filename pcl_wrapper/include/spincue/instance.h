// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include <spincue/spincue.h>

#include <Eigen/Geometry>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace spincue {

/** One model at one place in a scene. */
struct Instance {
  std::size_t model = 0;  ///< Index into the models, in the order they were given.
  Eigen::Isometry3d scene_from_model = Eigen::Isometry3d::Identity();
  float score = 0;  ///< 0 to 1.

  std::uint64_t id = 0;  ///< When tracking: from 1, the same for one part from scan to scan.
  Eigen::Vector3d centre = Eigen::Vector3d::Zero();
  float visible = 0;                      ///< The share of it that nothing hides.
  std::vector<std::size_t> covered_by{};  ///< Indices of the reported instances that lie on it.
  double residual = 0;                    ///< The RMS distance of its points from the model.
  double position_uncertainty = 0;
  double angle_uncertainty = 0;  ///< In degrees.
  /// Directions along which, and axes about which, the scan does not fix the pose.
  std::vector<Eigen::Vector3d> free_shifts{}, free_turns{};
  int rival_poses = 0;  ///< Near-symmetric poses that nothing in view rules out.

  EIGEN_MAKE_ALIGNED_OPERATOR_NEW
};

using Instances = std::vector<Instance, Eigen::aligned_allocator<Instance>>;

namespace detail {
using CorePose = Eigen::Matrix<double, 4, 4, Eigen::RowMajor>;
}

inline Instance fromCore(const spincue_instance& found) {
  Instance instance{found.model,
                    Eigen::Isometry3d(detail::CorePose::Map(found.scene_from_model)),
                    found.score,
                    found.id,
                    Eigen::Vector3d(found.centre),
                    found.visible};
  instance.covered_by.assign(found.covered_by, found.covered_by + found.covered_by_count);
  instance.residual = found.residual;
  instance.position_uncertainty = found.position_uncertainty;
  instance.angle_uncertainty = found.angle_uncertainty;
  for (int i = 0; i < found.free_shift_count; ++i)
    instance.free_shifts.emplace_back(found.free_shifts[i]);
  for (int i = 0; i < found.free_turn_count; ++i)
    instance.free_turns.emplace_back(found.free_turns[i]);
  instance.rival_poses = found.rival_poses;
  return instance;
}

inline spincue_instance toCore(const Instance& instance) {
  spincue_instance converted{};
  converted.model = instance.model;
  converted.score = instance.score;
  converted.id = instance.id;
  detail::CorePose::Map(converted.scene_from_model) = instance.scene_from_model.matrix();
  return converted;
}

}  // namespace spincue
