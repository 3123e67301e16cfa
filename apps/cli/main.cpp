// The command line's grammar and help.
#include <CLI/CLI.hpp>
#include <cmath>
#include <iostream>

#include "cli/commands.h"
#include "cli/report.h"
#include "io/cell.h"
#include "io/file.h"

namespace spincue::cli {
namespace {

// CLI11's own ranges let NaN through.
CLI::Validator numberThat(const char* must_be, bool (*holds)(double)) {
  return {[=](const std::string& text) {
            const auto number = io::parseNumber(text);
            const bool is_good = number && std::isfinite(*number) && holds(*number);
            return is_good ? std::string() : io::join(io::quote(text), " is not ", must_be);
          },
          ""};
}

CLI::Validator positive() {
  return numberThat("a positive number", [](double number) { return number > 0; });
}

CLI::Validator fraction() {
  return numberThat("a number from 0 to 1", [](double x) { return x >= 0 && x <= 1; });
}

CLI::Validator endingIn(const std::vector<std::string>& extensions) {
  return {[=](const std::string& path) {
            return std::ranges::count(extensions, io::extensionOf(path)) > 0
                       ? std::string()
                       : "the name must end in " + CLI::detail::join(extensions, " or ");
          },
          ""};
}

// An option that takes N numbers between commas. `take` returns whether they make sense.
template <std::size_t N, typename Take>
CLI::Option* addNumbers(CLI::App& command, const std::string& name, const std::string& form,
                        const std::string& help, Take take) {
  const auto parse = [=](const std::string& text) {
    const std::vector<std::string> words = CLI::detail::split(text, ',');
    std::array<double, N> numbers{};
    bool is_good = words.size() == N;
    for (std::size_t i = 0; is_good && i < N; ++i) {
      numbers[i] = io::parseNumber(io::trim(words[i])).value_or(NAN);
      is_good = std::isfinite(numbers[i]);
    }
    if (!is_good || !take(numbers)) {
      throw CLI::ValidationError(name, io::quote(text) + " is not a usable " + form);
    }
  };
  return command.add_option_function<std::string>(name, parse, help)->type_name(form);
}

io::Columns columnsIn(const std::string& text) {
  io::Words names;
  io::splitCells(text, ',', names);
  const std::set<std::string_view> distinct(names.begin(), names.end());
  if (names.size() != 3 || distinct.size() != 3 || distinct.count("") + distinct.count("0") > 0) {
    throw CLI::ValidationError("--columns", "give three different names, or numbers from 1");
  }
  return {{std::string(names[0]), std::string(names[1]), std::string(names[2])}};
}

template <typename Value>
CLI::Option* addChoice(CLI::App& command, const std::string& name, Value& value,
                       const std::vector<std::pair<std::string, Value>>& choices,
                       const std::string& help) {
  std::vector<std::string> names;
  names.reserve(choices.size());
  for (const auto& choice : choices) names.push_back(choice.first);
  const auto choose = [=, &value](const std::string& chosen) {
    value = choices[std::ranges::find(names, chosen) - names.begin()].second;
  };
  return command.add_option_function<std::string>(name, choose, help)
      ->check(CLI::IsMember(names).description(""))
      ->type_name(CLI::detail::join(names, "|"));
}

class Grammar {
 public:
  Grammar() {
    app_.get_formatter()->column_width(36);
    app_.require_subcommand(0, 1);
    app_.set_version_flag(
        "--version",
        io::join("spincue ", spincue_version(), " (", spincue_isa_name(SPINCUE_ISA_AUTO), ")"),
        "Print the version and the vector path in use");
    app_.footer("Example:\n  spincue demo\n  spincue find -m part.stl scan.pcd --png seen.png");
    addDemo();
    addTrain();
    addTeach();
    addFind();
    addRefine();
    addCue();
    addKeypoints();
    addInfo();
  }

