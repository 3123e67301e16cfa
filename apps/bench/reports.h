// What each subcommand measures. All print Markdown tables.
#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "bench/method.h"

namespace spincue::bench {

struct Job {
  std::vector<std::string> sources;
  std::vector<std::string> tunings;  // none, one for all the suites, or one each
  std::size_t limit = kAllFrames;
  int threads = 1;

  // Opens the suites one at a time.
  template <typename Visit>
  void forEachSuite(const Visit& visit) const {
    for (std::size_t i = 0; i < sources.size(); ++i) {
      Suite suite = openSuite(sources[i], limit);
      if (!tunings.empty()) suite.tuning = tunings[i % tunings.size()];
      visit(suite);
    }
  }
};

struct ComparisonFiles {
  std::string results_folder;  // for SUITE.METHOD.jsonl; may be empty
  std::string plot;            // SVG; may be empty
};

// Recall, false reports, pose error, time and memory of each method.
void reportComparison(const Job& job, const std::vector<Method>& methods,
                      const ComparisonFiles& files, std::ostream& out);
// The paper's pipeline with one stage changed at a time.
void reportAblation(const Job& job, std::ostream& out);
// How well the cue concentrates on the models.
void reportCueQuality(const Job& job, std::ostream& out);
// Single stages against PCL's, through each interface, on each suite's first scan.
void reportStages(const Job& job, std::size_t repeats, std::ostream& out);
// ASDK's repeatability against ISS's.
void reportKeypoints(const Job& job, std::ostream& out);
// One thread against the job's threads, and one model against all.
void reportScaling(const Job& job, std::ostream& out);
// Time and memory of the whole command on each suite's first scan.
void reportCommand(const Job& job, std::ostream& out);
// Training, loading and starting up.
void reportSmallJobs(int threads, std::ostream& out);

// Each call on a large input, and on a tenth of it.
void reportSizes(int threads, std::ostream& out);

}  // namespace spincue::bench
