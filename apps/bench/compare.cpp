#include <filesystem>

#include "bench/ours.h"
#include "bench/plot.h"
#include "bench/reports.h"
#include "bench/table.h"
#include "io/file.h"

namespace spincue::bench {
namespace {

std::vector<Method> ablations() {
  using pipeline::Keypoints;
  using pipeline::Options;
  using pipeline::Words;
  const auto changed = [](const char* name, auto Options::* member, auto value) {
    Options options;
    options.*member = value;
    return paperPipeline(name, options);
  };
  return {paperPipeline("cue, ASDK, SPCA words, Hough"),
          changed("no cue", &Options::use_cue, false),
          changed("uniform keypoints", &Options::keypoints, Keypoints::UNIFORM),
          changed("ISS keypoints", &Options::keypoints, Keypoints::ISS),
          changed("all words", &Options::words, Words::ALL),
          changed("random words", &Options::words, Words::RANDOM),
          changed("most frequent words", &Options::words, Words::FREQUENT),
          changed("geometric consistency", &Options::grouping,
                  pipeline::Grouping::GEOMETRIC_CONSISTENCY)};
}

std::string foundOf(const Tally& tally) { return io::join(tally.found, " of ", tally.instances); }

}  // namespace

void reportComparison(const Job& job, const std::vector<Method>& methods,
                      const ComparisonFiles& files, std::ostream& out) {
  const std::filesystem::path folder = files.results_folder;
  if (!folder.empty()) std::filesystem::create_directories(folder);
  Table table(out, {"Suite", "Scenes", "Method", "Found", "False", "Error, %", "ms", "Time ratio",
                    "Peak MB", "Training, s", "Stages, ms"});
  std::vector<Panel> panels;
  job.forEachSuite([&](const Suite& suite) {
    Panel panel{suite.name, {}};
    for (const Method& method : methods) {
      const Outcome outcome = evaluate(method, suite, job.threads);
      const Tally& tally = outcome.tally;
      panel.marks.push_back({method.name, outcome.milliseconds,
                             100.0 * tally.found / std::max<std::size_t>(tally.instances, 1),
                             tally.false_reports});
      panel.instances = tally.instances;
      table.row(suite.name, suite.frames.size(), method.name, foundOf(tally), tally.false_reports,
                figure(100 * median(tally.errors)), figure(outcome.milliseconds),
                figure(outcome.milliseconds / panel.marks[0].milliseconds),
                figure(outcome.peak_megabytes), figure(outcome.training_seconds),
                listOf(outcome.stages));
      if (!folder.empty()) {
        io::writeFile(folder / (suite.name + "." + method.name + ".jsonl"),
                      resultLines(suite, outcome));
      }
      if (!folder.empty() && !suite.bop_split.empty()) {
        io::writeFile(folder / (method.name + "_" + suite.bop_split + ".csv"),
                      bopResults(suite, outcome));
      }
    }
    if (panel.instances > 0) panels.push_back(panel);
  });
  if (!files.plot.empty()) io::writeFile(files.plot, plotRecallAgainstTime(panels));
}

void reportAblation(const Job& job, std::ostream& out) {
  Table table(out, {"Suite", "Scenes", "Pipeline", "Found", "False", "ms", "Per scene"});
  job.forEachSuite([&](const Suite& suite) {
    for (const Method& method : ablations()) {
      const Outcome outcome = evaluate(method, suite, job.threads);
      table.row(suite.name, suite.frames.size(), method.name, foundOf(outcome.tally),
                outcome.tally.false_reports, figure(outcome.milliseconds), listOf(outcome.details));
    }
  });
}

}  // namespace spincue::bench
