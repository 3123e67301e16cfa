// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include <pcl/filters/filter_indices.h>
#include <spincue/cloud_view.h>
#include <spincue/seeker.h>

#include <cstdint>
#include <memory>
#include <pcl/filters/impl/filter_indices.hpp>
#include <pcl/impl/pcl_base.hpp>
#include <vector>

namespace spincue {
namespace detail {

/** The index half of the FilterIndices contract, which is the same for typed clouds and blobs. */
template <typename PointT, typename Cloud>
class CueFilterBase : public pcl::FilterIndices<PointT>, public Seeker {
 public:
  using pcl::FilterIndices<PointT>::filter;

  /** Hides the base's, which is not virtual and does not tell whether it filters in place. */
  void filter(Cloud& output) {
    const std::unique_ptr<bool, void (*)(bool*)> reset(&may_be_in_place_,
                                                       [](bool* flag) { *flag = true; });
    may_be_in_place_ = &output == this->input_.get();
    pcl::FilterIndices<PointT>::filter(output);
  }

  /** 0 to 1 for each point of the last input cloud, whatever the indices. Empty after a failure. */
  const std::vector<float>& getScores() const { return scores_; }

 protected:
  explicit CueFilterBase(bool extract_removed_indices)
      : pcl::FilterIndices<PointT>(extract_removed_indices) {
    this->filter_name_ = "CueFilter";
  }

  virtual CloudView viewInput() const = 0;

  /** After a failure, puts the input in the place of an output that PCL may copy over it. */
  void spareInput(Cloud& output) {
    if (getStatus().ok() || !may_be_in_place_) return;
    output = *this->input_;
    this->removed_indices_->clear();
  }

  using pcl::FilterIndices<PointT>::applyFilter;

  void applyFilter(pcl::Indices& output) override {
    // `output` may be the very list given to setIndices, and a caller or a copy of this filter
    // may still hold the last removed list.
    pcl::Indices passed;
    this->removed_indices_ = pcl::make_shared<pcl::Indices>();
    if (!run([&](spincue_context* context) { return select(context, passed); })) {
      scores_.clear();
      passed.clear();
      removeAll();
    }
    output = std::move(passed);
  }

 private:
  spincue_status select(spincue_context* context, pcl::Indices& passed) {
    report_ = {};
    const auto models = handlesOf(models_);
    const CloudView scene = viewInput();
    checkIndices(*this->indices_, scene.size());
    scores_.resize(scene.size());
    std::vector<std::uint8_t> kept(scene.size());
    spincue_cue_result result{};
    const spincue_status code = spincue_cue(context, models.data(), models.size(), scene.get(),
                                            &cue_options_, scores_.data(), kept.data(), &result);
    keepReport(context, result.scene);
    if (code != SPINCUE_OK) return code;
    for (const pcl::index_t index : *this->indices_) {
      if (this->negative_ ? !kept[index] && scene.isReturn(index) : kept[index] != 0) {
        passed.push_back(index);
      } else if (this->extract_removed_indices_) {
        this->removed_indices_->push_back(index);
      }
    }
    return SPINCUE_OK;
  }

  // So that an organized output is blank after a failure, rather than the whole input.
  void removeAll() {
    pcl::Indices& removed = *this->removed_indices_;
    removed.clear();
    if (!this->extract_removed_indices_) return;
    const std::size_t count = pointCount(*this->input_);
    for (const pcl::index_t index : *this->indices_) {
      if (static_cast<std::size_t>(index) < count) removed.push_back(index);
    }
  }

  static std::size_t pointCount(const pcl::PCLPointCloud2& cloud) {
    return std::size_t{cloud.width} * cloud.height;
  }
  template <typename Typed>
  static std::size_t pointCount(const Typed& cloud) {
    return cloud.size();
  }

  std::vector<float> scores_;
  bool may_be_in_place_ = true;
};

}  // namespace detail
}  // namespace spincue
