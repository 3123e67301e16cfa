#include "bench/cue_quality.h"

#include <algorithm>

#include "bench/ours.h"
#include "bench/reports.h"
#include "bench/table.h"

namespace spincue::bench {
namespace {

constexpr double kLost = 0.25;  // an instance with less coverage

struct Count {
  double all = 0;
  double kept = 0;

  void add(bool is_kept) {
    all += 1;
    kept += is_kept ? 1 : 0;
  }
  double keptShare() const { return kept / std::max(all, 1.0); }
};

void reportClassifier(const Suite& suite, const Trained& trained, spincue_classifier classifier,
                      Table& table) {
  const Scorer scorer(suite);
  spincue_cue_options options = spincue_cue_defaults();
  options.classifier = classifier;
  std::vector<double> objects, kept_shares, concentrations, coverages;
  for (const Frame& frame : suite.frames) {
    const io::Cloud scan = frame.scan();
    const spincue_cloud view = scan.view();
    std::vector<std::uint8_t> kept(scan.count);
    for (std::size_t part = 0; part < suite.parts.size(); ++part) {
      if (std::ranges::none_of(frame.truth, [&](const Truth& truth) {
            return truth.counts && truth.part == part;
          })) {
        continue;
      }
      trained.check(spincue_cue(trained.context.get(), &trained.handles[part], 1, &view, &options,
                                nullptr, kept.data(), nullptr));
      const CueQuality quality = judgeCue(scorer, frame, part, scan, kept);
      objects.push_back(quality.object_share);
      kept_shares.push_back(quality.kept_share);
      concentrations.push_back(quality.concentration);
      coverages.insert(coverages.end(), quality.coverages.begin(), quality.coverages.end());
    }
  }
  const auto lost = std::ranges::count_if(coverages, [](double share) { return share < kLost; });
  table.row(suite.name, classifier == SPINCUE_CLASSIFIER_PAPER ? "paper" : "default",
            figure(100 * median(objects)), figure(100 * median(kept_shares)),
            figure(median(concentrations)), figure(100 * median(coverages)),
            io::join(lost, " of ", coverages.size()));
}

}  // namespace

CueQuality judgeCue(const Scorer& scorer, const Frame& frame, std::size_t part,
                    const io::Cloud& scan, const std::vector<std::uint8_t>& kept) {
  Count scene;
  Count object;
  std::vector<Count> instances(frame.truth.size());
  const spincue_cloud view = scan.view();
  for (std::size_t i = 0; i < scan.count; ++i) {
    const io::Point coordinates = io::pointAt(view, i);
    const Eigen::Vector3d point(coordinates.data());
    if (!io::isReturn(coordinates) || frame.isUnlabelled(point)) continue;
    scene.add(kept[i] != 0);
    bool on_object = false;
    for (std::size_t k = 0; k < frame.truth.size(); ++k) {
      if (frame.truth[k].part != part || !scorer.covers(frame.truth[k], point)) continue;
      instances[k].add(kept[i] != 0);
      on_object = true;
    }
    if (on_object) object.add(kept[i] != 0);
  }
  CueQuality quality{object.all / std::max(scene.all, 1.0),
                     scene.keptShare(),
                     scene.kept > 0 ? object.keptShare() / scene.keptShare() : 0,
                     {}};
  for (std::size_t k = 0; k < frame.truth.size(); ++k) {
    if (frame.truth[k].part == part && frame.truth[k].counts) {
      quality.coverages.push_back(instances[k].keptShare());
    }
  }
  return quality;
}

void reportCueQuality(const Job& job, std::ostream& out) {
  Table table(out, {"Suite", "Classifier", "Object, %", "Kept, %", "r", "Coverage, %", "Lost"});
  job.forEachSuite([&](const Suite& suite) {
    const Trained trained(suite.parts, job.threads);
    for (const auto classifier : {SPINCUE_CLASSIFIER_BAYES, SPINCUE_CLASSIFIER_PAPER}) {
      reportClassifier(suite, trained, classifier, table);
    }
  });
}

}  // namespace spincue::bench
