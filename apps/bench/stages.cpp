// Single stages against PCL's, through the C API, the PCL classes and the command.
#include <pcl/common/transforms.h>
#include <pcl/features/spin_image.h>
#include <spincue/asdk_keypoint.h>
#include <spincue/cue_filter.h>
#include <spincue/hypothesis_verification.h>
#include <spincue/recognizer.h>
#include <spincue/spin_image.h>
#include <spincue/spincue.h>

#include <numeric>

#include "bench/json.h"
#include "bench/ours.h"
#include "bench/peers/global_verification.h"
#include "bench/peers/iss.h"
#include "bench/peers/peers.h"
#include "bench/peers/tutorials.h"
#include "bench/reports.h"
#include "bench/table.h"
#include "io/write.h"
#include "pipeline/scan.h"

namespace spincue::bench {
namespace {

using SpinImage = pcl::Histogram<153>;
using SpinImages = pcl::PointCloud<SpinImage>;

constexpr unsigned kSpinWidth = 8;
constexpr double kVoxelsPerDiameter = 32;
constexpr double kNormalVoxels = 2;
constexpr double kSpinVoxels = 8;

struct Timed {
  double milliseconds;
  std::string result;
};

template <typename Estimation>
std::string computeSpinImages(Estimation& estimation, const Surface& surface, float radius) {
  estimation.setImageWidth(kSpinWidth);
  estimation.setRadiusSearch(radius);
  estimation.setInputCloud(surface.points);
  estimation.setInputNormals(surface.normals);
  SpinImages images;
  estimation.compute(images);
  return io::join(images.size(), " images");
}

// Models and scan are in the suite's unit, except where PCL's verifier needs metres.
class StageRace {
 public:
  StageRace(const Suite& suite, int threads, std::size_t repeats, Table& table)
      : suite_(suite),
        threads_(threads),
        repeats_(repeats),
        table_(table),
        trained_(suite.parts, threads),
        model_arguments_(trained_.saveAsArguments(suite.parts, folder_)),
        models_(trained_.models.begin(), trained_.models.end()),
        scan_(suite.frames[0].scan()),
        view_(scan_.view()),
        cloud_(toPcl(scan_, 1)),
        voxel_(suite.medianDiameter() / kVoxelsPerDiameter),
        surface_(resample()) {
    io::writeCloud(scan_file_, scan_);
  }

  void raceCue() {
    start("Cue, one model");
    time("PCL: voxel grid, normals, spin images", [&] { return pclSpinImages(resample()); });
    std::vector<std::size_t> by_size(models_.size());
    std::iota(by_size.begin(), by_size.end(), 0);
    std::ranges::sort(by_size, [&](std::size_t a, std::size_t b) {
      return suite_.parts[a].diameter < suite_.parts[b].diameter;
    });
    std::vector<std::uint8_t> kept(scan_.count);
    const auto cue = [&](std::size_t model) {
      spincue_cue_result result{};
      trained_.check(spincue_cue(context(), &trained_.handles[model], 1, &view_, nullptr, nullptr,
                                 kept.data(), &result));
      return io::join(result.kept_count, " points");
    };
    const std::size_t middling = by_size[(by_size.size() - 1) / 2];
    time("C API", [&] { return cue(middling); });
    time("C API, smallest model", [&] { return cue(by_size[0]); });
    CueFilter<pcl::PointXYZ> filter;
    filter.setNumberOfThreads(threads_);
    filter.setModel(models_[middling]);
    time("`CueFilter`", [&] {
      pcl::Indices indices;
      filter.setInputCloud(cloud_);
      filter.filter(indices);
      pipeline::check(filter);
      return io::join(indices.size(), " points");
    });
    timeCommand(
        {"cue", "-m", model_arguments_[2 * middling + 1], scan_file_, "-o", folder_ / "out.pcd"});
  }

  void raceSpinImages() {
    start("Spin images");
    time("`pcl::SpinImageEstimation`", [&] { return pclSpinImages(surface_); });
    CloudView points(*surface_.points);
    points.setNormals(*surface_.normals);
    spincue_spin_queries queries{};
    queries.centres = *points.get();
    spincue_spin_options options = spincue_spin_defaults();
    options.radius = kSpinVoxels * voxel_;
    options.width = kSpinWidth;
    time("C API", [&] {
      const std::size_t bins = spincue_spin_bins(kSpinWidth);
      std::vector<float> images(points.size() * bins);
      trained_.check(
          spincue_spin_images(context(), points.get(), &queries, &options, images.data(), bins));
      return io::join(points.size(), " images");
    });
    SpinImageEstimation<pcl::PointXYZ, pcl::Normal, SpinImage> estimation;
    estimation.setNumberOfThreads(threads_);
    time("`SpinImageEstimation`", [&] {
      std::string result = computeSpinImages(estimation, surface_, kSpinVoxels * voxel_);
      pipeline::check(estimation);
      return result;
    });
  }

