// The suites that need no download.
#include <algorithm>
#include <iomanip>

#include "bench/machine_parts.h"
#include "simulate/hall.h"
#include "simulate/parts.h"
#include "simulate/random.h"

namespace spincue::bench {
namespace {

using simulate::figurine;
using simulate::machinedPart;
using simulate::pipeFitting;

constexpr std::size_t kFrames = 20;
constexpr std::size_t kHallParts = 12;

struct Shape {
  const char* name;
  simulate::Mesh mesh;
  bool symmetric = false;
};

struct Recipe {
  std::vector<Shape> shapes;
  simulate::Layout layout;
  simulate::Sensor sensor;
  double surface_tolerance;
  double least_visible;  // for an instance to count
  const char* tuning;
  std::uint64_t seed;
  bool heaped = false;
};

Recipe recipeFor(const std::string& name) {
  if (name == "bin") {
    return {{{"fitting", scaled(pipeFitting(), 0.7)},
             {"machined3", machinedPart(3, 110)},
             {"machined4", machinedPart(4, 125)}},
            {7, 0, 0, 850, 82, 0.3},
            simulate::structuredLight(),
            1.5,
            0.5,
            "bin",
            300,
            true};
  }
  if (name == "plain") {
    return {{{"ring", simulate::ring(), true},
             {"cylinder", simulate::cylinder(), true},
             {"box", simulate::box(), true},
             {"bracket", simulate::bracket()}},
            {2, 5, 0, 900, 50, 1},
            simulate::structuredLight(),
            1.5,
            0.5,
            "bin",
            400};
  }
  if (name == "noisy") {
    simulate::Sensor sensor = simulate::kinect();
    sensor.noise = 1.6;
    sensor.ripple = 2;
    sensor.jitter = 0.8;
    sensor.grazing_angle = 62;
    sensor.dropout = 0.03;
    return {{{"machined5", machinedPart(5, 260)},
             {"figurine4", figurine(4, 300)},
             {"figurine5", figurine(5, 220)}},
            {2, 6, 4, 1400, 40, 0.7},
            sensor,
            10,
            0.3,
            "table",
            500};
  }
  if (name == "fresh") {  // Held out: never choose a default or fit a weight on it.
    simulate::Sensor sensor = simulate::kinect();
    sensor.noise *= 1.3;
    sensor.ripple *= 1.3;
    return {{{"machined11", machinedPart(11, 130)},
             {"machined12", machinedPart(12, 210)},
             {"figurine13", figurine(13, 110)},
             {"figurine14", figurine(14, 160)},
             {"figurine15", figurine(15, 250)}},
            {1, 12, 6, 1100, 35, 0.8},
            sensor,
            7,
            0.3,
            "table",
            600};
  }
  Recipe recipe{{{"fitting", pipeFitting()},
                 {"machined1", machinedPart(1, 150)},
                 {"machined2", machinedPart(2, 190)},
                 {"figurine1", figurine(1, 120)},
                 {"figurine2", figurine(2, 170)},
                 {"figurine3", figurine(3, 230)}},
                {1, 10, 4, 1000, 45, 0.8},
                simulate::kinect(),
                6,
                0.3,
                "table",
                100};
  if (name == "absent") {
    recipe.layout = {0, 14, 6, 1000, 45, 0.8};
    recipe.seed = 200;
  }
  return recipe;
}

std::vector<simulate::Mesh> addParts(const std::vector<Shape>& shapes, Suite& suite) {
  std::vector<simulate::Mesh> meshes;
  for (const Shape& shape : shapes) {
    suite.parts.emplace_back(shape.name, cloudOf(shape.mesh), shape.symmetric);
    meshes.push_back(shape.mesh);
  }
  return meshes;
}

void addFrame(const simulate::Scan& scan, double least_visible, Suite& suite) {
  Frame frame;
  frame.name = io::join(suite.name, '_', std::setw(2), std::setfill('0'), suite.frames.size());
  frame.cloud = cloudOf(scan.points, scan.width);
  for (const auto& placed : scan.truth) {
    frame.truth.push_back({placed.model, placed.scene_from_model, placed.visible >= least_visible});
  }
  suite.frames.push_back(frame);
}

void generateHall(std::size_t points, Suite& suite) {
  const auto meshes = addParts({{"fitting", scaled(pipeFitting(), 2.2)},
                                {"machined31", machinedPart(31, 340)},
                                {"machined32", machinedPart(32, 300)},
                                {"figurine33", figurine(33, 380)}},
                               suite);
  suite.surface_tolerance = 4;
  addFrame(simulate::hallScan(meshes, kHallParts, points, 7), 0.3, suite);
}

}  // namespace

std::vector<std::string> generatedSuites() {
  std::vector<std::string> names{"table",  "bin",   "plain", "noisy",
                                 "absent", "fresh", "hall5", "hall50"};
  names.insert(names.end(), kMachinePartSuites.begin(), kMachinePartSuites.end());
  return names;
}

Suite generateSuite(const std::string& name, std::size_t limit) {
  if (std::ranges::count(kMachinePartSuites, name) > 0) {
    return generateMachineParts(name, limit);
  }
  Suite suite;
  suite.name = name;
  if (name == "hall5" || name == "hall50") {
    generateHall(name == "hall5" ? 5'000'000 : 50'000'000, suite);
    return suite;
  }
  const Recipe recipe = recipeFor(name);
  const auto meshes = addParts(recipe.shapes, suite);
  suite.surface_tolerance = recipe.surface_tolerance;
  suite.tuning = recipe.tuning;
  simulate::Random random(recipe.seed);
  for (std::size_t i = 0; i < std::min(limit, kFrames); ++i) {
    simulate::Layout layout = recipe.layout;
    layout.distance *= random.uniform(0.85, 1.15);
    layout.elevation += random.uniform(-1, 1) * (recipe.heaped ? 8 : 18);
    const auto lay_out = recipe.heaped ? simulate::binScene : simulate::tableScene;
    addFrame(scan(lay_out(meshes, layout, recipe.seed + i), recipe.sensor, recipe.seed + i),
             recipe.least_visible, suite);
  }
  return suite;
}

}  // namespace spincue::bench
