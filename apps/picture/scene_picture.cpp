#include <iomanip>

#include "io/error.h"
#include "picture/model_picture.h"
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

struct Tag {
  Canvas::Place anchor;  // on its part
  std::string words;
  Colour colour;
};

// The pixel of the silhouette that is nearest to its middle, which in a ring is not on it.
std::optional<Canvas::Place> anchorOf(const TagLayout::Mask& inside) {
  std::vector<Canvas::Place> pixels;
  Canvas::Place sum(0, 0);
  for (int y = 0; y < inside.rows(); ++y) {
    for (int x = 0; x < inside.cols(); ++x) {
      if (inside(y, x) != 0) sum += pixels.emplace_back(x, y);
    }
  }
  if (pixels.empty()) return std::nullopt;
  const Canvas::Place middle = sum / static_cast<double>(pixels.size());
  return *std::ranges::min_element(pixels, [&](const auto& a, const auto& b) {
    return (a - middle).squaredNorm() < (b - middle).squaredNorm();
  });
}

// Each tag has a line to its part. Where the parts leave no room, the picture grows downwards.
Canvas withTags(Canvas canvas, TagLayout::Mask parts, const std::vector<Tag>& tags) {
  const Eigen::Index spare = (canvas.tagSize("").y() + 4) * static_cast<Eigen::Index>(tags.size());
  parts.conservativeResizeLike(TagLayout::Mask::Zero(parts.rows() + spare, parts.cols()));
  TagLayout layout(parts);
  std::vector<std::pair<const Tag*, Eigen::AlignedBox2d>> placed;
  int height = canvas.height();
  for (const Tag& tag : tags) {
    const Eigen::Vector2i size = canvas.tagSize(tag.words).cwiseMin(canvas.width() - 4);
    if (const auto corner = layout.place(tag.anchor, size)) {
      placed.push_back({&tag, {corner->cast<double>(), (*corner + size).cast<double>()}});
      height = std::max(height, corner->y() + size.y());
    }
  }
  Canvas tagged(canvas.width(), height, kPageColour);
  tagged.paste(canvas, {0, 0});
  for (const auto& [tag, box] : placed) {
    tagged.line(tag->anchor, tag->anchor.cwiseMax(box.min()).cwiseMin(box.max()),
                mix(tag->colour, 0xffffff, 0.6));
    tagged.circle(tag->anchor, 1.5, kTextColour);
  }
  for (const auto& [tag, box] : placed) {
    tagged.tag({box.center().x(), box.max().y()}, tag->words, tag->colour);
  }
  return tagged;
}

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
    return {"Cue score", io::join(std::ranges::count(kept, 1), " points kept"), canvas};
  }

  Panel found(const std::vector<Instance>& instances, const std::vector<Rejection>& rejections,
              const std::vector<std::uint32_t>& labels) const {
    Canvas canvas = paint([&](std::uint32_t point, float light) {
      if (labels[point] == 0) return mix(0, kSurfaceColour, 0.55 * light);
      return mix(0, instanceColour(labels[point] - 1), 0.15 + 0.85 * light);
    });
    TagLayout::Mask parts = TagLayout::Mask::Zero(camera_.height, camera_.width);
    std::vector<Tag> tags;
    const auto draw = [&](const Instance& instance, Colour colour, bool is_tagged,
                          const std::string& remark) {
      const TagLayout::Mask inside = drawOutline(Surface(*instance.model, poseOf(instance.found)),
                                                 camera_, mix(colour, 0xffffff, 0.35), canvas);
      parts = parts.max(inside);
      const auto anchor = is_tagged ? anchorOf(inside) : std::nullopt;
      if (!anchor) return;
      const std::string id = instance.found.id != 0 ? io::join(" #", instance.found.id) : "";
      tags.push_back({*anchor,
                      io::join(instance.name, id, ' ', std::fixed, std::setprecision(2),
                               instance.found.score, remark),
                      colour});
    };
    for (std::size_t i = 0; i < instances.size(); ++i) {
      draw(instances[i], instanceColour(i), i < kMostTags, "");
    }
    for (const Rejection& rejection : rejections) {
      draw(rejection.candidate, kDimTextColour, true, ": " + rejection.objection);
    }
    const std::size_t count = instances.size();
    return {
        "Found",
        io::join(count == 0 ? "nothing" : io::join(count, count == 1 ? " instance" : " instances"),
                 rejections.empty() ? "" : "; best rejected in grey"),
        withTags(canvas, parts, tags)};
  }

  Panel taught(const TaughtScan& scan) const {
    const Colour kept = scan.is_joined ? instanceColour(0) : instanceColour(3);
    const Canvas canvas = paint([&](std::uint32_t point, float light) {
      if (scan.labels[point] == SPINCUE_TEACH_PART) return mix(0, kept, 0.15 + 0.85 * light);
      return mix(0, kSurfaceColour,
                 (scan.labels[point] == SPINCUE_TEACH_TABLE ? 0.3 : 0.7) * light);
    });
    return {scan.name, scan.is_joined ? "kept in blue" : "left out", canvas};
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

// In rows of up to `columns`, with `room_below` left free.
Canvas pageOf(const std::vector<Panel>& panels, int columns, int room_below = 0) {
  int height = 0;
  for (const Panel& panel : panels) height = std::max(height, kTitleHeight + panel.canvas.height());
  const int count = static_cast<int>(panels.size());
  const int rows = (count + columns - 1) / columns;
  Canvas page(kMargin + columns * (kPanelWidth + kMargin), rows * height + kMargin + room_below,
              kPageColour);
  for (int i = 0; i < count; ++i) {
    const int row = i / columns;
    const Canvas::Place corner(kMargin + i % columns * (kPanelWidth + kMargin),
                               kTitleHeight + row * height);
    const Canvas::Place start = corner + Canvas::Place(2, -15);
    const double title_width = page.text(start, panels[i].title, 24, kTextColour, true);
    page.text(start + Canvas::Place(title_width + 16, 0), panels[i].remark, 21, kDimTextColour);
    page.paste(panels[i].canvas, corner);
  }
  return page;
}

}  // namespace

void drawScene(const spincue_cloud& scene, const Findings& findings, const std::string& path) {
  const Panels draw(scene, findings.scene);
  std::vector<Panel> panels{draw.scan()};
  if (findings.scores) panels.push_back(draw.cue(*findings.scores, findings.kept));
  if (findings.keypoints) panels.push_back(draw.keypoints(*findings.keypoints));
  if (findings.instances) {
    panels.push_back(draw.found(*findings.instances, findings.rejections, findings.labels));
  }
  pageOf(panels, static_cast<int>(panels.size())).save(path);
}

void drawTeaching(spincue_context* context, const spincue_model& model, const std::string& name,
                  const std::vector<TaughtScan>& scans, const std::string& path) {
  std::vector<Panel> panels;
  panels.reserve(scans.size());
  for (const TaughtScan& scan : scans)
    panels.push_back(Panels(scan.points, scan.measured).taught(scan));
  const Canvas result = modelPage(context, model, name);
  Canvas page = pageOf(panels, 2, result.height());
  page.paste(result, {0, page.height() - result.height()});
  page.save(path);
}

}  // namespace spincue::picture
