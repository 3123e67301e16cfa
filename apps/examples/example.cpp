#include "examples/example.h"

#include <CLI/CLI.hpp>
#include <iostream>

#include "io/file.h"
#include "io/model.h"
#include "io/result_line.h"
#include "timing/stopwatch.h"

namespace spincue::examples {

int run(int argc, char** argv, const char* description, const Prepare& prepare) {
  std::vector<std::string> model_paths;
  std::vector<std::string> scene_paths;
  pipeline::Options options;
  CLI::App app(description);
  app.add_option("-m,--model", model_paths, "A .cue file, mesh or cloud")
      ->required()
      ->allow_extra_args(false);
  app.add_option("scenes", scene_paths, "Scans to search")->required();
  app.add_flag("!--no-cue", options.use_cue, "Leave CueFilter out");
  app.add_option("--threads", options.threads, "0: all cores")
      ->check(CLI::Range(0, SPINCUE_MAX_THREADS));
  try {
    app.parse(argc, argv);
    std::vector<Model> models;
    std::vector<std::string> names;
    for (const std::string& path : model_paths) {
      models.emplace_back(io::readModel(io::makeContext(options.threads).get(), path));
      names.push_back(io::nameOf(path));
    }
    const Find find = prepare(models, options);
    for (const std::string& path : scene_paths) {
      const io::Cloud scene = io::readCloud(path);
      const Stopwatch stopwatch;
      const pipeline::Result result = find(scene.view());
      const double milliseconds = stopwatch.milliseconds();
      std::cout << io::lineOf(io::resultJson(path, milliseconds, result.instances, names))
                << std::flush;
    }
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
  return 0;
}

}  // namespace spincue::examples
