#include "picture/outline.h"

#include <algorithm>
#include <numeric>

#include "picture/raster.h"

namespace spincue::picture {
namespace {

using Eigen::Vector3d;

constexpr double kDiscRadius = 0.9;  // in spacings: enough for the discs to leave no gaps
constexpr float kHalfLineWidth = 1.3F;

// Draws each surface point as a disc in its tangent plane.
void drawDisc(const Surface& surface, std::size_t i, const Camera& camera, Colour colour,
              Canvas& canvas) {
  const Vector3d centre = camera.project(surface.points[i]);
  const Vector3d normal = surface.normals[i].cast<double>();
  const Vector3d along = kDiscRadius * surface.spacing * normal.unitOrthogonal();
  const auto axis = [&](const Vector3d& offset) -> Canvas::Place {
    return (camera.project(surface.points[i] + offset) - centre).head<2>();
  };
  if (centre.z() > surface.spacing) {
    canvas.ellipse(centre.head<2>(), axis(along), axis(normal.cross(along)), colour);
  }
}

using Image = Eigen::Array<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

// One step of a binomial blur, which leaves the border as it is.
void blur(Image& image) {
  const Eigen::Index rows = image.rows() - 2;
  const Eigen::Index columns = image.cols() - 2;
  image.middleRows(1, rows) =
      (image.topRows(rows) + 2 * image.middleRows(1, rows) + image.bottomRows(rows)).eval() / 4;
  image.middleCols(1, columns) =
      (image.leftCols(columns) + 2 * image.middleCols(1, columns) + image.rightCols(columns))
          .eval() /
      4;
}

}  // namespace

void drawShaded(const Surface& surface, const Camera& camera, Canvas& canvas) {
  std::vector<std::pair<double, std::size_t>> far_to_near;
  far_to_near.reserve(surface.points.size());
  for (std::size_t i = 0; i < surface.points.size(); ++i) {
    far_to_near.emplace_back(-camera.project(surface.points[i]).z(), i);
  }
  std::ranges::sort(far_to_near);
  for (const auto& [depth, i] : far_to_near) {
    const Vector3d normal = camera.camera_from_world.linear() * surface.normals[i].cast<double>();
    drawDisc(surface, i, camera, mix(0, kSurfaceColour, lightOn(normal)), canvas);
  }
}

TagLayout::Mask drawOutline(const Surface& surface, const Camera& camera, Colour colour,
                            Canvas& canvas) {
  Canvas mask(camera.width, camera.height, 0);
  for (std::size_t i = 0; i < surface.points.size(); ++i) drawDisc(surface, i, camera, 255, mask);
  Image cover(camera.height, camera.width);
  mask.repaint([&](std::size_t pixel, Colour blue) {
    cover.data()[pixel] = static_cast<float>(blue) / 255;
    return blue;
  });
  // Blurring over about half a disc smooths the scallops; the outline is where half is covered.
  const double disc = surface.spacing * camera.focal / camera.project(surface.points[0]).z();
  for (int step = 0; step < std::clamp(disc * disc, 6.0, 60.0); ++step) blur(cover);
  canvas.repaint([&](std::size_t pixel, Colour under) {
    const auto row = static_cast<Eigen::Index>(pixel) / camera.width;
    const auto column = static_cast<Eigen::Index>(pixel) % camera.width;
    if (row == 0 || column == 0 || row + 1 == camera.height || column + 1 == camera.width) {
      return under;
    }
    const float slope = std::hypot(cover(row + 1, column) - cover(row - 1, column),
                                   cover(row, column + 1) - cover(row, column - 1)) /
                        2;
    const float distance = std::abs(cover(row, column) - 0.5F) / (slope + 1e-6F);
    return mix(under, colour, std::clamp(kHalfLineWidth + 0.5F - distance, 0.0F, 1.0F));
  });
  return (cover > 0.4F).cast<int>();
}

}  // namespace spincue::picture
