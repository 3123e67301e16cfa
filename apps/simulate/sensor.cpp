#include "simulate/sensor.h"

#include <algorithm>
#include <limits>

#include "simulate/ripple.h"

namespace spincue::simulate {
namespace {

using Eigen::AlignedBox2i;
using Eigen::Vector2i;
using Eigen::Vector3d;

constexpr double kFar = std::numeric_limits<double>::infinity();
constexpr double kMetre = 1000;

struct Hit {
  double depth = kFar;
  float facing = 0;  // cosine of the angle of incidence
  std::uint32_t label = 0;
  Finish finish = Finish::kMatte;
};

Vector3d rayThrough(const Sensor& sensor, const Vector2i& pixel) {
  return {(pixel.x() - sensor.width / 2.0) / sensor.focal,
          (pixel.y() - sensor.height / 2.0) / sensor.focal, 1};
}

AlignedBox2i wholeImage(const Sensor& sensor) {
  return {Vector2i::Zero(), Vector2i(sensor.width - 1, sensor.height - 1)};
}

/// The pixels of `window` that the points' hull can cover.
template <typename Range>
AlignedBox2i pixelsUnder(const Sensor& sensor, const Range& points, const AlignedBox2i& window) {
  Eigen::AlignedBox2d bounds;
  for (const auto& point : points) {
    if (point.z() <= 0) {
      return window;
    }
    bounds.extend(point.template head<2>().template cast<double>() * (sensor.focal / point.z()) +
                  Eigen::Vector2d(sensor.width, sensor.height) / 2);
  }
  constexpr double kFitsInt = 1e9;
  return window.intersection(
      AlignedBox2i(bounds.min().array().max(-kFitsInt).min(kFitsInt).ceil().cast<int>().matrix(),
                   bounds.max().array().max(-kFitsInt).min(kFitsInt).floor().cast<int>().matrix()));
}

/// The nearest surface at each pixel of a window, which may reach outside the image.
class DepthBuffer {
 public:
  DepthBuffer(const Sensor& sensor, const AlignedBox2i& window)
      : sensor_(sensor),
        window_(window),
        hits_(window.isEmpty() ? 0 : (window.sizes() + Vector2i::Ones()).prod()) {}

  void draw(const Mesh& mesh, std::uint32_t label, Finish finish) {
    for (const auto& corners : mesh.triangles) {
      drawTriangle(
          {mesh.vertices[corners[0]].cast<double>(), mesh.vertices[corners[1]].cast<double>(),
           mesh.vertices[corners[2]].cast<double>()},
          label, finish);
    }
  }
  [[nodiscard]] const Hit& at(const Vector2i& pixel) const {
    return hits_[index(pixel.cwiseMax(window_.min()).cwiseMin(window_.max()))];
  }
  [[nodiscard]] std::vector<double> pixelsOfLabels(std::size_t last) const {
    std::vector<double> counts(last + 1);
    for (const Hit& hit : hits_) ++counts[hit.label];
    return counts;
  }

 private:
  [[nodiscard]] std::size_t index(const Vector2i& pixel) const {
    const Vector2i offset = pixel - window_.min();
    return static_cast<std::size_t>(offset.y()) * (window_.sizes().x() + 1) + offset.x();
  }

  // The columns that a triangle may cover. A long, slanting one fills little of its box.
  [[nodiscard]] std::pair<int, int> spanOfRow(const Eigen::Matrix3d& edges, int y,
                                              const AlignedBox2i& pixels) const {
    constexpr int kNarrow = 8;
    double first = pixels.min().x();
    double last = pixels.max().x();
    if (pixels.sizes().x() > kNarrow) {
      const Vector3d weights = edges.transpose() * rayThrough(sensor_, {0, y});
      for (int edge = 0; edge < 3; ++edge) {
        const double slope = edges(0, edge) / sensor_.focal;
        if (slope > 0) first = std::max(first, -weights[edge] / slope - 1);
        if (slope < 0) last = std::min(last, -weights[edge] / slope + 1);
      }
    }
    return first <= last ? std::pair(static_cast<int>(first), static_cast<int>(last))
                         : std::pair(1, 0);
  }

