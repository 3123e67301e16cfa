// Repeatability: the share of a model's visible keypoints that have a scene keypoint close by.
#include <spincue/cloud_view.h>
#include <spincue/spincue.h>

#include <algorithm>

#include "bench/ours.h"
#include "bench/peers/iss.h"
#include "bench/reports.h"
#include "bench/table.h"
#include "simulate/random.h"

namespace spincue::bench {
namespace {

constexpr double kNearSpacings = 2;
constexpr std::array kDetectors{"ASDK", "ISS", "random points"};

// What ISS gives with its non-maximum radius widened until `count` are left: the keypoints that
// are farthest from any more salient point.
Points dominant(const Cloud::ConstPtr& cloud, const IssKeypoints& iss, double spacing,
                std::size_t count) {
  const auto tree = fastTree<pcl::PointXYZ>();
  tree->setInputCloud(cloud);
  constexpr float kUnrivalled = std::numeric_limits<float>::infinity();
  std::vector<std::pair<float, pcl::index_t>> ranked;  // by squared distance to the nearest rival
  for (const pcl::index_t index : iss.indices) ranked.emplace_back(kUnrivalled, index);
  pcl::Indices near;
  std::vector<float> squared;
  constexpr int kWidenings = 20;
  for (int step = 1; step <= kWidenings; ++step) {
    if (count >= ranked.size() || ranked[count].first < kUnrivalled) break;
    for (auto& [reach, index] : ranked) {
      if (reach < kUnrivalled) break;
      tree->radiusSearch((*cloud)[index], kIssPeakSpacings * spacing * std::pow(1.5, step), near,
                         squared);
      for (std::size_t i = 0; i < near.size(); ++i) {
        if (iss.saliency[near[i]] > iss.saliency[index]) reach = std::min(reach, squared[i]);
      }
    }
    std::sort(ranked.rbegin(), ranked.rend());
  }
  Points points;
  for (std::size_t i = 0; i < std::min(count, ranked.size()); ++i) {
    points.emplace_back((*cloud)[ranked[i].second].getVector3fMap());
  }
  return points;
}

// Each of kDetectors' keypoints on one cloud, at ASDK's count.
struct Detected {
  std::array<Points, kDetectors.size()> points;
  std::array<double, kDetectors.size()> milliseconds{0, 0, std::nan("")};
  spincue_keypoint_options scales;
};

Detected detect(spincue_context* context, const Cloud::ConstPtr& cloud,
                const spincue_keypoint_options& options, double spacing, int threads) {
  Detected detected;
  spincue_keypoint_result asdk{};
  detected.milliseconds[0] = millisecondsOf([&] {
    io::check(spincue_keypoints(context, CloudView(*cloud).get(), nullptr, &options, &asdk),
              context);
  });
  detected.scales = options;
  detected.scales.min_scale = asdk.min_scale;
  detected.scales.max_scale = asdk.max_scale;
  simulate::Random random(cloud->size());
  for (std::size_t i = 0; i < asdk.count; ++i) {
    detected.points[0].emplace_back(Eigen::Vector3d(asdk.keypoints[i].position).cast<float>());
    detected.points[2].emplace_back((*cloud)[random.below(cloud->size())].getVector3fMap());
  }
  IssKeypoints iss;
  detected.milliseconds[1] = millisecondsOf([&] { iss = issKeypoints(cloud, spacing, threads); });
  detected.points[1] = dominant(cloud, iss, spacing, asdk.count);
  return detected;
}

Cloud::Ptr returnsOf(const io::Cloud& scan) {
  Cloud::Ptr cloud = toPcl(scan, 1);
  cloud->erase(std::remove_if(cloud->begin(), cloud->end(),
                              [](const pcl::PointXYZ& point) { return std::isnan(point.x); }),
               cloud->end());
  if (cloud->empty()) io::fail("a scan has no points");
  return cloud;
}

// The model about as finely as the scan shows it.
Cloud::Ptr resampled(const Part& part, double spacing) {
  constexpr double kSamplesPerVoxel = 8;
  const simulate::Mesh mesh = meshOf(part.cloud);
  const auto count = static_cast<std::size_t>(kSamplesPerVoxel * area(mesh) / (spacing * spacing));
  const Points points = mesh.triangles.empty() ? part.surface : sampleSurface(mesh, count + 1);
  return voxelize<pcl::PointXYZ>(returnsOf(cloudOf(points)), spacing);
}

struct Record {
  std::vector<double> counts;
  std::vector<double> times;
  double visible = 0;
  double repeated = 0;
};
using Records = std::array<Record, kDetectors.size()>;

void measureFrame(const Suite& suite, const Frame& frame, int threads, Records& records) {
  const auto context = io::makeContext(threads);
  const io::Cloud scan = frame.scan();
  const spincue_cloud view = scan.view();
  spincue_scene_report report{};
  io::check(spincue_scene_describe(context.get(), &view, &report), context.get());
  const double spacing = report.scan_spacing;
  if (!(spacing > 0)) io::fail(frame.name, " has no measurable point spacing");
  const Cloud::Ptr cloud = returnsOf(scan);
  const NearestPoint scanned(pointsOf(*cloud));
  const Detected scene =
      detect(context.get(), cloud, spincue_keypoint_defaults(), spacing, threads);
  for (std::size_t i = 0; i < records.size(); ++i) {
    records[i].counts.push_back(scene.points[i].size());
    records[i].times.push_back(scene.milliseconds[i]);
  }
  for (const Truth& truth : frame.truth) {
    if (!truth.counts) continue;
    const Detected model = detect(context.get(), resampled(suite.parts[truth.part], spacing),
                                  scene.scales, spacing, threads);
    for (std::size_t i = 0; i < records.size(); ++i) {
      const NearestPoint keypoints(scene.points[i]);
      for (const auto& point : model.points[i]) {
        const Eigen::Vector3d placed = truth.scene_from_model * point.cast<double>();
        if (scanned.distance(placed) > kNearSpacings * spacing) continue;
        records[i].visible += 1;
        records[i].repeated += keypoints.distance(placed) <= kNearSpacings * spacing ? 1 : 0;
      }
    }
  }
}

}  // namespace

void reportKeypoints(const Job& job, std::ostream& out) {
  Table table(out, {"Suite", "Scenes", "Detector", "Scene keypoints", "Visible model keypoints",
                    "Repeated, %", "ms"});
  job.forEachSuite([&](const Suite& suite) {
    Records records;
    for (const Frame& frame : suite.frames) measureFrame(suite, frame, job.threads, records);
    for (std::size_t i = 0; i < records.size(); ++i) {
      const Record& record = records[i];
      table.row(suite.name, suite.frames.size(), kDetectors[i], median(record.counts),
                record.visible, figure(100 * record.repeated / record.visible),
                figure(median(record.times)));
    }
  });
}

}  // namespace spincue::bench
