#include "cli/search.h"

#include "cli/advice.h"
#include "cli/instances.h"
#include "cli/labels.h"
#include "cli/views.h"

namespace spincue::cli {
namespace {

constexpr std::size_t kShownRejections = 4;

template <typename Item>
Item* dataOrNull(std::vector<Item>& items) {
  return items.empty() ? nullptr : items.data();
}

// The core judges the options on an empty scan, so that a bad one is not blamed on each scene.
void checkUsage(const Session& session) {
  spincue_cloud nothing{};
  nothing.stride = 3 * sizeof(float);
  spincue_find_result result{};
  if (spincue_find(session.context(), session.models().data(), 1, &nothing, &session.options().find,
                   nullptr, &result) == SPINCUE_INVALID_ARGUMENT) {
    throw UsageError(spincue_context_message(session.context()));
  }
}

}  // namespace

Search::Search(Session& session) : session_(session) {
  const Options& options = session.options();
  if (options.has_base) checkUsage(session);
  if (options.track) {
    spincue_tracker* made = nullptr;
    io::check(spincue_tracker_create(&made), nullptr);
    tracker_.reset(made, spincue_tracker_destroy);
  }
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
  if (pcl_pipeline_) return runPcl(path, scene);
  const Options& options = session_.options();
  const std::vector<const spincue_model*>& models = session_.models();
  const spincue_cloud points = scene.view();
  picture::Findings findings = findingsFor(scene);
  spincue_find_options settings = options.find;
  settings.tracker = tracker_.get();
  settings.deviations = dataOrNull(findings.deviations);
  if (options.verbose || !options.png.empty()) settings.max_rejections = kShownRejections;
  spincue_find_result result{};
  const Stopwatch stopwatch;
  session_.check(spincue_find(session_.context(), models.data(), models.size(), &points, &settings,
                              dataOrNull(findings.labels), &result));
  const double milliseconds = stopwatch.milliseconds();

  SearchResult found{{result.instances, result.instances + result.instance_count}, {}};
  found.report = reportInstances(session_, path, "found", found.instances, milliseconds);
  found.report.addScene(result.scene);
  if (settings.time_limit_milliseconds > 0) found.report.json["timed_out"] = result.timed_out;
  if (result.timed_out) found.report.addNote("the time limit cut the search short");
  explainMisses(session_, result.scene, found.instances,
                {result.best_scores, result.best_scores + models.size()}, !result.timed_out,
                found.report);
  const std::vector<spincue_rejection> rejections(result.rejections,
                                                  result.rejections + result.rejection_count);
  addRejections(session_, rejections, found.report);
  for (const spincue_rejection& rejection : rejections) {
    findings.rejections.push_back(
        {inScene(rejection.candidate), spincue_objection_name(rejection.objection)});
  }
  show(path, scene, findings, found);
  return found;
}

SearchResult Search::runPcl(const std::string& path, const io::Cloud& scene) {
  const spincue_cloud points = scene.view();
  const Stopwatch stopwatch;
  const pipeline::Result result = pcl_pipeline_(points);
  const double milliseconds = stopwatch.milliseconds();
  session_.check(result.status, result.message);
  SearchResult found{result.instances,
                     reportInstances(session_, path, "found", result.instances, milliseconds)};
  found.report.addStageTimes(result.stage_milliseconds);
  spincue_scene_report measured{};
  session_.check(spincue_scene_describe(session_.context(), &points, &measured));
  explainMisses(session_, measured, found.instances, result.best_scores, true, found.report);
  picture::Findings findings;
  if (wantsViews(session_.options())) {
    findings.labels = labelPoints(session_.models(), found.instances, points);
  }
  show(path, scene, findings, found);
  return found;
}

SearchResult Search::refine(const std::string& path, const io::Cloud& scene,
                            const std::vector<spincue_instance>& rough) {
  const std::vector<const spincue_model*>& models = session_.models();
  const spincue_cloud points = scene.view();
  picture::Findings findings = findingsFor(scene);
  spincue_refine_options settings = spincue_refine_defaults();
  std::copy_n(session_.options().find.base_from_scene, 16, settings.base_from_scene);
  settings.deviations = dataOrNull(findings.deviations);
  spincue_find_result result{};
  const Stopwatch stopwatch;
  session_.check(spincue_refine(session_.context(), models.data(), models.size(), &points,
                                &settings, rough.data(), rough.size(), dataOrNull(findings.labels),
                                &result));
  const double milliseconds = stopwatch.milliseconds();
  SearchResult found{{result.instances, result.instances + result.instance_count}, {}};
  found.report = reportInstances(session_, path, "refined", found.instances, milliseconds);
  found.report.addScene(result.scene);
  explainSizes(session_, result.scene, found.report);
  show(path, scene, findings, found);
  return found;
}

picture::Findings Search::findingsFor(const io::Cloud& scene) const {
  picture::Findings findings;
  if (wantsViews(session_.options())) findings.labels.resize(scene.count);
  if (!session_.options().seen.empty()) findings.deviations.resize(scene.count);
  return findings;
}

picture::Instance Search::inScene(const spincue_instance& instance) const {
  using Matrix = Eigen::Matrix<double, 4, 4, Eigen::RowMajor>;
  picture::Instance drawn{session_.models()[instance.model], session_.modelName(instance.model),
                          instance};
  if (session_.options().has_base) {
    Matrix::Map(drawn.found.scene_from_model) =
        Matrix(session_.options().find.base_from_scene).inverse() *
        Matrix(instance.scene_from_model);
  }
  return drawn;
}

void Search::show(const std::string& path, const io::Cloud& scene, picture::Findings& findings,
                  SearchResult& found) const {
  if (!wantsViews(session_.options())) return;
  cueScene(session_, scene, true, findings);
  findings.instances.emplace();
  for (const spincue_instance& instance : found.instances) {
    findings.instances->push_back(inScene(instance));
  }
  writeViews(session_.options(), path, scene, findings, found.report);
}

}  // namespace spincue::cli