  // Tests rays against the planes through the camera and each edge, which needs no clipping.
  void drawTriangle(const std::array<Vector3d, 3>& corner, std::uint32_t label, Finish finish) {
    if (std::max({corner[0].z(), corner[1].z(), corner[2].z()}) <= 0) {
      return;
    }
    const AlignedBox2i pixels = pixelsUnder(sensor_, corner, window_);
    if (pixels.isEmpty()) {
      return;
    }
    Eigen::Matrix3d edges;
    edges << corner[1].cross(corner[2]), corner[2].cross(corner[0]), corner[0].cross(corner[1]);
    const double volume = corner[0].dot(edges.col(0));
    if (volume == 0) {
      return;
    }
    edges /= volume;
    const Vector3d normal = edges.rowwise().sum().normalized();
    for (int y = pixels.min().y(); y <= pixels.max().y(); ++y) {
      const auto [first, last] = spanOfRow(edges, y, pixels);
      for (int x = first; x <= last; ++x) {
        const Vector3d ray = rayThrough(sensor_, {x, y});
        const Vector3d weights = edges.transpose() * ray;
        Hit& hit = hits_[index({x, y})];
        if (weights.minCoeff() >= 0 && 1 / weights.sum() < hit.depth) {
          hit = {1 / weights.sum(), static_cast<float>(normal.dot(ray) / ray.norm()), label,
                 finish};
        }
      }
    }
  }

