#include "picture/model_picture.h"

#include <Eigen/Eigenvalues>
#include <iomanip>

#include "io/model.h"
#include "picture/outline.h"
#include "picture/picture.h"

namespace spincue::picture {
namespace {

using Eigen::Vector3d;
using Keypoints = std::vector<spincue_keypoint>;

constexpr int kViewSize = 420;
constexpr int kMargin = 12;
constexpr int kTitleHeight = 50;
constexpr int kSpinHeight = 170;
constexpr std::size_t kSpinImages = 8;

// From the side on which the model is widest, from behind, and from between the two.
std::array<Camera, 3> camerasAround(const Surface& surface, const spincue_model_info& info) {
  const Vector3d centre(info.centre);
  Eigen::Matrix3d scatter = Eigen::Matrix3d::Zero();
  Vector3d facing = Vector3d::Zero();
  double reach = 0;
  for (std::size_t i = 0; i < surface.points.size(); ++i) {
    const Vector3d offset = (surface.points[i] - centre) / info.diameter;
    scatter += offset * offset.transpose();
    facing += surface.normals[i].cast<double>();
    reach = std::max(reach, offset.norm());
  }
  Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver;
  const Eigen::Matrix3d axes = solver.computeDirect(scatter).eigenvectors();
  const Vector3d front = axes.col(0) * (axes.col(0).dot(facing) < 0 ? -1 : 1);
  constexpr double kDistance = 4;  // in diameters
  std::array<Camera, 3> cameras;
  for (std::size_t i = 0; i < cameras.size(); ++i) {
    const double angle = 0.3 + EIGEN_PI / 2 * static_cast<double>(i);
    const Vector3d side =
        (std::cos(angle) * front + std::sin(angle) * axes.col(1) + 0.3 * axes.col(2)).normalized();
    cameras[i].aim(centre + kDistance * info.diameter * side, -side, axes.col(2));
    cameras[i].width = cameras[i].height = kViewSize;
    cameras[i].centre = Eigen::Vector2d::Constant(kViewSize / 2.0);
    cameras[i].focal = 0.46 * kViewSize * kDistance / reach;
  }
  return cameras;
}

// Moves to the front the strongest keypoints that lie apart, since neighbours' images look alike.
void spreadFirst(Keypoints& keypoints, double apart) {
  for (auto chosen = keypoints.begin();
       chosen != keypoints.end() && chosen - keypoints.begin() < std::ptrdiff_t{kSpinImages};
       ++chosen) {
    const auto next = std::find_if(chosen, keypoints.end(), [&](const spincue_keypoint& candidate) {
      return std::all_of(keypoints.begin(), chosen, [&](const spincue_keypoint& earlier) {
        return (Vector3d(candidate.position) - Vector3d(earlier.position)).norm() > apart;
      });
    });
    if (next != keypoints.end()) std::rotate(chosen, next, next + 1);
  }
}

bool isHidden(const Surface& surface, const Camera& camera, const Vector3d& seen) {
  const double disc = surface.spacing * camera.focal / seen.z();
  return std::ranges::any_of(surface.points, [&](const Vector3d& point) {
    const Vector3d other = camera.project(point);
    return other.z() < seen.z() - 3 * surface.spacing &&
           (other - seen).head<2>().norm() < 0.8 * disc;
  });
}

Canvas drawView(const Surface& surface, const Keypoints& keypoints, const Camera& camera) {
  Canvas canvas(kViewSize, kViewSize, kPanelColour);
  drawShaded(surface, camera, canvas);
  for (std::size_t i = keypoints.size(); i-- > 0;) {
    const Vector3d seen = camera.project(Vector3d(keypoints[i].position));
    if (isHidden(surface, camera, seen)) continue;
    const double radius = keypoints[i].scale * camera.focal / seen.z();
    const Colour colour = i < kSpinImages ? instanceColour(i) : kCuedColour;
    canvas.circle(seen.head<2>(), radius, colour);
    if (i < kSpinImages) canvas.tag({seen.x(), seen.y() - radius}, io::join(i + 1), colour);
  }
  return canvas;
}

// Distance from the normal runs to the right, and height along it upwards.
Canvas drawSpinImage(spincue_context* context, const Surface& surface, std::size_t point,
                     const spincue_spin_options& options) {
  const spincue_cloud cloud = surface.view();
  spincue_spin_queries queries{};
  queries.centres = cloud;
  queries.centres.points = &surface.points[point];
  queries.centres.normals = &surface.normals[point];
  queries.centres.count = 1;
  std::vector<float> bins(spincue_spin_bins(options.width));
  io::check(spincue_spin_images(context, &cloud, &queries, &options, bins.data(), bins.size()),
            context);
  const float most = *std::ranges::max_element(bins);
  const std::size_t columns = options.width + 1;
  const std::size_t rows = 2 * options.width + 1;
  Canvas canvas(static_cast<int>(columns), static_cast<int>(rows), 0);
  canvas.repaint([&](std::size_t pixel, Colour) {
    return heatColour(bins[pixel % columns * rows + rows - 1 - pixel / columns] / most);
  });
  return canvas;
}

}  // namespace

Canvas modelPage(spincue_context* context, const spincue_model& model, const std::string& name) {
  const spincue_model_info info = spincue_model_describe(&model);
  const Surface surface(model);
  const spincue_cloud cloud = surface.view();
  const spincue_keypoint_options options = spincue_keypoint_model_defaults(&model);
  spincue_keypoint_result result{};
  io::check(spincue_keypoints(context, &cloud, nullptr, &options, &result), context);
  Keypoints keypoints(result.keypoints, result.keypoints + result.count);
  spreadFirst(keypoints, info.diameter / 5);

  const int spin_top = 2 * kTitleHeight + kViewSize;
  Canvas page(kMargin + 3 * (kViewSize + kMargin), spin_top + kSpinHeight + kMargin, kPageColour);
  const auto title = [&](double top, const std::string& words, const std::string& remark) {
    const double width = page.text({kMargin + 2, top - 15}, words, 24, kTextColour, true);
    page.text({kMargin + width + 18, top - 15}, remark, 21, kDimTextColour);
  };
  title(kTitleHeight, name,
        io::join(std::setprecision(4), info.diameter, " across, ", keypoints.size(), " keypoints"));
  double left = kMargin;
  for (const Camera& camera : camerasAround(surface, info)) {
    page.paste(drawView(surface, keypoints, camera), {left, kTitleHeight});
    left += kViewSize + kMargin;
  }

  // A sphere has no keypoints, but it has spin images.
  title(spin_top, "Spin images",
        keypoints.empty() ? "at points of the surface" : "at the numbered keypoints");
  const std::size_t count =
      std::min(kSpinImages, keypoints.empty() ? cloud.count : keypoints.size());
  const spincue_spin_options spin = spincue_model_words(&model).spin;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t point = keypoints.empty() ? i * cloud.count / count : keypoints[i].index;
    const Canvas image = drawSpinImage(context, surface, point, spin);
    left = kMargin + static_cast<double>(i) * page.width() / kSpinImages;
    page.paste(image, {left + 28, spin_top}, static_cast<double>(kSpinHeight) / image.height());
    page.tag({left + 12, spin_top + 22}, io::join(i + 1), instanceColour(i));
  }
  return page;
}

void drawModel(spincue_context* context, const spincue_model& model, const std::string& name,
               const std::string& path) {
  modelPage(context, model, name).save(path);
}

}  // namespace spincue::picture
