// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include <pcl/PCLPointCloud2.h>
#include <pcl/common/copy_point.h>
#include <spincue/cloud_view.h>
#include <spincue/detail/cloud_layout.h>
#include <spincue/detail/cue_filter_base.h>
#include <spincue/model.h>

#include <cmath>
#include <cstdint>
#include <type_traits>

namespace spincue {

/** Keeps the points of a scan that probably lie on one of the models.
 *
 * The whole cloud gives each point its neighbourhood; setIndices picks which points are sorted.
 * Points that are not finite or are exactly (0, 0, 0) are removed in both polarities. On a
 * failure getStatus() says why, and no point passes, except that a cloud that is filtered in place
 * stays as it was. Through a base pointer that cannot be told, so the output is then the input. */
template <typename PointT>
class CueFilter : public detail::CueFilterBase<PointT, pcl::PointCloud<PointT>> {
  using Base = detail::CueFilterBase<PointT, pcl::PointCloud<PointT>>;

 public:
  using Ptr = pcl::shared_ptr<CueFilter>;
  using ConstPtr = pcl::shared_ptr<const CueFilter>;
  using PointCloud = pcl::PointCloud<PointT>;

  explicit CueFilter(bool extract_removed_indices = false) : Base(extract_removed_indices) {}

  void setInputCloud(const typename PointCloud::ConstPtr& cloud) override {
    this->forgetStatus();
    Base::setInputCloud(cloud);
  }

 protected:
  using Base::applyFilter;

  CloudView viewInput() const override { return CloudView(*this->input_); }

  void applyFilter(PointCloud& output) override {
    // PCL would do the same, with a warning.
    if (this->keep_organized_) this->extract_removed_indices_ = true;
    pcl::FilterIndices<PointT>::applyFilter(output);
    this->spareInput(output);
  }
};

/** The same for ROS nodes and clouds with arbitrary fields, which are carried through unchanged. */
template <>
class CueFilter<pcl::PCLPointCloud2>
    : public detail::CueFilterBase<pcl::PCLPointCloud2, pcl::PCLPointCloud2> {
  using Base = detail::CueFilterBase<pcl::PCLPointCloud2, pcl::PCLPointCloud2>;

 public:
  using Ptr = pcl::shared_ptr<CueFilter>;
  using ConstPtr = pcl::shared_ptr<const CueFilter>;

  explicit CueFilter(bool extract_removed_indices = false) : Base(extract_removed_indices) {}

  /** The sensor's position, which a PCLPointCloud2 does not carry. The origin by default. */
  void setViewpoint(const Eigen::Vector3d& position) { viewpoint_ = position; }

 protected:
  using Base::applyFilter;

  CloudView viewInput() const override {
    CloudView view(*input_);
    view.setViewpoint(viewpoint_);
    return view;
  }

  void applyFilter(pcl::PCLPointCloud2& output) override {
    // PCL has given the output its fields, unless it stands in for the input.
    const bool stand_in = output.fields.empty();
    if (keep_organized_) extract_removed_indices_ = true;
    pcl::Indices passed;
    applyFilter(passed);
    if (keep_organized_ && isReadable()) {
      blankRemoved(output);
    } else {
      copyPassed(passed, output);
    }
    if (stand_in) spareInput(output);
  }

 private:
  bool isReadable() const {
    try {
      return detail::CloudLayout(*input_).xyz.present();
    } catch (const Error&) {
      return false;  // The status already names the cause.
    }
  }

  // pcl::copyPointCloud would misread padded rows.
  void copyPassed(const pcl::Indices& passed, pcl::PCLPointCloud2& output) const {
    output.height = 1;
    output.width = static_cast<pcl::uindex_t>(passed.size());
    output.is_bigendian = input_->is_bigendian;
    output.point_step = input_->point_step;
    output.row_step = output.width * output.point_step;
    output.is_dense = 1;
    output.data.clear();
    if (passed.empty()) return;
    const detail::CloudLayout layout(*input_);
    output.data.reserve(passed.size() * layout.point_step);
    for (const pcl::index_t index : passed) {
      const std::uint8_t* point = layout.data + layout.offsetOf(index);
      output.data.insert(output.data.end(), point, point + layout.point_step);
    }
  }

  void blankRemoved(pcl::PCLPointCloud2& output) const {
    output = *input_;
    if (removed_indices_->empty()) return;
    if (!std::isfinite(user_filter_value_)) output.is_dense = 0;
    const detail::CloudLayout layout(*input_);
    for (const pcl::PCLPointField& field : layout.xyz.fields) {
      detail::withFieldType(field, [&](auto blank) {
        // Integers have no NaN; they stay 0, which also marks a missing return.
        using Scalar = decltype(blank);
        if (std::is_floating_point<Scalar>::value) blank = static_cast<Scalar>(user_filter_value_);
        for (const pcl::index_t index : *removed_indices_) {
          layout.copyBytes(&blank, sizeof blank,
                           &output.data[layout.offsetOf(index) + field.offset]);
        }
      });
    }
  }

  Eigen::Vector3d viewpoint_ = Eigen::Vector3d::Zero();
};

}  // namespace spincue
