#include "bench/method.h"

#include <algorithm>
#include <set>

#include "bench/json.h"

namespace spincue::bench {
namespace {

// Trains the method on one list of parts, and answers the frames that seek just those.
void answerFrames(const Method& method, const Suite& suite, const std::vector<std::size_t>& sought,
                  int threads, Outcome& outcome) {
  Suite few = suite;
  if (!sought.empty()) few.parts.clear();
  for (const std::size_t part : sought) few.parts.push_back(suite.parts[part]);
  resetPeakMemory();
  const double megabytes_before = peakMegabytes();
  const Stopwatch training;
  const Finder find = method.train(few, threads);
  outcome.training_seconds += training.milliseconds() / 1000;
  resetPeakMemory();
  for (std::size_t i = 0; i < suite.frames.size(); ++i) {
    const Frame& frame = suite.frames[i];
    if (frame.sought != sought) continue;
    outcome.answers[i] = io::blaming(frame.name, [&] { return find(frame.scan()); });
    for (Instance& detection : outcome.answers[i].detections) {
      if (!sought.empty()) detection.model = sought[detection.model];
    }
  }
  outcome.peak_megabytes = std::max(outcome.peak_megabytes, peakMegabytes() - megabytes_before);
}

}  // namespace

Outcome evaluate(const Method& method, const Suite& suite, int threads) {
  Outcome outcome;
  outcome.answers.resize(suite.frames.size());
  std::set<std::vector<std::size_t>> lists;
  for (const Frame& frame : suite.frames) {
    if (lists.insert(frame.sought).second)
      answerFrames(method, suite, frame.sought, threads, outcome);
  }
  const Scorer scorer(suite);
  std::vector<double> times;
  std::vector<Figures> stages;
  std::vector<Figures> details;
  for (std::size_t i = 0; i < suite.frames.size(); ++i) {
    const Answer& answer = outcome.answers[i];
    outcome.tally += scorer.score(suite.frames[i], answer.detections);
    times.push_back(answer.milliseconds);
    stages.push_back(answer.stages);
    details.push_back(answer.details);
  }
  outcome.milliseconds = median(times);
  outcome.stages = medians(stages);
  outcome.details = medians(details);
  return outcome;
}

std::string resultLines(const Suite& suite, const Outcome& outcome) {
  std::vector<std::string> names;
  names.reserve(suite.parts.size());
  for (const Part& part : suite.parts) names.push_back(part.name);
  std::string lines;
  for (std::size_t i = 0; i < suite.frames.size(); ++i) {
    const Answer& answer = outcome.answers[i];
    std::vector<spincue_instance> instances(answer.detections.size());
    std::ranges::transform(answer.detections, instances.begin(), toCore);
    lines +=
        io::lineOf(io::resultJson(suite.frames[i].name, answer.milliseconds, instances, names));
  }
  return lines;
}

std::string bopResults(const Suite& suite, const Outcome& outcome) {
  const Eigen::IOFormat in_a_row(Eigen::FullPrecision, Eigen::DontAlignCols, " ", " ");
  std::string rows = "scene_id,im_id,obj_id,score,R,t,time\n";
  for (std::size_t i = 0; i < suite.frames.size(); ++i) {
    for (const Instance& found : outcome.answers[i].detections) {
      const std::string& name = suite.parts[found.model].name;  // obj_000005
      rows += io::join(suite.frames[i].bop_scene, ',', suite.frames[i].bop_image, ',',
                       std::stoi(name.substr(name.find('_') + 1)), ',', found.score, ',',
                       found.scene_from_model.linear().format(in_a_row), ',',
                       found.scene_from_model.translation().format(in_a_row), ',',
                       outcome.answers[i].milliseconds / 1000, '\n');
    }
  }
  return rows;
}

Answer parseResultLine(const Suite& suite, const std::string& line) {
  const Json result = Json::parse(line);
  Answer answer;
  answer.milliseconds = result.at("milliseconds");
  for (const Json& instance : result.at("instances")) {
    const std::string name = instance.at("model");
    const auto part = std::ranges::find_if(
        suite.parts, [&](const Part& candidate) { return candidate.name == name; });
    if (part == suite.parts.end()) io::fail("a result names an unknown model, ", name);
    answer.detections.push_back({static_cast<std::size_t>(part - suite.parts.begin()),
                                 poseOf(instance.at("pose")), instance.at("score")});
  }
  return answer;
}

}  // namespace spincue::bench