  ExitCode run(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::Success& help_or_version) {
      app_.exit(help_or_version);
      return kSuccess;
    } catch (const CLI::ParseError& error) {
      throw UsageError(error.what());
    }
    if (chosen_ == nullptr) {
      std::cerr << app_.help();
      return kBadUsage;
    }
    return chosen_(options_);
  }

 private:
  using Command = ExitCode (*)(const Options&);

  CLI::App& addCommand(const char* name, const char* summary, const char* example, Command run) {
    CLI::App& command = *app_.add_subcommand(name, summary);
    command.footer(io::join("Example:\n  spincue ", name, ' ', example));
    command.callback([this, run] { chosen_ = run; });
    const std::string group = "General";
    command.add_flag("--json", options_.json, "Print a line of JSON for each result")->group(group);
    command
        .add_flag("-v,--verbose", options_.verbose,
                  "Print derived lengths, stage times and rejected candidates")
        ->group(group);
    command
        .add_option("--threads", options_.context.threads, "Threads to use; by default all cores")
        ->check(CLI::Range(0, SPINCUE_MAX_THREADS).description(""))
        ->type_name("N")
        ->group(group);
    addChoice(command, "--isa", options_.context.isa,
              {{"auto", SPINCUE_ISA_AUTO},
               {"baseline", SPINCUE_ISA_BASELINE},
               {"avx2", SPINCUE_ISA_AVX2},
               {"avx512", SPINCUE_ISA_AVX512}},
              "Force a vector path")
        ->group(group);
    return command;
  }

  CLI::Option* addInput(CLI::App& command, const char* name, const char* help, bool many = false) {
    addNumbers<3>(command, "--viewpoint", "X,Y,Z", "The sensor's position, instead of the file's",
                  [this](const io::Point& position) {
                    options_.reading.viewpoint = position;
                    return true;
                  });
    addNumbers<4>(command, "--intrinsics", "FX,FY,CX,CY", "The camera of a depth image",
                  [this](const std::array<double, 4>& camera) {
                    options_.reading.intrinsics = camera;
                    return camera[0] != 0 && camera[1] != 0;
                  });
    command
        .add_option("--depth-scale", options_.reading.depth_scale,
                    "Scene units per unit of an image's numbers; by default 1")
        ->check(positive())
        ->type_name("S");
    const auto choose = [this](const std::string& text) {
      options_.reading.columns = columnsIn(text);
    };
    command
        .add_option_function<std::string>("--columns", choose,
                                          "In rows of text: by name, or by number from 1")
        ->type_name("X,Y,Z");
    const auto take = [this](const std::string& path) { options_.inputs = {path}; };
    CLI::Option* input = many ? command.add_option(name, options_.inputs, help)
                              : command.add_option_function<std::string>(name, take, help);
    return input->required()->type_name("");
  }

  static CLI::Option* addOutput(CLI::App& command, const char* name, std::string& path,
                                const std::vector<std::string>& extensions, const char* help) {
    return command.add_option(name, path, help)->check(endingIn(extensions))->type_name("FILE");
  }

  void addModelScale(CLI::App& command, const char* help) {
    command.add_option("--model-scale", options_.model_scales, help)
        ->check(positive())
        ->allow_extra_args(false)
        ->type_name("F");
  }

  void addModels(CLI::App& command) {
    command.add_option("-m,--model", options_.models, "A .cue file, a mesh or a cloud; repeatable")
        ->required()
        ->allow_extra_args(false)
        ->type_name("MODEL");
    addModelScale(command, "Scale the models: once for all, or once for each");
  }

  CLI::Option* addBase(CLI::App& command) {
    return addNumbers<16>(command, "--base-from-scene", "M00,M01,...,M33",
                          "A rigid 4 x 4, row by row: poses are then in that frame",
                          [this](const std::array<double, 16>& matrix) {
                            std::ranges::copy(matrix, options_.find.base_from_scene);
                            options_.has_base = true;
                            return matrix[15] == 1;
                          });
  }

