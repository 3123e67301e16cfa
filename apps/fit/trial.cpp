#include "fit/trial.h"

#include <algorithm>

namespace spincue::fit {
namespace {

using Eigen::Isometry3d;
using Eigen::Vector3d;
using simulate::Random;
using simulate::Scan;
using simulate::Scene;
using simulate::Sensor;

constexpr std::size_t kViews = 6;

enum class Place { kTable, kBin, kTurntable, kRoom, kBench };

struct Setting {
  Place place;
  std::vector<Family> families;
  double size;  // of a middling model, in millimetres
  std::size_t present, absent, clutter;
  simulate::Layout layout;
  double least_elevation, most_elevation;
  double standing_share;       // of the bodies
  double consumer_share;       // of the scans that come from a consumer camera
  double moved_share = 0.125;  // of the scans, which then have no viewpoint
};

// Of twelve seeds, five give a table top, two a bin, one a laser's turntable, two a room and two
// a workbench.
Setting settingFor(std::uint64_t seed, Random& random) {
  using F = Family;
  const std::vector<F> small = {F::kFigurine, F::kMachined, F::kToy,     F::kToy,
                                F::kVessel,   F::kVessel,   F::kHousing, F::kHousing,
                                F::kPlain,    F::kFigurine, F::kShell};
  const double room = random.uniform(0.25, 0.7);
  const std::uint64_t kind = seed % 12;
  if (kind < 5)
    return {Place::kTable, small, 160, 7, 2, 9, {1, 0, 4, 1000, 0, room}, 10, 65, 0.55, 0.9};
  if (kind < 7) {
    return {Place::kBin,
            {F::kMachined, F::kPlain, F::kHousing, F::kMachined, F::kShell, F::kVessel},
            110,
            3,
            1,
            0,
            {5, 0, 0, 800, 0, 0.4 * room + 0.1},
            65,
            90,
            0,
            0.15};
  }
  if (kind < 8)
    return {Place::kTurntable,
            {F::kFigurine, F::kFigurine, F::kToy},
            220,
            4,
            2,
            1,
            {1, 0, 0, 850, 0, 0.1},
            0,
            30,
            0.9,
            0};
  if (kind >= 10) {
    const std::vector<F> parts = {F::kMachined, F::kMachined, F::kMachined, F::kFigurine,
                                  F::kHousing,  F::kPlain,    F::kShell};
    return {Place::kBench, parts, 160, 5, 3, 10, {1, 0, 3, 1300, 0, room}, 30, 85, 0.2, 0, 0.5};
  }
  return {Place::kRoom,
          {F::kHousing, F::kMachined, F::kHousing, F::kToy},
          850,
          2,
          1,
          2,
          {1, 0, 3, 1600, 0, 0.2},
          10,
          45,
          0.8,
          1};
}

// `realism`, from 0 to 1, adds the smooth errors that a real one has and a simulated one lacks.
Sensor consumerCamera(double realism, Random& random) {
  Sensor sensor = simulate::kinect();
  const double level = random.uniform(0.7, 1.5);
  sensor.noise *= level * (1 - realism * random.uniform());
  sensor.ripple *= level * random.uniform(0.5, 1.1);
  sensor.jitter = random.uniform(0.2, 0.7);
  sensor.swell = realism * random.uniform(1.2, 3.6);
  sensor.wobble = realism * random.uniform(0.7, 2);
  sensor.window = static_cast<int>(realism * random.uniform(2, 5.5));
  sensor.grazing_angle = random.uniform(62, 76) + 16 * realism;
  sensor.dropout *= 1 - realism;
  sensor.baseline *= random.uniform() < 0.6 * realism ? 0 : 1;
  return sensor;
}

Sensor industrialScanner(Random& random) {
  Sensor sensor = simulate::structuredLight();
  const double level = random.uniform(0.3, 2.2);
  sensor.noise *= level;
  sensor.ripple *= level * random.uniform(0, 2);
  sensor.swell = level * random.uniform(0, 0.3);
  sensor.grazing_angle = random.uniform(60, 80);
  sensor.baseline = random.uniform(0, 200);
  return sensor;
}

// No real part is quite its model. `share` is about the mean error over `size`.
void deform(simulate::Mesh& mesh, double size, double share, Random& random) {
  const simulate::Points given = mesh.vertices;
  for (const double waves : {0.25, 0.5, 1.0, 1.7, 3.0, 7.0, 12.0}) {
    const Vector3d across = random.direction() * (2 * simulate::kPi * waves / size);
    const Vector3d along = random.direction() * (share * size / std::sqrt(1 + waves * waves / 4));
    const double phase = random.uniform(0, 2 * simulate::kPi);
    for (std::size_t i = 0; i < given.size(); ++i) {
      mesh.vertices[i] +=
          (along * std::sin(across.dot(given[i].cast<double>()) + phase)).cast<float>();
    }
  }
}

// Large things far off, where a consumer camera's noise is as large as a small part.
void addBackground(Scene& scene, double distance, Random& random) {
  for (int i = 0; i < 3; ++i) {
    const simulate::Mesh mesh =
        randomShape(i == 0 ? Family::kFurniture : Family::kHousing, random).mesh;
    for (int copy = 0; copy < 3; ++copy) {
      const Vector3d place{random.uniform(-0.8, 0.8), random.uniform(0.55, 1),
                           random.uniform(-0.3, 0.1)};
      const Isometry3d pose = Eigen::Translation3d(distance * place) * random.rotation();
      scene.bodies.push_back(
          {scaled(mesh, distance * random.uniform(0.2, 0.5)), pose, std::nullopt});
    }
  }
}

// Puts a body on end, and a little nearer to the others, where it hides more of them.
void standUp(simulate::Body& body, Random& random) {
  Eigen::AlignedBox3d bounds;
  for (const auto& vertex : body.mesh.vertices) bounds.extend(vertex.cast<double>());
  Eigen::Index longest = 0;
  const double height = bounds.sizes().maxCoeff(&longest);
  const Vector3d middle = 0.8 * (body.world_from_body * bounds.center());
  body.world_from_body =
      Eigen::Translation3d(middle.x(), middle.y(), height / 2) *
      Eigen::AngleAxisd(random.uniform(0, 2 * simulate::kPi), Vector3d::UnitZ()) *
      Eigen::Quaterniond::FromTwoVectors(Vector3d::Unit(longest), Vector3d::UnitZ()) *
      Eigen::Translation3d(-bounds.center());
}

Scene layOut(const Setting& setting, const std::vector<simulate::Mesh>& meshes, double realism,
             Random& random) {
  const bool heaped = setting.place == Place::kBin;
  Scene scene =
      (heaped ? simulate::binScene : simulate::tableScene)(meshes, setting.layout, random.next());
  if (setting.place == Place::kTurntable) scene.bodies.resize(meshes.size());
  const double error = setting.consumer_share * realism * random.uniform(0.003, 0.016) +
                       std::max(0.0, random.uniform(-0.004, 0.007));
  const double softness =
      heaped || setting.place == Place::kBench ? 0 : std::max(0.0, random.uniform(-0.15, 0.17));
  for (simulate::Body& body : scene.bodies) {
    if (!body.model) continue;
    if (random.uniform() < setting.standing_share) standUp(body, random);
    deform(body.mesh, setting.size, error * random.uniform(0.5, 1.5), random);
    body.world_from_body.translation().z() -= softness * setting.size * random.uniform(0.5, 1);
    // Clutter keeps a number, past those of the models, so that the scans label its points.
    if (*body.model >= setting.present) *body.model += setting.absent;
  }
  if (setting.place == Place::kTable) addBackground(scene, setting.layout.distance, random);
  return scene;
}

Isometry3d randomCamera(const Setting& setting, Random& random) {
  const Vector3d place{setting.layout.distance * random.uniform(0.75, 1.3),
                       random.uniform(setting.least_elevation, setting.most_elevation),
                       random.uniform(-40, 40)};
  const Vector3d aside = setting.size * (0.4 * random.direction() + 0.3 * Vector3d::UnitZ());
  return Eigen::Translation3d(aside) * simulate::cameraPose(place.x(), place.y(), place.z());
}

// Replaces a model by what one more scan shows of its only instance.
void scanModel(std::size_t model, const Sensor& sensor, Scene& scene, Shape& shape,
               Random& random) {
  constexpr std::size_t kLeastPoints = 1500;
  const Scan taken = scan(scene, sensor, random.next());
  simulate::Mesh seen;
  for (std::size_t i = 0; i < taken.points.size(); ++i) {
    if (taken.labels[i] > 0 && taken.truth[taken.labels[i] - 1].model == model &&
        taken.truth[taken.labels[i] - 1].visible > 0.5 && taken.points[i].allFinite()) {
      seen.vertices.push_back(taken.points[i]);
    }
  }
  if (seen.vertices.size() < kLeastPoints) return;
  shape.mesh = seen;
  for (simulate::Body& body : scene.bodies) {
    if (body.model != model) continue;
    body.mesh = moved(body.mesh, scene.world_from_camera.inverse() * body.world_from_body);
    body.world_from_body = scene.world_from_camera;
  }
}

// Moves a scan out of the sensor's frame, merged with another if one is given.
void loseViewpoint(Scan& first, const simulate::Points& more, Random& random) {
  const Isometry3d motion = Eigen::Translation3d(300 * random.direction()) * random.rotation() *
                            Eigen::Translation3d(-first.truth.at(0).scene_from_model.translation());
  first.points.insert(first.points.end(), more.begin(), more.end());
  first.points = moved(simulate::Mesh{first.points, {}}, motion).vertices;
  for (auto& placed : first.truth) placed.scene_from_model = motion * placed.scene_from_model;
  first.width = 0;
}

}  // namespace

Trial randomTrial(std::uint64_t seed) {
  Random random(~seed);
  const Setting setting = settingFor(seed, random);
  const auto any_shape = [&](bool seat = false) {
    const Family family = setting.families[random.below(setting.families.size())];
    Shape shape = randomShape(seat ? Family::kFurniture : family, random);
    const double spread =
        setting.place == Place::kTable || setting.place == Place::kBench ? 0.5 : 0.2;
    shape.mesh = scaled(shape.mesh, setting.size * std::exp(random.uniform(-spread, spread)));
    return shape;
  };
  Trial trial;
  std::vector<simulate::Mesh> meshes;
  for (std::size_t i = 0; i < setting.present + setting.absent; ++i)
    trial.models.push_back(any_shape(setting.place == Place::kRoom && i == 0));
  for (std::size_t i = 0; i < setting.present + setting.clutter; ++i) {
    meshes.push_back(i < setting.present ? trial.models[i].mesh : any_shape().mesh);
  }
  const double realism = std::clamp(random.uniform(-0.6, 2), 0.0, 1.0);
  Scene scene = layOut(setting, meshes, realism, random);

  const auto any_sensor = [&] {
    return random.uniform() < setting.consumer_share ? consumerCamera(realism, random)
                                                     : industrialScanner(random);
  };
  const std::size_t scanned = setting.place == Place::kRoom  ? 2
                              : setting.place == Place::kBin ? 0
                                                             : random.below(2);
  for (std::size_t model = 0; model < scanned; ++model) {
    scene.world_from_camera =
        randomCamera(setting, random) * Eigen::Translation3d(0, 0, -setting.size);
    Sensor fused = any_sensor();  // several frames, averaged
    fused.noise *= 0.3;
    fused.ripple *= 0.3;
    fused.disparity_step = 0;
    scanModel(model, fused, scene, trial.models[model], random);
  }

  for (std::size_t view = 0; view < kViews; ++view) {
    const Sensor sensor = any_sensor();
    const Isometry3d camera = scene.world_from_camera = randomCamera(setting, random);
    Scan& taken = trial.scans.emplace_back(scan(scene, sensor, random.next()));
    if (random.uniform() >= setting.moved_share) continue;
    simulate::Mesh more;
    if (random.below(2) == 0) {
      scene.world_from_camera = randomCamera(setting, random);
      more.vertices = scan(scene, sensor, random.next()).points;
    }
    loseViewpoint(taken, moved(more, camera.inverse() * scene.world_from_camera).vertices, random);
  }
  return trial;
}

}  // namespace spincue::fit