  void raceKeypoints() {
    start("Keypoints");
    const Cloud::ConstPtr points = surface_.points;
    time("`pcl::ISSKeypoint3D`", [&] {
      return io::join(issKeypoints(points, voxel_, threads_).indices.size(), " keypoints");
    });
    time("C API", [&] {
      spincue_keypoint_result result{};
      trained_.check(
          spincue_keypoints(context(), CloudView(*points).get(), nullptr, nullptr, &result));
      return io::join(result.count, " keypoints");
    });
    AsdkKeypoint<pcl::PointXYZ, pcl::PointWithScale> detector;
    detector.setNumberOfThreads(threads_);
    time("`AsdkKeypoint`", [&] {
      pcl::PointCloud<pcl::PointWithScale> keypoints;
      detector.setInputCloud(points);
      detector.compute(keypoints);
      pipeline::check(detector);
      return io::join(keypoints.size(), " keypoints");
    });
    const std::string file = folder_ / "voxels.pcd";
    io::writeCloud(file, cloudOf(pointsOf(*points)));
    timeCommand({"keypoints", file, "-o", folder_ / "out.pcd"});
  }

  // The hypotheses are the true poses, then each of them again, moved by a third of its diameter.
  void raceVerification() {
    const Instances hypotheses = trueAndWrongPoses();
    if (hypotheses.empty()) return;
    start("Verification");
    racePclVerification(hypotheses);
    time("C API", [&] {
      std::vector<spincue_instance> poses(hypotheses.size());
      std::ranges::transform(hypotheses, poses.begin(), toCore);
      std::vector<std::uint8_t> accepted(poses.size());
      trained_.check(spincue_verify_poses(context(), trained_.handles.data(),
                                          trained_.handles.size(), &view_, nullptr, poses.data(),
                                          poses.size(), accepted.data()));
      return verdictOn({accepted.begin(), accepted.end()});
    });
    HypothesisVerification<pcl::PointXYZ, pcl::PointXYZ> verification;
    verification.setNumberOfThreads(threads_);
    time("`HypothesisVerification`", [&] {
      verification.setSceneCloud(cloud_);
      verification.addModels(models_, hypotheses);
      verification.verify();
      pipeline::check(verification);
      std::vector<bool> accepted;
      verification.getMask(accepted);
      return verdictOn(accepted);
    });
  }

  void raceFind() {
    start("Find, all models");
    time("C API", [&] {
      spincue_find_result result{};
      trained_.check(spincue_find(context(), trained_.handles.data(), trained_.handles.size(),
                                  &view_, nullptr, nullptr, &result));
      return io::join(result.instance_count, " instances");
    });
    Recognizer<pcl::PointXYZ> recognizer;
    recognizer.setNumberOfThreads(threads_);
    recognizer.setModels(models_);
    time("`Recognizer`", [&] {
      recognizer.setInputCloud(cloud_);
      const std::size_t count = recognizer.recognize().size();
      pipeline::check(recognizer);
      return io::join(count, " instances");
    });
    std::vector<std::string> arguments{"find", scan_file_};
    arguments.insert(arguments.end(), model_arguments_.begin(), model_arguments_.end());
    timeCommand(arguments);
  }

 private:
  spincue_context* context() const { return trained_.context.get(); }

  Surface resample() const {
    return estimateNormals(voxelize<pcl::PointXYZ>(cloud_, voxel_), kNormalVoxels * voxel_,
                           threads_);
  }

  std::string pclSpinImages(const Surface& surface) const {
    pcl::SpinImageEstimation<pcl::PointXYZ, pcl::Normal, SpinImage> estimation;
    estimation.setSearchMethod(fastTree<pcl::PointXYZ>());
    return computeSpinImages(estimation, surface, kSpinVoxels * voxel_);
  }

  Instances trueAndWrongPoses() const {
    Instances hypotheses;
    for (const double shift : {0.0, 1.0 / 3}) {
      for (const Truth& truth : suite_.frames[0].truth) {
        if (!truth.counts) continue;
        const Eigen::Translation3d moved(shift * suite_.parts[truth.part].diameter, 0, 0);
        hypotheses.push_back({truth.part, moved * truth.scene_from_model, 0});
      }
    }
    return hypotheses;
  }

