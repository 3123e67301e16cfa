// How time and memory grow with threads, models and points, and the fixed costs.
#include <filesystem>

#include "bench/json.h"
#include "bench/ours.h"
#include "bench/reports.h"
#include "bench/table.h"
#include "io/write.h"
#include "simulate/parts.h"

namespace spincue::bench {
namespace {

constexpr double kManyCores = 16;

double megabytesOf(const std::string& path) { return std::filesystem::file_size(path) / 1e6; }

// The mean over the models of the time to seek that model alone.
double oneModelMilliseconds(const Suite& suite) {
  Suite single = suite;
  for (Frame& frame : single.frames) frame.sought.clear();
  for (Frame& frame : single.frames) frame.truth.clear();
  double sum = 0;
  for (const Part& part : suite.parts) {
    single.parts = {part};
    sum += evaluate(builtIn(), single, 1).milliseconds;
  }
  return sum / suite.parts.size();
}

CommandRun runOnScan(const std::string& verb, std::vector<std::string> arguments,
                     const std::string& scan, int threads) {
  arguments.insert(arguments.begin(), verb);
  arguments.insert(arguments.end(), {scan, "--json", "--threads", std::to_string(threads)});
  return runProgram("spincue", arguments);
}

template <typename Measure>
double medianOfFive(const Measure& measure) {
  return median({measure(), measure(), measure(), measure(), measure()});
}

}  // namespace

void reportScaling(const Job& job, std::ostream& out) {
  Table table(out, {"Suite", "1 thread, ms", io::join(job.threads, " threads, ms"), "Speed-up",
                    "Serial, %", "Bound on 16 cores", "Models", "One model, ms", "All over one"});
  job.forEachSuite([&](const Suite& suite) {
    const Outcome single = evaluate(builtIn(), suite, 1);
    const Outcome threaded = evaluate(builtIn(), suite, job.threads);
    const double serial = single.details[0].second / single.milliseconds;
    const double one_model = oneModelMilliseconds(suite);
    table.row(suite.name, figure(single.milliseconds), figure(threaded.milliseconds),
              figure(single.milliseconds / threaded.milliseconds), figure(100 * serial),
              figure(1 / (serial + (1 - serial) / kManyCores)), suite.parts.size(),
              figure(one_model), figure(single.milliseconds / one_model));
  });
}

void reportCommand(const Job& job, std::ostream& out) {
  Table table(out, {"Suite", "Points", "File, MB", "Command", "Result", "Search, ms",
                    "Whole command, ms", "Peak MB", "Peak over file"});
  job.forEachSuite([&](Suite& suite) {
    const ScratchFolder folder;
    Frame& frame = suite.frames[0];
    if (frame.path.empty() || frame.read_options.intrinsics) {
      const std::string copy = folder / "scan.pcd";
      io::writeCloud(copy, frame.scan());
      frame.path = copy;
      frame.cloud = {};  // or it would count towards the command's peak
    }
    const auto models = Trained(suite.parts, job.threads).saveAsArguments(suite.parts, folder);
    auto with_output = models;
    with_output.insert(with_output.end(), {"-o", folder / "kept.pcd"});
    const CommandRun cue = runOnScan("cue", with_output, frame.path, job.threads);
    const CommandRun find = runOnScan("find", models, frame.path, job.threads);
    const Json cued = Json::parse(cue.output);
    const Tally tally = Scorer(suite).score(frame, parseResultLine(suite, find.output).detections);
    const auto row = [&](const char* verb, const CommandRun& run, const std::string& result) {
      table.row(suite.name, cued.at("points"), figure(megabytesOf(frame.path)), verb, result,
                figure(Json::parse(run.output).at("milliseconds")), figure(run.milliseconds),
                figure(run.peak_megabytes), figure(run.peak_megabytes / megabytesOf(frame.path)));
    };
    row("cue", cue, io::join(cued.at("kept"), " points kept"));
    row("find", find,
        io::join(tally.found, " of ", tally.instances, " found, ", tally.false_reports, " false"));
  });
}

void reportSmallJobs(int threads, std::ostream& out) {
  const ScratchFolder folder;
  const std::string model_file = folder / "figurine.cue";
  const std::string scan_file = folder / "frame.pcd";
  const simulate::Mesh mesh = simulate::figurine(2, 170, 170);
  const io::Cloud cloud = cloudOf(mesh);
  const auto context = io::makeContext(threads);
  io::Model model;
  Table table(out, {"Job", "Cost"});
  const auto row = [&](const std::string& job, const auto& measure) {
    table.row(job, figure(medianOfFive(measure)) + " ms");
  };
  row(io::join("Training from ", mesh.triangles.size(), " triangles"),
      [&] { return millisecondsOf([&] { model = io::trainModel(context.get(), cloud); }); });
  io::writeModel(context.get(), *model, model_file);
  table.row("Its `.cue` file", figure(megabytesOf(model_file)) + " MB");
  row("Loading that file",
      [&] { return millisecondsOf([&] { model = io::readModel(context.get(), model_file); }); });
  io::writeCloud(scan_file, generateSuite("table", 1).frames[0].scan());
  row("What the command adds to a search of a 640 x 480 PCD", [&] {
    const CommandRun run = runOnScan("find", {"-m", model_file}, scan_file, threads);
    return run.milliseconds - Json::parse(run.output).at("milliseconds").get<double>();
  });
}

}  // namespace spincue::bench
