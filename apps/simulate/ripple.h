#pragma once

#include <algorithm>
#include <vector>

#include "simulate/random.h"

namespace spincue::simulate {

/// Noise of unit variance over an image, which varies smoothly over `period` pixels.
class Ripple {
 public:
  Ripple(int width, int height, int period, Random& random)
      : knots_(width / period + 2, height / period + 2) {
    std::generate_n(knots_.data(), knots_.size(), [&] { return random.normal(); });
    for (int i = 0; i < std::max(width, height); ++i) {
      blends_.push_back(
          {Eigen::Vector2d(period - i % period, i % period).normalized(), i / period});
    }
  }
  [[nodiscard]] double at(int x, int y) const {
    const Blend& across = blends_[x];
    const Blend& down = blends_[y];
    return across.weights.dot(knots_.block<2, 2>(across.knot, down.knot) * down.weights);
  }

 private:
  struct Blend {
    Eigen::Vector2d weights;
    int knot;
  };
  Eigen::MatrixXd knots_;
  std::vector<Blend> blends_;
};

}  // namespace spincue::simulate
