#include "fit/trial.h"

#include <algorithm>

namespace spincue::fit {
namespace {

using Eigen::Isometry3d;
using Eigen::Vector3d;
using simulate::Body;
using simulate::Mesh;
using simulate::Random;
using simulate::Scan;
using simulate::Scene;
using simulate::Sensor;
using F = Family;

constexpr double kSize = 100;  // of a middling model, in millimetres
constexpr std::size_t kViewsPerLayout = 2;
constexpr int kWidestImage = 512;

struct Range {
  double low, high;
};

// How a place is scanned.
struct Outlook {
  Range elevation;
  Range pixels;  // across a middling model
  std::array<double, kCameraNames.size()> camera_shares;
};

// In the order of the places.
constexpr std::array<Outlook, kPlaceNames.size()> kOutlooks{{
    {{10, 60}, {55, 190}, {0.68, 0.12, 0.05, 0.15, 0}},
    {{0, 30}, {100, 220}, {0.25, 0, 0, 0.75, 0}},
    {{15, 45}, {28, 60}, {0.8, 0.1, 0.1, 0, 0}},
    {{68, 90}, {55, 150}, {0.13, 0.22, 0.03, 0.37, 0.25}},
    {{72, 92}, {60, 150}, {0.06, 0.1, 0.04, 0.55, 0.25}},
    {{40, 90}, {60, 170}, {0.08, 0.12, 0.04, 0.48, 0.28}},
    {{50, 92}, {100, 420}, {0.12, 0.15, 0.03, 0.5, 0.2}},
    {{55, 90}, {55, 130}, {0.15, 0.2, 0.05, 0.4, 0.2}},
}};

// What a trial is about.
struct Theme {
  std::vector<Family> families;
  std::size_t models;
  double spread;  // of the logarithm of the models' sizes
  std::vector<Place> places;
  std::vector<Camera> cameras{};  // if empty, those that are usual in each place
  bool often_taught = false;      // many of the models are one view, in rooms too
};

Theme themeOf(std::uint64_t seed) {
  using P = Place;
  const std::vector<F> household{F::kFigurine, F::kFigurine, F::kToy,    F::kToy,
                                 F::kHousing,  F::kHousing,  F::kCarton, F::kBottle,
                                 F::kBottle,   F::kCup,      F::kMug,    F::kMachined};
  const std::vector<F> factory{
      F::kFastener, F::kFastener, F::kNut,       F::kWasher,    F::kBar,
      F::kBar,      F::kShaft,    F::kShaft,     F::kWheel,     F::kWheel,
      F::kPlate,    F::kPlate,    F::kBentSheet, F::kBentSheet, F::kFitting,
      F::kFitting,  F::kForging,  F::kForging,   F::kMachined,  F::kMachined,
      F::kShell,    F::kCarton,   F::kBottle,    F::kCup,       F::kHousing};
  if (seed % 7 == 2) {  // things that were taught by showing them, as a service robot meets them
    return {household,
            6,
            0.4,
            {P::kRoom, P::kRoom, P::kRoom, P::kTable, P::kTable, P::kTable},
            {Camera::kSpeckle},
            true};
  }
  if (seed % 7 == 6) {  // round parts that touch, under the sensors that show them worst
    return {{F::kFitting, F::kFitting, F::kFitting, F::kBar, F::kBar, F::kShaft, F::kShaft,
             F::kFastener, F::kWheel, F::kForging},
            4,
            0.25,
            {P::kBin, P::kBin, P::kBin, P::kBin, P::kRows, P::kRows, P::kBench, P::kBare},
            {Camera::kStereo, Camera::kFringeOnMetal}};
  }
  if (seed % 14 == 5) {  // flat parts, which only a fine scanner tells from what they lie on
    return {{F::kPlate, F::kPlate, F::kPlate, F::kBentSheet, F::kBentSheet, F::kWasher, F::kCarton},
            4,
            0.25,
            {P::kBin, P::kBin, P::kBin, P::kBin, P::kRows, P::kBench, P::kBare},
            {Camera::kFringe, Camera::kFringe, Camera::kFringeOnMetal}};
  }
  if (seed % 7 < 2) {
    const Place other = seed % 14 == 0 ? P::kTurntable : P::kBin;
    return {
        household, 6, 0.4, {P::kTable, P::kTable, P::kTable, P::kTable, P::kRoom, other, P::kRows}};
  }
  return {factory,
          4,
          0.25,
          {P::kBin, P::kBin, P::kBin, P::kRows, seed % 2 == 0 ? P::kRows : P::kAlone, P::kBench,
           P::kBare}};
}

Camera randomCamera(Place place, Random& random) {
  const auto& shares = kOutlooks.at(static_cast<std::size_t>(place)).camera_shares;
  double left = random.uniform();
  std::size_t kind = 0;
  while (kind + 1 < shares.size() && (left -= shares.at(kind)) >= 0) ++kind;
  return static_cast<Camera>(kind);
}

// Sets the scene's camera, and returns a sensor whose image takes in most of the stage.
Sensor aim(Scene& scene, double width, Place place, Camera camera, double azimuth, Random& random) {
  const Outlook& outlook = kOutlooks.at(static_cast<std::size_t>(place));
  const bool industrial = camera >= Camera::kFringe;
  const double taken =
      width * random.uniform(1.05, 1.4) + (place == Place::kAlone ? 0 : 0.5 * kSize);
  const double distance = std::max(3 * kSize, taken * random.logUniform(0.9, industrial ? 4 : 2));
  const double pixels = random.logUniform(outlook.pixels.low, outlook.pixels.high) *
                        (camera == Camera::kStereo || camera == Camera::kTimeOfFlight ? 0.8 : 1);
  // A fine image is cropped, but keeps over half of the stage's width.
  const double pixel = std::max(kSize / pixels, 0.55 * taken / kWidestImage);
  Sensor sensor = randomSensor(camera, distance, distance / pixel, random);
  sensor.width = std::clamp(static_cast<int>(taken / pixel), 200, kWidestImage);
  sensor.height = sensor.width * 3 / 4;
  double elevation = std::min(90.0, random.uniform(outlook.elevation.low, outlook.elevation.high));
  // A camera on a robot may look over a bin's wall.
  if (place == Place::kBin && random.chance(0.2)) elevation -= random.uniform(10, 35);
  Vector3d aside = kSize * (0.2 * random.direction() + 0.3 * Vector3d::UnitZ());
  // One camera often serves several bins, so a wall or the image's border cuts parts off.
  if ((place == Place::kBin || place == Place::kRows) && random.chance(0.35))
    aside.head<2>() += 0.4 * width * random.direction().head<2>();
  scene.world_from_camera =
      Eigen::Translation3d(aside) * simulate::cameraPose(distance, elevation, azimuth);
  return sensor;
}

// Users cut a scan down to a box about the parts, which often leaves out the table too.
void crop(Scan& scan, const Scene& scene, Random& random) {
  Eigen::AlignedBox3d kept;
  double margin = 0;
  for (const Body& body : scene.bodies) {
    if (!body.model) continue;
    Eigen::AlignedBox3d own;
    for (const auto& vertex : body.mesh.vertices)
      own.extend(body.world_from_body * vertex.cast<double>());
    kept.extend(own);
    margin = std::max(margin, own.sizes().norm());
  }
  if (kept.isEmpty()) return;
  margin *= random.uniform(0.05, 0.4);
  const double floor = kept.min().z() + (random.chance(0.4) ? 0.08 * kept.sizes().z() : -margin);
  kept.min().array() -= margin;
  kept.max().array() += margin;
  kept.min().z() = floor;
  for (Eigen::Vector3f& point : scan.points) {
    if (!kept.contains(scene.world_from_camera * point.cast<double>())) point.setConstant(NAN);
  }
}

// Users' scans also come as bare lists of points, in a robot's frame, or merged with another.
void disguise(Scan& scan, const simulate::Points& more, bool move, Random& random) {
  scan.points.insert(scan.points.end(), more.begin(), more.end());
  std::erase_if(scan.points, [](const auto& point) { return !point.allFinite(); });
  scan.width = 0;
  if (!move || scan.points.empty()) return;
  const Eigen::Quaterniond turn = random.rotation();
  const Isometry3d motion = Eigen::Translation3d(3 * kSize * random.direction()) * turn *
                            Eigen::Translation3d(-simulate::centroid(scan.points));
  scan.points = moved(Mesh{scan.points, {}}, motion).vertices;
  for (auto& placed : scan.truth) placed.scene_from_model = motion * placed.scene_from_model;
}

class TrialMaker {
 public:
  TrialMaker(Theme theme, std::uint64_t seed) : theme_(std::move(theme)), random_(~seed) {
    constexpr std::size_t kClutterShapes = 6;
    for (std::size_t i = 0; i < theme_.models; ++i) trial_.models.push_back(anyShape());
    for (std::size_t i = 0; i < kClutterShapes; ++i) clutter_.push_back(anyShape().mesh);
  }

