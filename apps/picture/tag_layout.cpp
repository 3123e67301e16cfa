#include "picture/tag_layout.h"

#include <Eigen/Geometry>

namespace spincue::picture {

std::optional<Eigen::Vector2i> TagLayout::place(const Eigen::Vector2d& anchor,
                                                const Eigen::Vector2i& size) {
  constexpr int kGap = 2;  // kept free all round
  const int width = size.x() + 2 * kGap;
  const int height = size.y() + 2 * kGap;
  // How many pixels are taken above and to the left of each corner.
  Mask sums = Mask::Zero(taken_.rows() + 1, taken_.cols() + 1);
  for (int y = 0; y < taken_.rows(); ++y) {
    for (int x = 0; x < taken_.cols(); ++x) {
      sums(y + 1, x + 1) = taken_(y, x) + sums(y, x + 1) + sums(y + 1, x) - sums(y, x);
    }
  }
  std::optional<Eigen::Vector2i> best;
  double least = INFINITY;
  for (int y = 0; y + height <= taken_.rows(); ++y) {
    for (int x = 0; x + width <= taken_.cols(); ++x) {
      if (sums(y + height, x + width) + sums(y, x) != sums(y + height, x) + sums(y, x + width)) {
        continue;
      }
      const Eigen::AlignedBox2d box(Eigen::Vector2d(x, y), Eigen::Vector2d(x + width, y + height));
      // Of those that are about as near, the one that is centred on it.
      const double distance = box.exteriorDistance(anchor) + 0.1 * (box.center() - anchor).norm();
      if (distance < least) best = Eigen::Vector2i(x + kGap, y + kGap);
      least = std::min(least, distance);
    }
  }
  if (best) taken_.block(best->y(), best->x(), size.y(), size.x()) = 1;
  return best;
}

}  // namespace spincue::picture