  static std::string verdictOn(const std::vector<bool>& accepted) {
    const auto middle = accepted.begin() + accepted.size() / 2;
    return io::join(std::count(accepted.begin(), middle, true), " of ", accepted.size() / 2,
                    " true, ", std::count(middle, accepted.end(), true), " wrong");
  }

  void racePclVerification(const Instances& hypotheses) {
    const double metres = suite_.metres_per_unit;
    const Tuning& tuning = tuningOf(suite_);
    const float percent = suite_.medianDiameter() * metres / 100;
    const float voxel = tuning.voxel * percent;
    const float normal_radius = tuning.normal_radius * percent;
    std::vector<OrientedCloud::Ptr> surfaces;
    surfaces.reserve(suite_.parts.size());
    for (const Part& part : suite_.parts) {
      surfaces.push_back(
          mergeViews(renderViews(part, metres, voxel, normal_radius, threads_), voxel));
    }
    const auto pose_of = [&](const Instance& hypothesis) {
      Eigen::Isometry3d pose = hypothesis.scene_from_model;
      pose.translation() *= metres;
      return Eigen::Matrix4f(pose.matrix().cast<float>());
    };
    const Cloud::Ptr scan = toPcl(scan_, metres);
    time("`pcl::GlobalHypothesesVerification`", [&] {
      std::vector<Cloud::ConstPtr> placed;
      for (const Instance& hypothesis : hypotheses) {
        const Cloud::Ptr points = surfaceOf(*surfaces[hypothesis.model]).points;
        pcl::transformPointCloud(*points, *points, pose_of(hypothesis));
        placed.push_back(points);
      }
      return verdictOn(verifyAsInTutorial(scan, placed));
    });
    time("The tuned peer's working version", [&] {
      const Cloud::Ptr voxels = voxelize<pcl::PointXYZ>(scan, voxel);
      const GlobalVerification verification(
          *voxels, estimateNormals(voxels, normal_radius, threads_).oriented(), voxel,
          tuning.inlier * percent);
      std::vector<GlobalVerification::Hypothesis> measured;
      for (const Instance& hypothesis : hypotheses) {
        measured.push_back(verification.measure(*surfaces[hypothesis.model], pose_of(hypothesis)));
      }
      return verdictOn(verification.select(measured));
    });
  }

  void start(const char* stage) {
    stage_ = stage;
    first_milliseconds_.reset();
  }

  void record(const std::string& way, const std::function<Timed()>& run) {
    std::vector<double> times;
    std::string result;
    for (std::size_t i = 0; i < repeats_; ++i) {
      const Timed timed = run();
      times.push_back(timed.milliseconds);
      result = timed.result;
    }
    const double milliseconds = median(times);
    first_milliseconds_ = first_milliseconds_.value_or(milliseconds);
    table_.row(suite_.name, stage_, way, figure(milliseconds),
               figure(*first_milliseconds_ / milliseconds), result);
  }

  void time(const std::string& way, const std::function<std::string()>& work) {
    record(way, [&] {
      const Stopwatch watch;
      std::string result = work();
      return Timed{watch.milliseconds(), std::move(result)};
    });
  }

  void timeCommand(std::vector<std::string> arguments) {
    arguments.insert(arguments.end(), {"--json", "--threads", std::to_string(threads_)});
    record("`spincue " + arguments[0] + "`, start to exit", [&] {
      const CommandRun run = runProgram("spincue", arguments);
      return Timed{run.milliseconds,
                   figure(Json::parse(run.output).at("milliseconds")) + " ms of it in the stage"};
    });
  }

  const Suite& suite_;
  int threads_;
  std::size_t repeats_;
  Table& table_;
  ScratchFolder folder_;
  std::string scan_file_ = folder_ / "scan.pcd";
  Trained trained_;
  std::vector<std::string> model_arguments_;
  std::vector<Model> models_;
  io::Cloud scan_;
  spincue_cloud view_;
  Cloud::Ptr cloud_;
  float voxel_;
  Surface surface_;
  std::string stage_;
  std::optional<double> first_milliseconds_;
};

}  // namespace

void reportStages(const Job& job, std::size_t repeats, std::ostream& out) {
  Table table(out, {"Suite", "Stage", "Through", "ms", "Speed-up", "Result"});
  job.forEachSuite([&](const Suite& suite) {
    StageRace race(suite, job.threads, repeats, table);
    race.raceCue();
    race.raceSpinImages();
    race.raceKeypoints();
    race.raceVerification();
    race.raceFind();
  });
}

}  // namespace spincue::bench
