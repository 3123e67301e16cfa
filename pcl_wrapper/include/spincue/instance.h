// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include <spincue/spincue.h>

#include <Eigen/Geometry>
#include <cstddef>
#include <vector>

namespace spincue {

/** One model at one place in a scene. */
struct Instance {
  std::size_t model = 0;  ///< Index into the models, in the order they were given.
  Eigen::Isometry3d scene_from_model = Eigen::Isometry3d::Identity();
  float score = 0;  ///< 0 to 1.

  EIGEN_MAKE_ALIGNED_OPERATOR_NEW
};

using Instances = std::vector<Instance, Eigen::aligned_allocator<Instance>>;

namespace detail {
using CorePose = Eigen::Matrix<double, 4, 4, Eigen::RowMajor>;
}

inline Instance fromCore(const spincue_instance& found) {
  return {found.model, Eigen::Isometry3d(detail::CorePose::Map(found.scene_from_model)),
          found.score};
}

inline spincue_instance toCore(const Instance& instance) {
  spincue_instance converted{};
  converted.model = instance.model;
  converted.score = instance.score;
  detail::CorePose::Map(converted.scene_from_model) = instance.scene_from_model.matrix();
  return converted;
}

}  // namespace spincue
