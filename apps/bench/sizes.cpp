// Each call on an input, and on one that is ten times as large. No setting was tuned on these.
#include "bench/ours.h"
#include "bench/reports.h"
#include "bench/table.h"
#include "simulate/hardware.h"
#include "simulate/parts.h"
#include "simulate/sensor.h"

namespace spincue::bench {
namespace {

using Eigen::AngleAxisd;
using Eigen::Isometry3d;
using Eigen::Translation3d;
using Eigen::Vector3d;
using simulate::kPi;
using simulate::Mesh;
using simulate::Scene;

constexpr double kDistance = 900;

struct Timing {
  std::string job;
  double milliseconds;
  std::string result;
};
using Timings = std::vector<Timing>;

template <typename Work>
double medianOfThree(const Work& work) {
  return median({millisecondsOf(work), millisecondsOf(work), millisecondsOf(work)});
}

// It takes in `width` millimetres.
io::Cloud scanOf(const Scene& scene, double width, double pixels, std::uint64_t seed = 1) {
  simulate::Sensor sensor = simulate::structuredLight();
  sensor.width = static_cast<int>(std::sqrt(pixels * 4 / 3));
  sensor.height = sensor.width * 3 / 4;
  sensor.focal = sensor.width * scene.world_from_camera.translation().norm() / width;
  sensor.noise = sensor.ripple = 0.1;
  const simulate::Scan taken = simulate::scan(scene, sensor, seed);
  return cloudOf(taken.points, taken.width);
}

Trained trainedOn(const std::vector<Mesh>& meshes, int threads) {
  Trained trained({}, threads);
  for (const Mesh& mesh : meshes) {
    trained.models.push_back(io::trainModel(trained.context.get(), cloudOf(mesh)));
    trained.handles.push_back(trained.models.back().get());
  }
  return trained;
}

std::vector<spincue_instance> find(const Trained& trained, const io::Cloud& scan,
                                   const spincue_find_options& options = spincue_find_defaults()) {
  const spincue_cloud view = scan.view();
  spincue_find_result result{};
  trained.check(spincue_find(trained.context.get(), trained.handles.data(), trained.handles.size(),
                             &view, &options, nullptr, &result));
  return {result.instances, result.instances + result.instance_count};
}

Timing timeFind(const std::string& job, const Trained& trained, const io::Cloud& scan,
                const spincue_find_options& options = spincue_find_defaults()) {
  std::size_t found = 0;
  const double time = medianOfThree([&] { found = find(trained, scan, options).size(); });
  return {job, time, io::join(found, " reported")};
}

// The mean over a run of scans, so that the searches among them count.
Timing timeTracking(const std::string& job, const Trained& trained,
                    const std::vector<io::Cloud>& scans) {
  constexpr std::size_t kScans = 16;
  spincue_find_options options = spincue_find_defaults();
  trained.check(spincue_tracker_create(&options.tracker));
  const std::shared_ptr<spincue_tracker> owner(options.tracker, spincue_tracker_destroy);
  std::size_t found = find(trained, scans[0], options).size();
  const double time = millisecondsOf([&] {
    for (std::size_t i = 1; i <= kScans; ++i)
      found = find(trained, scans[i % scans.size()], options).size();
  });
  return {job, time / kScans, io::join(found, " reported")};
}

Timings timeBin(double pixels, int threads) {
  constexpr double kWidth = 520;
  const std::vector<Mesh> meshes{simulate::machinedPart(901, 90), simulate::machinedPart(902, 80)};
  const Trained trained = trainedOn(meshes, threads);
  Scene scene = simulate::binScene(meshes, {10, 0, 0, kDistance, 85, 0.6}, 903);
  const io::Cloud scan = scanOf(scene, kWidth, pixels);
  spincue_find_options first = spincue_find_defaults();
  first.max_instances = 1;
  Timings timings{timeFind("`find` in a bin", trained, scan),
                  timeFind("`--max-instances 1`", trained, scan, first)};

  std::vector<spincue_instance> rough = find(trained, scan);
  for (spincue_instance& instance : rough) instance.scene_from_model[3] += 2;
  const spincue_cloud view = scan.view();
  spincue_find_result refined{};
  const double refining = medianOfThree([&] {
    trained.check(spincue_refine(trained.context.get(), trained.handles.data(), meshes.size(),
                                 &view, nullptr, rough.data(), rough.size(), nullptr, &refined));
  });
  timings.push_back({"`refine`", refining, io::join(refined.instance_count, " poses")});

  timings.push_back(
      timeTracking("`--track`, still", trained, {scan, scanOf(scene, kWidth, pixels, 2)}));
  for (simulate::Body& body : scene.bodies) {
    if (body.model) body.world_from_body.translation().x() += 0.6;
  }
  timings.push_back(timeTracking("`--track`, all parts shaken", trained,
                                 {scan, scanOf(scene, kWidth, pixels, 3)}));
  return timings;
}

simulate::Body tableOf(double width) {
  return {simulate::box(2 * width, 2 * width, 10), Isometry3d(Translation3d(0, 0, -5)), {}};
}

Timings timeInstances(double count, int threads) {
  constexpr double kPitch = 30;
  constexpr double kPixelsEach = 3000;
  simulate::Random random(904);
  Mesh nut = simulate::randomNut(random);
  nut = scaled(nut, 20 / simulate::diameter(nut.vertices));
  float bottom = INFINITY;
  for (const auto& vertex : nut.vertices) bottom = std::min(bottom, vertex.z());
  const int columns = static_cast<int>(std::ceil(std::sqrt(count * 4 / 3)));
  const double width = (columns + 1) * kPitch;
  Scene scene{{tableOf(width)}, simulate::cameraPose(kDistance, 90, 0)};
  for (int i = 0; i < count; ++i) {
    const int row = i / columns;
    const Vector3d at((i % columns + 1) * kPitch - width / 2, (row + 1) * kPitch - width * 3 / 8,
                      -bottom);
    scene.bodies.push_back(
        {nut, Translation3d(at) * AngleAxisd(random.uniform(0, kPi), Vector3d::UnitZ()), 0});
  }
  return {timeFind("`find` among nuts on a table", trainedOn({nut}, threads),
                   scanOf(scene, 1.05 * width, count * kPixelsEach))};
}

Timings timeModels(double count, int threads) {
  std::vector<Mesh> meshes;
  for (int i = 0; i < count; ++i) {
    const double size = 80 + 7 * (i % 10);
    meshes.push_back(i % 2 == 0 ? simulate::machinedPart(1000 + i, size, 40)
                                : simulate::figurine(1000 + i, size, 40));
  }
  const Scene scene = simulate::tableScene({meshes.begin(), meshes.begin() + 5}, {1, 4, 2}, 905);
  return {timeFind("`find` on a table with five of them", trainedOn(meshes, threads),
                   scanOf(scene, 700, 307200))};
}

// A ring with lumps, which has no symmetry.
Timings timeTraining(double triangles, int threads) {
  const auto side = static_cast<std::uint32_t>(std::sqrt(triangles / 2));
  Mesh mesh;
  for (std::uint32_t i = 0; i < side * side; ++i) {
    const std::uint32_t row = i / side;
    const double u = 2 * kPi * (i % side) / side;
    const double v = 2 * kPi * row / side;
    const double tube = 15 + 3 * std::sin(3 * u + v) + 2 * std::cos(2 * u + 1);
    const Vector3d at(50 + tube * std::cos(v), 0, tube * std::sin(v));
    mesh.vertices.emplace_back((AngleAxisd(u, Vector3d::UnitZ()) * at).cast<float>());
    const std::uint32_t next = row * side + (i + 1) % side;
    const auto above = [&](std::uint32_t vertex) { return (vertex + side) % (side * side); };
    mesh.triangles.insert(mesh.triangles.end(),
                          {{i, next, above(next)}, {i, above(next), above(i)}});
  }
  const io::Cloud cloud = cloudOf(mesh);
  const auto context = io::makeContext(threads);
  io::Model model;
  const double time = millisecondsOf([&] { model = io::trainModel(context.get(), cloud); });
  return {{"`train`", time, figure(spincue_model_saved_size(model.get()) / 1e6) + " MB"}};
}

Timings timeTeaching(double pixels, int threads) {
  Scene scene = simulate::tableScene({simulate::machinedPart(906, 120)}, {1, 0, 0}, 907);
  const auto part = std::ranges::find_if(
      scene.bodies, [](const simulate::Body& body) { return body.model.has_value(); });
  part->world_from_body.translation().head<2>().setZero();
  scene.bodies = {*part, tableOf(400)};
  std::vector<io::Cloud> scans;
  std::vector<spincue_cloud> views;
  for (const double azimuth : {0, 100, 200}) {
    scene.world_from_camera = simulate::cameraPose(kDistance, 50, azimuth);
    scans.push_back(scanOf(scene, 400, pixels));
  }
  views.reserve(scans.size());
  for (const io::Cloud& scan : scans) views.push_back(scan.view());
  const auto context = io::makeContext(threads);
  std::array<spincue_taught_view, 3> taught{};
  spincue_model* model = nullptr;
  const double time = millisecondsOf([&] {
    io::check(spincue_teach(context.get(), views.data(), views.size(), taught.data(), &model),
              context.get());
  });
  spincue_model_destroy(model);
  const auto joined =
      std::ranges::count_if(taught, [](const spincue_taught_view& view) { return view.joined; });
  return {{"`teach` from three scans", time, io::join(joined, " joined")}};
}

}  // namespace

void reportSizes(int threads, std::ostream& out) {
  Table table(out,
              {"Job", "Large input", "A tenth of it, ms", "All of it, ms", "Ratio", "Results"});
  const auto rows = [&](Timings (*time)(double, int), double size, const char* unit) {
    const Timings small = time(size / 10, threads);
    const Timings large = time(size, threads);
    for (std::size_t i = 0; i < small.size(); ++i) {
      table.row(small[i].job, io::join(std::llround(size), ' ', unit),
                figure(small[i].milliseconds), figure(large[i].milliseconds),
                figure(large[i].milliseconds / small[i].milliseconds),
                small[i].result + "; " + large[i].result);
    }
  };
  rows(timeBin, 5e6, "pixels");
  rows(timeInstances, 1000, "instances");
  rows(timeModels, 200, "models");
  rows(timeTraining, 5e6, "triangles");
  rows(timeTeaching, 3e6, "pixels each");
}

}  // namespace spincue::bench
