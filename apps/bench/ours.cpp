#include "bench/ours.h"

#include <algorithm>

#include "io/error.h"
#include "io/write.h"

namespace spincue::bench {
namespace {

Instances detectionsOf(const spincue_instance* instances, std::size_t count) {
  Instances detections(count);
  std::transform(instances, instances + count, detections.begin(), fromCore);
  return detections;
}

Answer find(const Trained& trained, const spincue_find_options& options, const io::Cloud& scan) {
  const spincue_cloud view = scan.view();
  spincue_find_result result{};
  Answer answer;
  answer.milliseconds = millisecondsOf([&] {
    trained.check(spincue_find(trained.context.get(), trained.handles.data(),
                               trained.handles.size(), &view, &options, nullptr, &result));
  });
  answer.detections = detectionsOf(result.instances, result.instance_count);
  for (int stage = 0; stage < SPINCUE_STAGE_COUNT; ++stage) {
    answer.stages.emplace_back(spincue_stage_name(static_cast<spincue_stage>(stage)),
                               result.scene.stage_milliseconds[stage]);
  }
  answer.details = {{"serial", result.scene.serial_milliseconds}};
  return answer;
}

Answer find(const pipeline::Pipeline& stages, const io::Cloud& scan) {
  const pipeline::Result result = stages.find(scan.view());
  if (result.status != SPINCUE_OK) io::fail(result.message);
  return {detectionsOf(result.instances.data(), result.instances.size()),
          result.milliseconds,
          result.stage_milliseconds,
          {{"keypoints", result.keypoints}, {"matched", result.matched_keypoints}}};
}

Method builtInWith(const std::string& name, const spincue_find_options& options) {
  return {name, [=](const Suite& suite, int threads) -> Finder {
            return [options, trained = Trained(suite.parts, threads)](const io::Cloud& scan) {
              return find(trained, options, scan);
            };
          }};
}

}  // namespace

Trained::Trained(const std::vector<Part>& parts, int threads) : context(io::makeContext(threads)) {
  // A context of its own, so that training's scratch memory is not charged to the search.
  const auto training = io::makeContext(threads);
  for (const Part& part : parts) {
    models.push_back(
        io::blaming(part.name, [&] { return io::trainModel(training.get(), part.cloud); }));
    handles.push_back(models.back().get());
  }
}

std::vector<std::string> Trained::saveAsArguments(const std::vector<Part>& parts,
                                                  const ScratchFolder& folder) const {
  std::vector<std::string> arguments;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    arguments.insert(arguments.end(), {"-m", folder / (parts[i].name + ".cue")});
    io::writeModel(context.get(), *models[i], arguments.back());
  }
  return arguments;
}

Method builtIn() { return builtInWith("spincue", spincue_find_defaults()); }

Method withoutCue() {
  spincue_find_options options = spincue_find_defaults();
  options.use_cue = false;
  return builtInWith("spincue-no-cue", options);
}

Method withoutCueStep(const std::string& name, spincue_cue_step step) {
  spincue_find_options options = spincue_find_defaults();
  options.skipped_cue_steps = step;
  return builtInWith("spincue-no-" + name, options);
}

Method paperPipeline(const std::string& name, const pipeline::Options& options) {
  return {name, [=](const Suite& suite, int threads) -> Finder {
            pipeline::Options threaded = options;
            threaded.threads = threads;
            const Trained trained(suite.parts, threads);
            const auto stages = std::make_shared<pipeline::Pipeline>(trained.handles, threaded);
            // The pipeline only borrows the models.
            return [stages, models = trained.models](const io::Cloud& scan) {
              return find(*stages, scan);
            };
          }};
}

Method shotExample(bool use_cue) {
  return {use_cue ? "shot-example" : "shot-example-no-cue",
          [=](const Suite& suite, int threads) -> Finder {
            const auto folder = std::make_shared<ScratchFolder>();
            auto arguments = Trained(suite.parts, threads).saveAsArguments(suite.parts, *folder);
            arguments.insert(arguments.end(),
                             {*folder / "scan.pcd", "--threads", std::to_string(threads)});
            if (!use_cue) arguments.emplace_back("--no-cue");
            return [=](const io::Cloud& scan) {
              io::writeCloud(*folder / "scan.pcd", scan);
              return parseResultLine(suite, runProgram("spincue-example-shot", arguments).output);
            };
          }};
}

}  // namespace spincue::bench