  Trial varied() {
    const bool at_home = theme_.places[0] == Place::kTable;
    for (std::size_t layout = 0; layout < theme_.places.size(); ++layout) {
      const Place place = theme_.places[layout];
      const Camera camera =
          theme_.cameras.empty()
              ? randomCamera(at_home && place >= Place::kBin ? Place::kTable : place, random_)
              : theme_.cameras[random_.below(theme_.cameras.size())];
      // The models of what consumer cameras see are mostly scans themselves, and some CAD models
      // are only a sketch of a forging or a casting.
      const bool exact = random_.chance(camera == Camera::kFringe ? 0.55 : 0.15);
      Range error = camera == Camera::kSpeckle ? Range{0.004, 0.018} : Range{0.001, 0.01};
      if (random_.chance(0.18)) error = {0.008, 0.02};
      error_ = exact ? 0 : random_.logUniform(error.low, error.high);
      addViews(layOut(place, layout < 4 ? layout % theme_.models : anyModel()), place, camera);
    }
    // Some models have a detail that their parts lack, and some come as clouds.
    for (std::size_t model = 0; model < theme_.models; ++model) {
      Mesh& mesh = trial_.models[model].mesh;
      if (random_.chance(0.08)) mesh = withDetail(mesh, kSize, random_);
      if (random_.chance(0.1)) mesh = {sampleSurface(mesh, 30000), {}};
    }
    return std::move(trial_);
  }

