#include "cli/search.h"

#include <Eigen/Geometry>

#include "cli/advice.h"
#include "cli/labels.h"
#include "cli/views.h"

namespace spincue::cli {
namespace {

using io::join;

std::vector<std::string> rowOf(const Session& session, const spincue_instance& instance) {
  const Eigen::Isometry3d pose = picture::poseOf(instance);
  const Eigen::AngleAxisd turn(pose.linear());
  const double diameter = spincue_model_describe(session.models()[instance.model]).diameter;
  return {session.modelName(instance.model), fixed(instance.score, 2),
          position(pose.translation().eval().data(), diameter),
          join(fixed(turn.angle() * 180 / EIGEN_PI, 1), " deg about ",
               position(turn.axis().data(), 10))};
}

Report reportOf(const Session& session, const std::string& path,
                const std::vector<spincue_instance>& instances, double milliseconds) {
  Report report;
  report.json = io::resultJson(path, milliseconds, instances, session.modelNames());
  report.text =
      join(path, ": ", instances.empty() ? "nothing" : counted(instances.size(), "instance"),
           " found in ", fixed(milliseconds, 1), " ms\n");
  std::vector<std::vector<std::string>> rows{
      {"label", "model", "score", "translation", "rotation"}};
  for (const spincue_instance& instance : instances) {
    std::vector<std::string> row = rowOf(session, instance);
    row.insert(row.begin(), join(rows.size()));
    rows.push_back(row);
  }
  if (!instances.empty()) report.text += table(rows);
  return report;
}

}  // namespace

Search::Search(Session& session) : session_(session) {
  const Options& options = session.options();
  if (!options.use_pcl_pipeline) return;
  pipeline::Options settings;
  settings.use_cue = options.find.use_cue;
  settings.grouping = options.grouping;
  settings.cue_threshold = options.find.cue.threshold;
  settings.min_score = options.find.min_score;
  settings.threads = options.context.threads;
  pcl_pipeline_ = loadPclPipeline(session.models(), settings);
}

SearchResult Search::run(const std::string& path, const io::Cloud& scene) {
  const Options& options = session_.options();
  const std::vector<const spincue_model*>& models = session_.models();
  const spincue_cloud points = scene.view();
  picture::Findings findings;
  SearchResult found;
  std::vector<float> best_scores;
  spincue_scene_report measured{};

  if (pcl_pipeline_) {
    const Stopwatch stopwatch;
    const pipeline::Result result = pcl_pipeline_(points);
    const double milliseconds = stopwatch.milliseconds();
    session_.check(result.status, result.message);
    found = {result.instances, reportOf(session_, path, result.instances, milliseconds)};
    found.report.addStageTimes(result.stage_milliseconds);
    best_scores = result.best_scores;
    session_.check(spincue_scene_describe(session_.context(), &points, &measured));
    if (wantsViews(options)) findings.labels = labelPoints(models, found.instances, points);
  } else {
    findings.labels.resize(wantsViews(options) ? scene.count : 0);
    spincue_find_result result{};
    const Stopwatch stopwatch;
    session_.check(
        spincue_find(session_.context(), models.data(), models.size(), &points, &options.find,
                     findings.labels.empty() ? nullptr : findings.labels.data(), &result));
    const double milliseconds = stopwatch.milliseconds();
    found.instances.assign(result.instances, result.instances + result.instance_count);
    found.report = reportOf(session_, path, found.instances, milliseconds);
    found.report.addScene(result.scene);
    best_scores.assign(result.best_scores, result.best_scores + models.size());
    measured = result.scene;
  }
  explainMisses(session_, measured, found.instances, best_scores, found.report);

  if (wantsViews(options)) {
    cueScene(session_, scene, true, findings);
    findings.instances.emplace();
    for (const spincue_instance& instance : found.instances) {
      findings.instances->push_back(
          {models[instance.model], session_.modelName(instance.model), instance});
    }
    writeViews(options, path, scene, findings, found.report);
  }
  return found;
}

}  // namespace spincue::cli
