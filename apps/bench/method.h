// The recognizers under test.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "bench/measure.h"
#include "bench/score.h"
#include "bench/suite.h"

namespace spincue::bench {

struct Answer {
  Instances detections;
  double milliseconds = 0;  // from points in memory to poses
  Figures stages;           // milliseconds
  Figures details;          // whatever else the method counts
};

// Seeks all of a suite's models in one scan.
using Finder = std::function<Answer(const io::Cloud& scan)>;

struct Method {
  std::string name;
  std::function<Finder(const Suite& suite, int threads)> train;
};

struct Outcome {
  Tally tally;
  std::vector<Answer> answers;  // one for each frame
  double milliseconds = 0;      // the median over the frames, as are the next two
  Figures stages;
  Figures details;
  double training_seconds = 0;
  double peak_megabytes = 0;  // above the start: the trained models, one scan and the search
};

Outcome evaluate(const Method& method, const Suite& suite, int threads);

// One line for each frame, as `spincue find --json` prints them.
std::string resultLines(const Suite& suite, const Outcome& outcome);
// The results file of BOP's leaderboard, for a suite that is one of its splits.
std::string bopResults(const Suite& suite, const Outcome& outcome);
Answer parseResultLine(const Suite& suite, const std::string& line);

}  // namespace spincue::bench