  Trial plain(Place place, Camera camera) {
    troubled_ = false;
    const Stage stage = layOut(place, 0);
    Scene scene{withFinish(stage.bodies, camera)};
    const Sensor sensor = aim(scene, stage.width, place, camera, 10, random_);
    trial_.views.push_back({scan(scene, sensor, random_.next()), {0}, place, camera});
    return std::move(trial_);
  }

 private:
  Shape anyShape() {
    const Family family = theme_.families[random_.below(theme_.families.size())];
    const double size = kSize * std::exp(random_.uniform(-theme_.spread, theme_.spread));
    return {scaled(randomShape(family, random_), size), family, size};
  }

  std::size_t anyModel() { return random_.below(theme_.models); }

  Body copyOf(std::size_t model) {
    return {asManufactured(trial_.models[model].mesh, kSize, error_, random_),
            Isometry3d::Identity(), model};
  }

  // Another shape, or a model's at a plainly different size.
  Body stranger() {
    Body body;
    if (random_.chance(0.1)) {
      const double factor = random_.uniform(1.2, 1.6);
      const Mesh& model = trial_.models[anyModel()].mesh;
      body.mesh = scaled(model, random_.chance(0.5) ? factor : 1 / factor);
    } else {
      const Mesh& shape = clutter_[random_.below(clutter_.size())];
      body.mesh = scaled(shape, random_.logUniform(0.7, 1.3));
    }
    return body;
  }

  // Some of the models, mostly once each, among `strangers` other things.
  Bodies assortment(double present_share, std::size_t strangers) {
    Bodies bodies;
    for (std::size_t model = 0; model < theme_.models; ++model) {
      if (troubled_ && !random_.chance(present_share)) continue;
      const std::size_t copies = random_.chance(0.8) ? 1 : 2 + random_.below(2);
      bodies.insert(bodies.end(), copies, copyOf(model));
    }
    for (std::size_t i = 0; i < strangers; ++i) {
      Body& body = bodies.emplace_back(stranger());
      if (random_.chance(0.3))
        body.mesh = scaled(body.mesh, random_.uniform(1.3, 2));  // hides others
    }
    return shuffled(bodies);
  }