  std::vector<CLI::Option*> addLimits(CLI::App& find) {
    return {
        addBase(find),
        addNumbers<6>(find, "--box", "X0,Y0,Z0,X1,Y1,Z1",
                      "Only parts whose centre is inside, in the poses' frame",
                      [this](const std::array<double, 6>& box) {
                        std::ranges::copy(box, options_.find.box);
                        return box[0] < box[3] && box[1] < box[4] && box[2] < box[5];
                      }),
        find.add_option("--max-instances", options_.find.max_instances,
                        "Stop early, with the parts that are best to pick")
            ->check(positive())
            ->type_name("N"),
        find.add_option("--time-limit", options_.find.time_limit_milliseconds,
                        "Give what has been found by then")
            ->check(positive())
            ->type_name("MS"),
        find.add_flag("--track", options_.track,
                      "Start each scan from the last one's poses, and keep an id for each part")};
  }

  void addCueing(CLI::App& command) {
    addModels(command);
    command
        .add_option("--threshold", options_.find.cue.threshold,
                    "The cue's: lower covers more, higher keeps fewer points")
        ->check(fraction())
        ->type_name("0..1")
        ->capture_default_str();
    addChoice(command, "--classifier", options_.find.cue.classifier,
              {{"bayes", SPINCUE_CLASSIFIER_BAYES}, {"paper", SPINCUE_CLASSIFIER_PAPER}},
              "The cue's; \"paper\" is the cueing paper's baseline");
  }

  void addViews(CLI::App& command, const char* cloud_option) {
    addOutput(command, cloud_option, options_.seen, {".pcd", ".ply"},
              "Write the scan coloured by the result, for pcl_viewer");
    addOutput(command, "--png", options_.png, {".png"}, "Draw the result");
  }

  void addDemo() {
    CLI::App& demo = addCommand("demo", "Simulate a cluttered scan and find pipe fittings in it",
                                "-o demo", runDemo);
    demo.add_option("-o,--output", options_.output,
                    "A folder for the model, the scan and the pictures; by default spincue-demo")
        ->type_name("DIR");
  }

  void addTrain() {
    CLI::App& train = addCommand("train", "Prepare a mesh or a cloud for searching",
                                 "part.stl --model-scale 0.001 -o part.cue", runTrain);
    addOutput(train, "-o,--output", options_.output, {".cue"}, "The trained model")->required();
    addOutput(train, "--png", options_.png, {".png"}, "Draw it, its keypoints and spin images");
    addModelScale(train, "Multiply the model's coordinates, as 0.001 for mm to m");
    addInput(train, "MODEL", "A mesh or a cloud");
  }

  void addTeach() {
    CLI::App& teach =
        addCommand("teach", "Make a model from scans of the part lying on a table",
                   "top.pcd side.pcd bottom.pcd -o part.cue --png part.png", runTeach);
    addOutput(teach, "-o,--output", options_.output, {".cue"}, "The taught model")->required();
    addOutput(teach, "--png", options_.png, {".png"},
              "Draw what was kept of each scan, and the model");
    addInput(teach, "SCAN", "The part alone on a table, with another side up in each", true)
        ->expected(1, SPINCUE_MAX_TAUGHT_SCANS);
    teach.parse_complete_callback([this] { options_.joins_inputs = true; });
  }

  void addRefine() {
    CLI::App& refine = addCommand("refine", "Refine and score rough poses",
                                  "-m part.cue scan.pcd --poses rough.json --json", runRefine);
    addModels(refine);
    refine.add_option("--poses", options_.poses, "Instances as `find --json` prints them")
        ->required()
        ->type_name("FILE");
    addBase(refine);
    addViews(refine, "-o,--output");
    addInput(refine, "SCENE", "Scans; {} in an output's name stands for each one's name", true);
  }

