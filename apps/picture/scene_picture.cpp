#include <iomanip>

#include "io/error.h"
#include "picture/outline.h"
#include "picture/picture.h"
#include "picture/raster.h"

namespace spincue::picture {
namespace {

using Eigen::Vector3d;

constexpr int kPanelWidth = 640;
constexpr int kMargin = 12;
constexpr int kTitleHeight = 50;
constexpr std::size_t kMostTags = 16;  // more would hide the scan

struct Panel {
  std::string title;
  std::string remark;
  Canvas canvas;
};

class Panels {
 public:
  Panels(const spincue_cloud& scene, const spincue_scene_report& measured)
      : camera_(cameraFor(scene, measured, kPanelWidth)), raster_(scene, camera_) {}

  Panel scan() const {
    return {"Scan", "",
            paint([](std::uint32_t, float light) { return mix(0, kSurfaceColour, light); })};
  }

  Panel cue(const std::vector<float>& scores, const std::vector<std::uint8_t>& kept) const {
    Canvas canvas = paint([&](std::uint32_t point, float light) {
      return mix(0, heatColour(scores[point]), 0.45 + 0.55 * light);
    });
    constexpr int kBarWidth = 140;
    const Canvas::Place bar(canvas.width() - kBarWidth - 28, canvas.height() - 22);
    canvas.rectangle(bar - Canvas::Place(24, 8), {kBarWidth + 48, 26}, kPanelColour);
    for (int x = 0; x < kBarWidth; ++x) {
      canvas.rectangle(bar + Canvas::Place(x, 0), {1, 10}, heatColour(x / (kBarWidth - 1.0)));
    }
    canvas.text(bar + Canvas::Place(-16, 10), "0", 14, kDimTextColour);
    canvas.text(bar + Canvas::Place(kBarWidth + 7, 10), "1", 14, kDimTextColour);
    return {"Cue score", io::join(std::count(kept.begin(), kept.end(), 1), " points kept"), canvas};
  }

  Panel found(const std::vector<Instance>& instances,
              const std::vector<std::uint32_t>& labels) const {
    Canvas canvas = paint([&](std::uint32_t point, float light) {
      if (labels[point] == 0) return mix(0, kSurfaceColour, 0.55 * light);
      return mix(0, instanceColour(labels[point] - 1), 0.15 + 0.85 * light);
    });
    std::vector<std::optional<Canvas::Place>> tops(instances.size());
    for (std::size_t i = 0; i < instances.size(); ++i) {
      const Surface surface(*instances[i].model, poseOf(instances[i].found));
      drawOutline(surface, camera_, mix(instanceColour(i), 0xffffff, 0.35), canvas);
      for (const Vector3d& point : surface.points) {
        const Vector3d seen = camera_.project(point);
        if (camera_.shows(seen) && (!tops[i] || seen.y() < tops[i]->y())) tops[i] = seen.head<2>();
      }
    }
    for (std::size_t i = std::min(instances.size(), kMostTags); i-- > 0;) {
      if (!tops[i]) continue;
      canvas.tag(*tops[i] - Canvas::Place(0, 6),
                 io::join(instances[i].name, ' ', std::fixed, std::setprecision(2),
                          instances[i].found.score),
                 instanceColour(i));
    }
    const std::size_t count = instances.size();
    return {"Found",
            count == 0 ? "nothing" : io::join(count, count == 1 ? " instance" : " instances"),
            canvas};
  }

  Panel keypoints(const std::vector<spincue_keypoint>& keypoints) const {
    Canvas canvas =
        paint([](std::uint32_t, float light) { return mix(0, kSurfaceColour, 0.7 * light); });
    for (const spincue_keypoint& keypoint : keypoints) {
      const Vector3d seen = camera_.project(Vector3d(keypoint.position));
      if (!camera_.shows(seen)) continue;
      canvas.circle(seen.head<2>(), keypoint.scale * camera_.focal / seen.z(), kCuedColour);
    }
    return {"Keypoints", io::join(keypoints.size(), ", each circled at its scale"), canvas};
  }

 private:
  Canvas paint(const std::function<Colour(std::uint32_t point, float light)>& colour) const {
    Canvas canvas(camera_.width, camera_.height, kPanelColour);
    canvas.repaint([&](std::size_t pixel, Colour background) {
      const std::uint32_t point = raster_.points[pixel];
      return point == kNoPoint ? background : colour(point, raster_.light[pixel]);
    });
    return canvas;
  }

  Camera camera_;
  Raster raster_;
};

}  // namespace

void drawScene(const spincue_cloud& scene, const Findings& findings, const std::string& path) {
  const Panels draw(scene, findings.scene);
  std::vector<Panel> panels{draw.scan()};
  if (findings.scores) panels.push_back(draw.cue(*findings.scores, findings.kept));
  if (findings.keypoints) panels.push_back(draw.keypoints(*findings.keypoints));
  if (findings.instances) panels.push_back(draw.found(*findings.instances, findings.labels));

  Canvas page(kMargin + static_cast<int>(panels.size()) * (kPanelWidth + kMargin),
              kTitleHeight + panels[0].canvas.height() + kMargin, kPageColour);
  double left = kMargin;
  for (const Panel& panel : panels) {
    const double baseline = kTitleHeight - 15;
    const double title_width = page.text({left + 2, baseline}, panel.title, 24, kTextColour, true);
    page.text({left + title_width + 18, baseline}, panel.remark, 21, kDimTextColour);
    page.paste(panel.canvas, {left, kTitleHeight});
    left += kPanelWidth + kMargin;
  }
  page.save(path);
}

}  // namespace spincue::picture
