#include "examples/example.h"

#include <CLI/CLI.hpp>
#include <filesystem>
#include <iostream>
#include <nlohmann/json.hpp>

#include "io/model.h"

namespace spincue::examples {
namespace {

Model readModel(const std::string& path) {
  Model model;
  Runner runner;
  runner.run([&](spincue_context* context) {
    model = Model(io::readModel(context, path));
    return SPINCUE_OK;
  });
  return model;
}

void findIn(const std::string& path, const Find& find,
            const std::vector<std::string>& model_paths) {
  const io::Cloud scene = io::readCloud(path);
  const Stopwatch stopwatch;
  const pipeline::Result result = find(scene.view());
  const double milliseconds = stopwatch.milliseconds();

  nlohmann::json line{
      {"scene", path}, {"milliseconds", milliseconds}, {"instances", nlohmann::json::array()}};
  for (const spincue_instance& instance : result.instances) {
    nlohmann::json pose;
    for (int entry = 0; entry < 16; ++entry)
      pose[entry / 4].push_back(instance.scene_from_model[entry]);
    line["instances"].push_back(
        {{"model", std::filesystem::path(model_paths[instance.model]).stem().string()},
         {"pose", pose},
         {"score", instance.score}});
  }
  std::cout << line.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) << std::endl;
}

}  // namespace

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
    std::vector<Model> models(model_paths.size());
    std::transform(model_paths.begin(), model_paths.end(), models.begin(), readModel);
    const Find find = prepare(models, options);
    for (const std::string& path : scene_paths) findIn(path, find, model_paths);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
  return 0;
}

}  // namespace spincue::examples
