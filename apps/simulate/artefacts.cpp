#include "simulate/artefacts.h"

#include <limits>

#include "simulate/ripple.h"

namespace spincue::simulate {
namespace {

constexpr float kNoReturn = std::numeric_limits<float>::quiet_NaN();

/// Calls `visit(x, y, depth of the other side)` for the pixels on both sides of each edge.
template <typename Visit>
void forEdgePixels(const DepthImage& depth, double edge, const Visit& visit) {
  for (int y = 0; y < depth.cols(); ++y) {
    for (int x = 0; x < depth.rows(); ++x) {
      for (const auto& [u, v] : {std::pair(x - 1, y), std::pair(x, y - 1)}) {
        if (u < 0 || v < 0 || !(std::abs(depth(x, y) - depth(u, v)) > edge)) continue;
        visit(x, y, depth(u, v));
        visit(u, v, depth(x, y));
      }
    }
  }
}

void fatten(const Artefacts& artefacts, DepthImage& depth) {
  forEdgePixels(DepthImage(depth), artefacts.edge, [&](int x, int y, float other) {
    if ((other < depth(x, y)) == (artefacts.fattening > 0)) depth(x, y) = other;
  });
}

void mixEdges(const Artefacts& artefacts, DepthImage& depth, Random& random) {
  forEdgePixels(DepthImage(depth), artefacts.edge, [&](int x, int y, float other) {
    if (random.uniform() < artefacts.mixed)
      depth(x, y) += static_cast<float>(random.uniform(0, 0.5)) * (other - depth(x, y));
  });
}

void loseEdges(const Artefacts& artefacts, DepthImage& depth, Random& random) {
  const auto width = static_cast<int>(depth.rows());
  const auto height = static_cast<int>(depth.cols());
  const Ripple raggedness(width, height, 7, random);
  forEdgePixels(DepthImage(depth), artefacts.edge, [&](int x, int y, float /*other*/) {
    const auto reach =
        static_cast<int>(std::lround(artefacts.edge_loss * (1 + 0.4 * raggedness.at(x, y)))) - 1;
    for (int v = std::max(y - reach, 0); v <= std::min(y + reach, height - 1); ++v) {
      for (int u = std::max(x - reach, 0); u <= std::min(x + reach, width - 1); ++u)
        depth(u, v) = kNoReturn;
    }
  });
}

/// Blurs each row, and turns the image so that a second call blurs the columns.
DepthImage blurredAcross(const Artefacts& artefacts, const DepthImage& depth) {
  const auto bridged = static_cast<float>(artefacts.bridged);
  const Eigen::Index width = depth.rows();
  DepthImage change = DepthImage::Zero(width, depth.cols());
  DepthImage total = DepthImage::Ones(width, depth.cols());
  for (int offset = 1; offset <= 2.5 * artefacts.blur && offset < width; ++offset) {
    const auto weight = static_cast<float>(std::exp(-0.5 * std::pow(offset / artefacts.blur, 2)));
    for (Eigen::Index y = 0; y < depth.cols(); ++y) {
      for (Eigen::Index x = offset; x < width; ++x) {
        const float step = depth(x, y) - depth(x - offset, y);
        if (!(std::abs(step) < bridged)) continue;
        change(x, y) -= weight * step;
        change(x - offset, y) += weight * step;
        total(x, y) += weight;
        total(x - offset, y) += weight;
      }
    }
  }
  return (depth + change / total).transpose();
}

void losePatches(const Artefacts& artefacts, DepthImage& depth, Random& random) {
  const Ripple field(static_cast<int>(depth.rows()), static_cast<int>(depth.cols()),
                     artefacts.patch_size, random);
  // Tukey's approximation of the normal distribution's quantile.
  const double share = artefacts.lost_patches;
  const double level = 4.91 * (std::pow(share, 0.14) - std::pow(1 - share, 0.14));
  for (int y = 0; y < depth.cols(); ++y) {
    for (int x = 0; x < depth.rows(); ++x) {
      if (field.at(x, y) < level) depth(x, y) = kNoReturn;
    }
  }
}

void fillGaps(int widest, DepthImage& depth) {
  for (int y = 0; y < depth.cols(); ++y) {
    int last = -1;
    for (int x = 0; x < depth.rows(); ++x) {
      if (std::isnan(depth(x, y))) continue;
      const int gap = x - last - 1;
      if (last >= 0 && gap > 0 && gap <= widest)
        depth.col(y).segment(last, gap + 2).setLinSpaced(float{depth(last, y)}, float{depth(x, y)});
      last = x;
    }
  }
}

void scatter(double share, DepthImage& depth, Random& random) {
  for (auto left = std::lround(share * static_cast<double>(depth.size())); left > 0; --left) {
    const auto pixel = static_cast<Eigen::Index>(random.below(depth.size()));
    depth(pixel) *= static_cast<float>(random.uniform(0.8, 1.2));
  }
}

}  // namespace

void addArtefacts(const Artefacts& artefacts, DepthImage& depth, Random& random) {
  for (int i = 0; i < std::abs(artefacts.fattening); ++i) fatten(artefacts, depth);
  if (artefacts.edge_loss > 0) loseEdges(artefacts, depth, random);
  if (artefacts.mixed > 0) mixEdges(artefacts, depth, random);
  if (artefacts.filled > 0) fillGaps(artefacts.filled, depth);
  if (artefacts.blur > 0) depth = blurredAcross(artefacts, blurredAcross(artefacts, depth));
  if (artefacts.lost_patches > 0) losePatches(artefacts, depth, random);
  scatter(artefacts.strays, depth, random);
}

}  // namespace spincue::simulate