  // Copies of one model, and sometimes of a second one or of something else.
  Bodies batch(std::size_t model, std::size_t count) {
    Bodies bodies(count, copyOf(model));
    if (troubled_ && random_.chance(0.35)) {
      const Body other = random_.chance(0.5) ? copyOf(anyModel()) : stranger();
      std::fill_n(bodies.begin(), 1 + random_.below(count * 2 / 3), other);
      for (std::size_t i = random_.below(4); i > 0; --i) bodies.push_back(stranger());
    }
    return shuffled(bodies);
  }

  Bodies shuffled(Bodies bodies) {
    for (std::size_t i = bodies.size(); i > 1; --i)
      std::swap(bodies[i - 1], bodies[random_.below(i)]);
    return bodies;
  }

  // The first is a model of its own, once it has been scanned.
  Bodies furniture() {
    Bodies bodies(3);
    for (std::size_t i = 0; i < bodies.size(); ++i) {
      const Mesh shape =
          randomShape(i == 0 || random_.chance(0.3) ? F::kFurniture : F::kHousing, random_);
      bodies[i].mesh = scaled(shape, kSize * random_.uniform(4, 6));
    }
    bodies[0].model = kUnscanned;
    return bodies;
  }

  Stage layOut(Place place, std::size_t model) {
    switch (place) {
      case Place::kTable:
        return onTable(assortment(random_.uniform(0.2, 1), 2 + random_.below(8)), kSize, 0.6,
                       random_);
      case Place::kTurntable:
        return onTurntable(assortment(0.7, 1), kSize, random_);
      case Place::kRoom: {
        const Bodies large = furniture();
        return inRoom(large, assortment(random_.chance(0.5) ? 0 : 0.4, 3 + random_.below(6)), kSize,
                      random_);
      }
      case Place::kBin: {
        Bodies beside(troubled_ && random_.chance(0.4) ? 2 + random_.below(5) : 0);
        for (Body& body : beside) body = stranger();
        return inBin(batch(model, 6 + random_.below(22)), beside, kSize, troubled_, random_);
      }
      case Place::kRows:
        return inRows(copyOf(model), kSize, random_);
      case Place::kBench:
        return onTable(random_.chance(0.5) ? batch(model, 3 + random_.below(7))
                                           : assortment(0.6, 2 + random_.below(8)),
                       kSize, 0.1, random_);
      case Place::kAlone: {
        Stage stage = onTable({copyOf(model)}, kSize, 0.1, random_);
        stage.bodies[0].world_from_body.translation().head<2>().setZero();
        stage.width =
            simulate::diameter(trial_.models[model].mesh.vertices) * random_.uniform(0.7, 2.5);
        return stage;
      }
      default:
        return bare(kSize, random_);
    }
  }

  static Bodies withFinish(Bodies bodies, Camera camera) {
    for (Body& body : bodies) {
      if (body.model && camera != Camera::kFringe) body.finish = simulate::Finish::kShiny;
    }
    return bodies;
  }

  // Makes a new model of what one scan shows of a body, if that is enough. Copies of the body
  // become instances of the new model.
  bool teach(Scene& scene, std::size_t body, Camera camera, double azimuth) {
    constexpr std::size_t kLeastPoints = 1500;
    const Body taught = scene.bodies[body];
    const double size = sizeOf(taught.mesh);
    const double distance = size * random_.uniform(2.5, 5);
    Sensor sensor =
        randomSensor(camera, distance, distance / size * random_.uniform(110, 200), random_);
    sensor.width = sensor.height = 256;
    sensor.artefacts.strays = sensor.artefacts.mixed = 0;
    if (random_.chance(0.5)) {  // several frames, averaged
      sensor.noise *= 0.3;
      sensor.ripple *= 0.3;
      sensor.disparity_step = 0;
    }
    const double elevation = random_.uniform(15, 55);
    const Isometry3d from =
        Eigen::Translation3d(taught.world_from_body.translation()) *
        simulate::cameraPose(distance, elevation, azimuth + random_.uniform(-35, 35));
    Scan taken = scan({{taught}, from}, sensor, random_.next());
    disguise(taken, {}, false, random_);
    if (taken.points.size() < kLeastPoints) return false;
    const Isometry3d model_from_body = from.inverse() * taught.world_from_body;
    for (Body& copy : scene.bodies) {
      if (copy.model != taught.model) continue;
      copy.mesh = moved(copy.mesh, model_from_body);
      copy.world_from_body = copy.world_from_body * model_from_body.inverse();
      copy.model = trial_.models.size();
    }
    const Family family = taught.model == kUnscanned
                              ? F::kFurniture
                              : trial_.models.at(taught.model.value_or(0)).family;
    trial_.models.push_back({{taken.points, {}}, family, 0.9 * size});
    return true;
  }

