// spincue-fit: finds the weights of the core's networks from simulated scans alone.
#include <CLI/CLI.hpp>

#include "fit/commands.h"

int main(int argc, char** argv) {
  namespace fit = spincue::fit;
  CLI::App app("Fits the weights of the core's networks to simulated scans.");
  app.require_subcommand();
  std::string folder;
  std::string weights;
  std::size_t trials = 420;
  std::string reuse;
  const auto command = [&](const char* name, const char* description) {
    CLI::App* added = app.add_subcommand(name, description);
    added->add_option("folder", folder, "Where the scans and the examples are kept")->required();
    return added;
  };

  CLI::App* record = command("record", "Simulate scans, search them and keep the examples");
  record->add_option("--trials", trials, "Each is about five models and 13 scans, in 40 MB")
      ->check(CLI::Range(5, 100000))
      ->capture_default_str();
  record
      ->add_option(
          "--reuse", reuse,
          "From the folder: `scans` if the simulator is unchanged, `models` if training is too")
      ->check(CLI::IsMember({"scans", "models"}));
  record->callback([&] {
    const fit::Reuse kept = reuse == "scans" ? fit::Reuse::kScans : fit::Reuse::kScansAndModels;
    fit::recordExamples(folder, trials, reuse.empty() ? fit::Reuse::kNothing : kept, std::cout);
  });

  CLI::App* train = command("train", "Fit the networks to the examples, and print their loss");
  train->add_option("weights", weights, "The file to write: c_core/src/score/weights.inc")
      ->required();
  train->callback([&] { fit::trainNetworks(folder, weights, std::cout); });

  CLI::App* evaluate = command("evaluate", "Search the validation scans, and count what is found");
  evaluate->add_option("weights", weights, "A file that `train` wrote")
      ->required()
      ->check(CLI::ExistingFile);
  evaluate->callback([&] { fit::evaluateNetworks(folder, weights, std::cout); });

  try {
    CLI11_PARSE(app, argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "spincue-fit: " << error.what() << '\n';
    return 1;
  }
}