  void addFind() {
    CLI::App& find = addCommand("find", "Find every instance of the models in each scan",
                                "-m part.cue -m lid.stl scans/*.pcd --png 'seen/{}.png'", runFind);
    addCueing(find);
    find.add_option("--min-score", options_.find.min_score, "Report instances from this score")
        ->check(fraction())
        ->type_name("0..1")
        ->capture_default_str();
    const std::vector<CLI::Option*> limits = addLimits(find);
    find.add_flag_callback(
        "--no-cue", [this] { options_.find.use_cue = false; }, "Search all over the scan");
    addChoice(find, "--pipeline", options_.use_pcl_pipeline, {{"builtin", false}, {"pcl", true}},
              "\"pcl\" is the recognition paper's, through PCL's classes");
    CLI::Option* grouping = addChoice(
        find, "--grouping", options_.grouping,
        {{"hough", pipeline::Grouping::HOUGH}, {"gc", pipeline::Grouping::GEOMETRIC_CONSISTENCY}},
        "How --pipeline pcl groups its matches");
    addViews(find, "-o,--output");
    addInput(find, "SCENE", "Scans; {} in an output's name stands for each one's name", true);
    find.parse_complete_callback([this, grouping, limits] {
      for (const CLI::Option* limit : limits) {
        if (limit->count() > 0 && options_.use_pcl_pipeline) {
          throw CLI::ValidationError(limit->get_name() + " cannot go with --pipeline pcl");
        }
      }
      if (grouping->count() > 0 && !options_.use_pcl_pipeline) {
        throw CLI::ValidationError("--grouping needs --pipeline pcl");
      }
      if (options_.use_pcl_pipeline && (options_.find.cue.classifier != SPINCUE_CLASSIFIER_BAYES ||
                                        options_.context.isa != SPINCUE_ISA_AUTO)) {
        throw CLI::ValidationError("--classifier paper and --isa cannot go with --pipeline pcl");
      }
    });
  }

  void addCue() {
    CLI::App& cue = addCommand("cue", "Keep the points of a scan that may belong to the models",
                               "-m part.cue scan.pcd -o kept.pcd", runCue);
    addCueing(cue);
    addOutput(cue, "-o,--output", options_.output, {".pcd", ".ply"},
              "The kept points, with all their fields");
    addViews(cue, "--seen");
    addInput(cue, "SCENE", "A scan");
  }

  void addKeypoints() {
    CLI::App& keypoints =
        addCommand("keypoints", "Find a cloud's bumps and dents, each at its scale",
                   "scan.pcd -o keypoints.pcd --scales 2,16", runKeypoints);
    addOutput(keypoints, "-o,--output", options_.output, {".pcd", ".ply"},
              "The keypoints, with scale and response");
    addNumbers<2>(keypoints, "--scales", "MIN,MAX",
                  "In the cloud's unit; by default from its spacing",
                  [this](const std::array<double, 2>& scales) {
                    options_.keypoints.min_scale = scales[0];
                    options_.keypoints.max_scale = scales[1];
                    return scales[0] > 0 && scales[0] <= scales[1];
                  });
    addViews(keypoints, "--seen");
    addInput(keypoints, "CLOUD", "A scan or a model's cloud");
  }

  void addInfo() {
    CLI::App& info = addCommand("info", "Describe models and scans", "part.cue scan.pcd", runInfo);
    addInput(info, "FILE", "A .cue file, a mesh or a scan", true);
  }

  CLI::App app_{"Find known objects in cluttered 3D scans.", "spincue"};
  Options options_;
  Command chosen_ = nullptr;
};

}  // namespace
}  // namespace spincue::cli

int main(int argc, char** argv) {
  using namespace spincue::cli;
  spincue::io::cleanUpOnSignals();
  try {
    const ExitCode code = Grammar().run(argc, argv);
    if (!std::cout.flush()) throw std::runtime_error("cannot write to standard output");
    return code;
  } catch (const UsageError& error) {
    printError(std::string(error.what()) + " (see --help)");
    return kBadUsage;
  } catch (const std::exception& error) {
    printError(error.what());
    return kBadInput;
  }
}