  // All of the models in a household, or those that are there and about one more in a factory.
  std::vector<std::size_t> modelsToSeek(Scene& scene, Place place, Camera camera, double azimuth) {
    const bool household = place <= Place::kRoom;
    std::vector<std::size_t> sought;
    const auto first_copy = [&](std::size_t model) -> std::size_t {
      return std::ranges::find_if(scene.bodies,
                                  [&](const Body& body) { return body.model == model; }) -
             scene.bodies.begin();
    };
    for (std::size_t model = 0; model < theme_.models; ++model) {
      const bool present = first_copy(model) < scene.bodies.size();
      const bool partial = present && (place != Place::kRoom || theme_.often_taught) &&
                           place != Place::kRows && place != Place::kBin &&
                           random_.chance(theme_.often_taught ? 0.35 : 0.1) &&
                           teach(scene, first_copy(model), camera, azimuth);
      if (partial) {
        sought.push_back(trial_.models.size() - 1);
      } else if (present || household || place == Place::kBare || random_.chance(0.35)) {
        sought.push_back(model);
      }
    }
    if (household && random_.chance(0.25)) {  // a partial scan of something that is absent
      Scene elsewhere{{{anyShape().mesh, Isometry3d(random_.rotation()), 0}}};
      if (teach(elsewhere, 0, camera, azimuth)) sought.push_back(trial_.models.size() - 1);
    }
    if (place == Place::kRoom && teach(scene, first_copy(kUnscanned), camera, azimuth))
      sought.push_back(trial_.models.size() - 1);
    for (Body& body : scene.bodies) {
      if (body.model == kUnscanned) body.model.reset();
    }
    return sought;
  }

  void addViews(const Stage& stage, Place place, Camera camera) {
    Scene scene{withFinish(stage.bodies, camera)};
    const double azimuth = random_.uniform(-25, 25);
    const std::vector<std::size_t> sought = modelsToSeek(scene, place, camera, azimuth);
    Mesh earlier;  // the last view's points, in the world
    for (std::size_t view = 0; view < kViewsPerLayout && !sought.empty(); ++view) {
      const Sensor sensor =
          aim(scene, stage.width, place, camera, azimuth + random_.uniform(-25, 25), random_);
      Scan taken = scan(scene, sensor, random_.next());
      taken.labels = {};
      if (random_.chance(place == Place::kRoom ? 0.25 : 0.14)) crop(taken, scene, random_);
      const Mesh more = moved(earlier, scene.world_from_camera.inverse());
      earlier = moved(Mesh{taken.points, {}}, scene.world_from_camera);
      const double form = random_.uniform();
      if (form < 0.25)
        disguise(taken, form < 0.12 ? more.vertices : simulate::Points{}, form < 0.14, random_);
      trial_.views.push_back({std::move(taken), sought, place, camera});
    }
  }

  static constexpr std::size_t kUnscanned = SIZE_MAX;

  Theme theme_;
  Random random_;
  Trial trial_;
  std::vector<Mesh> clutter_;
  double error_ = 0;      // of the layout's bodies against their models
  bool troubled_ = true;  // with strangers, absent models and crammed bins
};

}  // namespace

Trial randomTrial(std::uint64_t seed) { return TrialMaker(themeOf(seed), seed).varied(); }

Trial plainTrial(Family family, Place place, Camera camera, std::uint64_t seed) {
  return TrialMaker({{family}, 1, 0, {}}, seed).plain(place, camera);
}

}  // namespace spincue::fit
