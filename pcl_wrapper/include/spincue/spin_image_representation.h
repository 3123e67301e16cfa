// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include <pcl/point_representation.h>
#include <pcl/point_types.h>

#include <algorithm>
#include <iterator>
#include <type_traits>

namespace spincue {

/** Makes PCL's search trees compare every bin of a histogram. By default they compare only the
 * first three of a pcl::Histogram. Set it on the tree before the tree's input cloud. */
template <typename PointT = pcl::Histogram<153>>
class SpinImageRepresentation : public pcl::PointRepresentation<PointT> {
 public:
  SpinImageRepresentation() {
    this->nr_dimensions_ = static_cast<int>(std::extent<decltype(PointT::histogram)>::value);
    this->trivial_ = sizeof(PointT) == sizeof(PointT::histogram);
  }

  void copyToFloatArray(const PointT& point, float* out) const override {
    std::copy(std::begin(point.histogram), std::end(point.histogram), out);
  }
};

}  // namespace spincue