  const Sensor& sensor_;
  AlignedBox2i window_;
  std::vector<Hit> hits_;
};

double silhouettePixels(const Sensor& sensor, const Mesh& mesh) {
  const Vector2i image(sensor.width, sensor.height);
  DepthBuffer alone(sensor, pixelsUnder(sensor, mesh.vertices, AlignedBox2i(-image, 2 * image)));
  alone.draw(mesh, 1, Finish::kMatte);
  return alone.pixelsOfLabels(1)[1];
}

/// The hit at a pixel, with the mean depth of the surface that it lies on within the window.
/// What is thin beside the window is lost to the surface behind it.
Hit matched(const DepthBuffer& buffer, const Vector2i& pixel, int window) {
  constexpr double kSameSurface = 0.04;  // as a share of the depth
  Hit hit = buffer.at(pixel);
  if (window == 0 || hit.depth == kFar) {
    return hit;
  }
  double sum = hit.depth;
  double count = 1;
  int spanning = 0;
  Hit behind;
  // Opposite pixels are taken together, so that a slope is not shifted at its rim.
  for (int y = 0; y <= window; ++y) {
    for (int x = y == 0 ? 1 : -window; x <= window; ++x) {
      const Hit& one = buffer.at(pixel + Vector2i(x, y));
      const Hit& other = buffer.at(pixel - Vector2i(x, y));
      if (std::abs(one.depth + other.depth - 2 * hit.depth) < kSameSurface * hit.depth) {
        sum += one.depth + other.depth;
        count += 2;
      } else if (std::min(one.depth, other.depth) > (1 + kSameSurface / 2) * hit.depth) {
        ++spanning;
        behind = one;
      }
    }
  }
  hit.depth = sum / count;
  return 2 * spanning > window * (window + 1) ? behind : hit;
}

double roundTo(double value, double step) {
  return step > 0 ? step * std::round(value / step) : value;
}

/// The depth that the sensor reports for a hit, or NaN. `glint` is smooth noise of unit variance.
double measure(const Sensor& sensor, const Hit& hit, double smooth_error, double glint,
               Random& random) {
  constexpr double kGlintDegrees = 8;
  constexpr double kLeastReflecting = 1;  // a sixth of the surface
  const bool shiny = hit.finish == Finish::kShiny;
  const double steepest =
      shiny ? std::min(sensor.grazing_angle, sensor.shiny_angle + kGlintDegrees * glint)
            : sensor.grazing_angle;
  const double incidence = std::acos(std::min(hit.facing, 1.0F)) * 180 / kPi;
  if (hit.depth == kFar || hit.finish == Finish::kBlack ||
      incidence > steepest + random.uniform(0, 10) || random.uniform() < sensor.dropout) {
    return std::numeric_limits<double>::quiet_NaN();
  }
  const double error = sensor.noise * random.normal() + smooth_error;
  const double detour = shiny ? sensor.reflections * std::max(glint - kLeastReflecting, 0.0) : 0;
  const double disparity = kMetre * kMetre / (hit.depth + detour) + error;
  return roundTo(kMetre * kMetre / roundTo(disparity, sensor.disparity_step), sensor.depth_step);
}

/// Blanks the pixels of a row that a projector to the left of the camera cannot reach.
void castShadows(const Sensor& sensor, const DepthBuffer& buffer, int y, DepthImage& depth) {
  double lit_up_to = -kFar;
  for (int x = 0; x < sensor.width; ++x) {
    const double projector_column = x + sensor.focal * sensor.baseline / buffer.at({x, y}).depth;
    if (projector_column < lit_up_to) {
      depth(x, y) = std::numeric_limits<float>::quiet_NaN();
    }
    lit_up_to = std::max(lit_up_to, projector_column);
  }
}

}  // namespace

Sensor kinect() {
  Sensor sensor;
  sensor.noise = 0.8;
  sensor.ripple = 1.1;
  sensor.disparity_step = 2.9;  // an eighth of a pixel at this baseline and focal length
  sensor.depth_step = 1;
  sensor.jitter = 0.5;
  sensor.grazing_angle = 70;
  sensor.dropout = 0.002;
  sensor.baseline = 75;
  return sensor;
}

Sensor structuredLight() {
  Sensor sensor;
  sensor.focal = 950;
  sensor.noise = 0.25;
  sensor.ripple = 0.15;
  sensor.depth_step = 0.1;
  sensor.grazing_angle = 72;
  sensor.dropout = 0.01;
  sensor.baseline = 100;
  return sensor;
}

Scan scan(const Scene& scene, const Sensor& sensor, std::uint64_t seed) {
  Scan result;
  result.width = sensor.width;
  DepthBuffer buffer(sensor, wholeImage(sensor));
  std::vector<double> silhouettes;
  for (const Body& body : scene.bodies) {
    const Eigen::Isometry3d pose = scene.world_from_camera.inverse() * body.world_from_body;
    const Mesh mesh = moved(body.mesh, pose);
    if (body.model) {
      result.truth.push_back({*body.model, pose, 0});
      silhouettes.push_back(silhouettePixels(sensor, mesh));
    }
    buffer.draw(mesh, body.model ? static_cast<std::uint32_t>(result.truth.size()) : 0,
                body.finish);
  }
  const std::vector<double> pixels = buffer.pixelsOfLabels(result.truth.size());
  for (std::uint32_t i = 0; i < result.truth.size(); ++i) {
    result.truth[i].visible = pixels[i + 1] / std::max(silhouettes[i], 1.0);
  }

  Random random(seed);
  Random optics(~seed);
  const auto smooth = [&](int period, Random& source) {
    return Ripple(sensor.width, sensor.height, period, source);
  };
  const Ripple ripple = smooth(sensor.ripple_period, random);
  const Ripple swell = smooth(40, optics);
  const std::array<Ripple, 2> wobble{smooth(14, optics), smooth(14, optics)};
  const Ripple glint = smooth(12, optics);
  DepthImage depth(sensor.width, sensor.height);
  for (int y = 0; y < sensor.height; ++y) {
    for (int x = 0; x < sensor.width; ++x) {
      const Eigen::Array2d slip =
          sensor.jitter * Eigen::Array2d{random.normal(), random.normal()} +
          sensor.wobble * Eigen::Array2d(wobble[0].at(x, y), wobble[1].at(x, y));
      const Hit hit =
          matched(buffer, Vector2i(x, y) + slip.round().cast<int>().matrix(), sensor.window);
      const double smooth_error = sensor.ripple * ripple.at(x, y) + sensor.swell * swell.at(x, y);
      depth(x, y) = static_cast<float>(measure(sensor, hit, smooth_error, glint.at(x, y), random));
      result.labels.push_back(hit.label);
    }
    castShadows(sensor, buffer, y, depth);
  }
  addArtefacts(sensor.artefacts, depth, optics);
  for (int y = 0; y < sensor.height; ++y) {
    for (int x = 0; x < sensor.width; ++x) {
      result.points.emplace_back((double{depth(x, y)} * rayThrough(sensor, {x, y})).cast<float>());
    }
  }
  return result;
}

}  // namespace spincue::simulate
