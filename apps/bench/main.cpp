#include <omp.h>
#include <pcl/console/print.h>
#include <pcl/pcl_config.h>

#include <CLI/CLI.hpp>
#include <iostream>
#include <map>

#include "bench/ours.h"
#include "bench/peers/peers.h"
#include "bench/reports.h"

namespace spincue::bench {
namespace {

constexpr int kBadInput = 1;
constexpr int kBadUsage = 2;

std::map<std::string, Method> methodsByName(const std::optional<Tuning>& tuning) {
  pipeline::Options without_cue;
  without_cue.use_cue = false;
  std::map<std::string, Method> methods;
  for (const Method& method :
       {builtIn(), withoutCue(), withoutCueStep("classifier", SPINCUE_CUE_CLASSIFIER),
        withoutCueStep("planes", SPINCUE_CUE_PLANES), withoutCueStep("voter", SPINCUE_CUE_VOTER),
        paperPipeline("spincue-pipeline"), paperPipeline("spincue-pipeline-no-cue", without_cue),
        shotExample(true), shotExample(false), tunedPcl(tuning), groupingTutorial(),
        verificationTutorial(), alignmentTutorial()}) {
    methods.emplace(method.name, method);
  }
  return methods;
}

class Program {
 public:
  Program() {
    app_.require_subcommand(1);
    app_.footer(
        "A SUITE is a suite file, a split of a BOP data set (lmo/test), or a generated one:\n  " +
        CLI::detail::join(generatedSuites(), ", ") +
        "\nExample:\n  spincue-bench compare table bin --limit 5 --plot recall.svg");
    addCompare();
    addReport("ablation", "The paper's pipeline with one stage changed at a time", reportAblation);
    addReport("cue", "How well the cue concentrates on the models", reportCueQuality);
    addReport("keypoints", "Repeatability of ASDK and ISS", reportKeypoints);
    addReport("scaling", "One thread against --threads, and one model against all", reportScaling);
    addReport("command", "Time and memory of the whole command on a suite's first scan",
              reportCommand);
    addReport("stages", "Single stages against PCL's, on a suite's first scan",
              [this](const Job& job, std::ostream& out) { reportStages(job, repeats_, out); })
        ->add_option("--repeats", repeats_, "Runs of each, for the median")
        ->check(CLI::Range(1, 1000))
        ->capture_default_str();
    addThreads(app_.add_subcommand("small", "Training, loading and starting up"))->callback([this] {
      announce();
      reportSmallJobs(job_.threads, std::cout);
    });
    addThreads(app_.add_subcommand("sizes", "Each call on a large input, and on a tenth of it"))
        ->callback([this] {
          announce();
          reportSizes(job_.threads, std::cout);
        });
    addGenerate();
  }

  int run(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
      return 0;
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? 0 : kBadUsage;
    } catch (const std::exception& error) {
      std::cerr << "spincue-bench: " << error.what() << '\n';
      return kBadInput;
    }
  }

 private:
  void announce() const {
    // PCL complains of each point that it cannot describe.
    pcl::console::setVerbosityLevel(pcl::console::L_ALWAYS);
    omp_set_num_threads(job_.threads);  // for the classes of PCL that have no such setting
    std::cout << "spincue " << spincue_version() << " (" << spincue_isa_name(SPINCUE_ISA_AUTO)
              << "), PCL " << PCL_VERSION_PRETTY << ", threads: " << job_.threads << "\n\n";
  }

  CLI::App* addThreads(CLI::App* command) {
    command->add_option("--threads", job_.threads, "For every method")
        ->check(CLI::Range(1, SPINCUE_MAX_THREADS))
        ->capture_default_str();
    return command;
  }

  CLI::App* addSuites(CLI::App* command) {
    command->add_option("SUITE", job_.sources)->required();
    command->add_option("--limit", job_.limit, "Only the first N scenes of each suite")
        ->check(CLI::Range(1, std::numeric_limits<int>::max()));
    return command;
  }

  CLI::App* addReport(const std::string& name, const std::string& description,
                      const std::function<void(const Job&, std::ostream&)>& report) {
    return addThreads(addSuites(app_.add_subcommand(name, description)))->callback([this, report] {
      if (job_.tunings.size() > 1 && job_.tunings.size() != job_.sources.size()) {
        throw CLI::ValidationError("--tuning", "give one preset, or one for each suite");
      }
      announce();
      report(job_, std::cout);
    });
  }

  void addCompare() {
    CLI::App* command = addReport("compare", "spincue and the peers side by side",
                                  [this](const Job& job, std::ostream& out) {
                                    const auto known = methodsByName(tuning_);
                                    std::vector<Method> methods;
                                    methods.reserve(method_names_.size());
                                    for (const std::string& name : method_names_)
                                      methods.push_back(known.at(name));
                                    reportComparison(job, methods, files_, out);
                                  });
    const auto add_list = [&](const char* name, auto& values, const char* description) {
      return command->add_option(name, values, description)
          ->delimiter(',')
          ->allow_extra_args(false);
    };
    add_list("--methods", method_names_, "Time ratios are to the first")
        ->check(CLI::IsMember(methodsByName({})))
        ->capture_default_str();
    add_list("--tuning", job_.tunings, "The tuned peer's preset: one, or one for each suite")
        ->check(CLI::IsMember(kTunings));
    command
        ->add_option_function<std::array<float, 9>>(
            "--lengths",
            [this](const std::array<float, 9>& v) {
              const auto count = [](float value) { return static_cast<std::size_t>(value); };
              tuning_ = Tuning{v[0], v[1], v[2], v[3], v[4], v[5], v[6], count(v[7]), count(v[8])};
            },
            "In place of a preset: voxel, normals, SHOT, scene keys, model keys, grouping and "
            "inlier, in percent of the median diameter; hypotheses refined and kept")
        ->delimiter(',')
        ->check(CLI::Range(0.1, 1e4))
        ->excludes("--tuning");
    command->add_option("--results", files_.results_folder,
                        "A folder for each method's poses, as `spincue find --json` gives them, "
                        "and for a BOP split as its leaderboard takes them");
    command->add_option("--plot", files_.plot, "An SVG of recall against time");
  }

  void addGenerate() {
    CLI::App* command = addSuites(app_.add_subcommand("generate", "Write suites as files"));
    command->add_option("-o,--output", output_folder_, "The folder")->required();
    command->callback([this] {
      job_.forEachSuite(
          [&](const Suite& suite) { std::cout << writeSuiteFile(suite, output_folder_) << '\n'; });
    });
  }

  CLI::App app_{"Measures spincue against PCL, and prints Markdown tables.", "spincue-bench"};
  Job job_;
  std::vector<std::string> method_names_{"spincue", "pcl-tuned", "pcl-grouping", "pcl-verification",
                                         "pcl-alignment"};
  std::optional<Tuning> tuning_;
  ComparisonFiles files_;
  std::size_t repeats_ = 3;
  std::string output_folder_;
};

}  // namespace
}  // namespace spincue::bench

int main(int argc, char** argv) { return spincue::bench::Program().run(argc, argv); }
