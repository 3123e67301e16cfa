// Places for labels that cover neither each other nor the parts.
#pragma once

#include <Eigen/Core>
#include <optional>

namespace spincue::picture {

class TagLayout {
 public:
  // By row and column: 1 where a pixel must stay in view, else 0.
  using Mask = Eigen::Array<int, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

  explicit TagLayout(Mask taken) : taken_(std::move(taken)) {}

  // Takes the free rectangle of this size that is nearest to `anchor`, and gives its top left
  // corner. All are x, y in pixels.
  std::optional<Eigen::Vector2i> place(const Eigen::Vector2d& anchor, const Eigen::Vector2i& size);

 private:
  Mask taken_;
};

}  // namespace spincue::picture
