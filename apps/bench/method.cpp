#include "bench/method.h"

#include <algorithm>

#include "bench/json.h"

namespace spincue::bench {

Outcome evaluate(const Method& method, const Suite& suite, int threads) {
  const Scorer scorer(suite);
  Outcome outcome;
  resetPeakMemory();
  const double megabytes_before = peakMegabytes();
  const Stopwatch training;
  const Finder find = method.train(suite, threads);
  outcome.training_seconds = training.milliseconds() / 1000;
  resetPeakMemory();
  std::vector<double> times;
  std::vector<Figures> stages;
  std::vector<Figures> details;
  for (const Frame& frame : suite.frames) {
    const Answer& answer =
        outcome.answers.emplace_back(io::blaming(frame.name, [&] { return find(frame.scan()); }));
    outcome.tally += scorer.score(frame, answer.detections);
    times.push_back(answer.milliseconds);
    stages.push_back(answer.stages);
    details.push_back(answer.details);
  }
  outcome.peak_megabytes = peakMegabytes() - megabytes_before;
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
    std::transform(answer.detections.begin(), answer.detections.end(), instances.begin(), toCore);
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
    const auto part = std::find_if(suite.parts.begin(), suite.parts.end(),
                                   [&](const Part& candidate) { return candidate.name == name; });
    if (part == suite.parts.end()) io::fail("a result names an unknown model, ", name);
    answer.detections.push_back({static_cast<std::size_t>(part - suite.parts.begin()),
                                 poseOf(instance.at("pose")), instance.at("score")});
  }
  return answer;
}

}  // namespace spincue::bench
