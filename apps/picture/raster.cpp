#include "picture/raster.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "io/point.h"

namespace spincue::picture {
namespace {

using Eigen::Vector3d;

constexpr float kEmpty = std::numeric_limits<float>::infinity();
// Neighbours lie on one surface if their depths differ by less than this many times their gap.
constexpr double kSteepestSlope = 6;

template <typename Visit>
void forEachNear(const Camera& camera, int column, int row, int reach, const Visit& visit) {
  for (int y = std::max(row - reach, 0); y <= std::min(row + reach, camera.height - 1); ++y) {
    for (int x = std::max(column - reach, 0); x <= std::min(column + reach, camera.width - 1);
         ++x) {
      visit(x - column, y - row, static_cast<std::size_t>(y) * camera.width + x);
    }
  }
}

// The nearest point that falls in each pixel.
struct Hits {
  std::vector<std::uint32_t> points;
  std::vector<Eigen::Vector3f> places;  // column and row within the pixel, and depth

  Hits(const spincue_cloud& scene, const Camera& camera)
      : points(static_cast<std::size_t>(camera.width) * camera.height, kNoPoint),
        places(points.size(), {0, 0, kEmpty}) {
    for (std::size_t i = 0; i < scene.count; ++i) {
      const io::Point point = io::pointAt(scene, i);
      const Vector3d seen = camera.project(Vector3d(point.data()));
      if (!io::isReturn(point) || !camera.shows(seen)) continue;
      const Vector3d corner(std::floor(seen.x()), std::floor(seen.y()), 0);
      const auto pixel = static_cast<std::size_t>(corner.y() * camera.width + corner.x());
      if (seen.z() >= places[pixel].z()) continue;
      points[pixel] = static_cast<std::uint32_t>(i);
      places[pixel] = (seen - corner).cast<float>();
    }
  }

  // The usual distance between neighbouring points, in pixels.
  double spacing(const Camera& camera) const {
    constexpr int kCell = 16;
    const int cells_across = camera.width / kCell + 1;
    std::vector<int> counts(static_cast<std::size_t>(cells_across) * (camera.height / kCell + 1));
    for (int pixel = 0; pixel < camera.width * camera.height; ++pixel) {
      const int cell = pixel / camera.width / kCell * cells_across + pixel % camera.width / kCell;
      counts[cell] += points[pixel] != kNoPoint ? 1 : 0;
    }
    counts.erase(std::remove(counts.begin(), counts.end(), 0), counts.end());
    std::ranges::sort(counts);
    return counts.empty() ? 1 : kCell / std::sqrt(counts[counts.size() / 2]);
  }
};

// Shades a pixel by the plane that fits the points around it on the same surface.
float shade(const Hits& hits, const Camera& camera, int column, int row, int reach, double depth) {
  const double pixel_size = depth / camera.focal;
  Eigen::Matrix3d moments = 1e-3 * Eigen::Matrix3d::Identity();
  Vector3d sums = Vector3d::Zero();
  forEachNear(camera, column, row, reach, [&](int dx, int dy, std::size_t pixel) {
    const Eigen::Vector3f& place = hits.places[pixel];
    const double rise = (place.z() - depth) / pixel_size;
    if (!(std::abs(rise) < kSteepestSlope * reach / 2)) return;
    const Vector3d terms(dx + place.x() - 0.5, dy + place.y() - 0.5, 1);
    const double weight = std::max(0.0, 1 - terms.head<2>().squaredNorm() / (reach * reach + 1));
    moments += weight * terms * terms.transpose();
    sums += weight * rise * terms;
  });
  const Vector3d slope = moments.inverse() * sums;
  return static_cast<float>(lightOn(Vector3d(slope.x(), slope.y(), -1).normalized()));
}

}  // namespace

double lightOn(const Vector3d& normal) {
  const Vector3d lamp = Vector3d(-0.5, -0.55, -0.67).normalized();
  return 0.16 + 0.2 * std::abs(normal.z()) + 0.64 * std::max(0.0, normal.dot(lamp));
}

Raster::Raster(const spincue_cloud& scene, const Camera& camera) {
  const Hits hits(scene, camera);
  const double spacing = hits.spacing(camera);
  const double radius = 0.9 * spacing + 0.3;  // closes the gaps between points, and little else
  const int shading_reach = static_cast<int>(std::min(std::ceil(2.5 * spacing + 1), 16.0));
  points.assign(hits.points.size(), kNoPoint);
  light.resize(points.size());
  for (int row = 0; row < camera.height; ++row) {
    for (int column = 0; column < camera.width; ++column) {
      // The nearest surface wins, and on it the closest point.
      double best = kEmpty;
      std::size_t chosen = 0;
      forEachNear(camera, column, row, static_cast<int>(std::ceil(radius)),
                  [&](int dx, int dy, std::size_t pixel) {
                    const Eigen::Vector3f& place = hits.places[pixel];
                    if (hits.points[pixel] == kNoPoint) return;
                    const double gap = std::hypot(dx + place.x() - 0.5, dy + place.y() - 0.5);
                    const double cost = place.z() * (1 + kSteepestSlope * gap / camera.focal);
                    if (gap > radius || cost >= best) return;
                    best = cost;
                    chosen = pixel;
                  });
      if (best == kEmpty) continue;
      const std::size_t pixel = static_cast<std::size_t>(row) * camera.width + column;
      points[pixel] = hits.points[chosen];
      light[pixel] = shade(hits, camera, column, row, shading_reach, hits.places[chosen].z());
    }
  }
}

}  // namespace spincue::picture
