// Each feature must answer, in the direction that its name says, to one change of a plain scene.
#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>
#include <functional>
#include <map>
#include <numeric>

#include "fit/examples.h"
#include "simulate/parts.h"

namespace spincue::fit {
namespace {

using Eigen::Isometry3d;
using Eigen::Translation3d;
using simulate::box;
using simulate::Mesh;
using simulate::moved;

Mesh boxAt(const Eigen::Vector3d& centre, const Eigen::Vector3d& size) {
  return moved(box(size.x(), size.y(), size.z()), Isometry3d(Translation3d(centre)));
}

// A block with a step and a boss, which stands on z = 0.
Mesh plainPart() {
  Mesh mesh = boxAt({0, 0, 15}, {90, 56, 30});
  append(mesh, boxAt({-25, 10, 40}, {40, 36, 24}));
  append(mesh, moved(simulate::cylinder(12, 20), Isometry3d(Translation3d(22, -8, 38))));
  return mesh;
}

// Three copies on a table. Only the examples at the first are looked at.
struct Situation {
  Mesh model = plainPart();
  std::vector<Mesh> parts{3, plainPart()};
  Bodies others{{boxAt({0, 0, -5}, {900, 900, 10}), Isometry3d::Identity(), std::nullopt}};
  simulate::Sensor sensor;
  double elevation = 55;
  double aside = 0;  // of the camera
  bool merged = false;
  bool one_side_taught = false;
  bool second_model = false;
  bool wrong_examples = false;  // anywhere in the scan

  Situation() {
    sensor.width = 600;
    sensor.height = 450;
    sensor.focal = 700;
    sensor.noise = 0.2;
    // Voters are judged only where there is much to search.
    for (const double radius : {240, 290, 340, 390, 440})
      add(moved(simulate::ring(radius, 22), Isometry3d(Translation3d(0, 30, 20))));
  }
  void reshape(const Mesh& mesh) { parts.assign(3, model = mesh); }
  void add(const Mesh& mesh) { others.push_back({mesh, Isometry3d::Identity(), std::nullopt}); }
};

simulate::Points returnsOf(simulate::Points points) {
  const auto lost = [](const Eigen::Vector3f& point) { return !point.allFinite(); };
  std::erase_if(points, lost);
  return points;
}

Trial trialOf(const Situation& given) {
  simulate::Scene scene{
      {}, simulate::cameraPose(700, given.elevation, 25) * Translation3d(given.aside, 0, 0)};
  const std::array<Eigen::Vector3d, 3> places{{{0, 0, 0}, {-135, 30, 0}, {125, 100, 0}}};
  for (std::size_t i = 0; i < given.parts.size(); ++i)
    scene.bodies.push_back({given.parts[i], Isometry3d(Translation3d(places.at(i))), 0});
  Trial trial{{{given.model, Family::kMachined, sizeOf(given.model)}}, {{{}, {0}}}};
  if (given.second_model) {
    trial.models.push_back(
        {scaled(given.model, 0.7), Family::kMachined, 0.7 * sizeOf(given.model)});
    scene.bodies.push_back({trial.models[1].mesh, Isometry3d(Translation3d(10, -51, 0)), 1});
    trial.views[0].sought.push_back(1);
  }
  if (given.one_side_taught) {
    const simulate::Scan side = scan({{scene.bodies[0]}, scene.world_from_camera}, given.sensor, 2);
    trial.models[0].mesh = moved({returnsOf(side.points), {}}, scene.world_from_camera);
  }
  scene.bodies.insert(scene.bodies.end(), given.others.begin(), given.others.end());
  simulate::Scan& taken = trial.views[0].scan = scan(scene, given.sensor, 1);
  if (given.merged) {
    const Isometry3d first = scene.world_from_camera;
    scene.world_from_camera = simulate::cameraPose(700, 25, 205);
    Mesh both =
        moved({returnsOf(scan(scene, given.sensor, 2).points), {}}, scene.world_from_camera);
    append(both, moved({returnsOf(taken.points), {}}, first));
    for (auto& placed : taken.truth) placed.scene_from_model = first * placed.scene_from_model;
    taken.points = both.vertices;
    taken.width = 0;
  }
  return trial;
}

// By "network.feature".
using Means = std::map<std::string, double>;

// Each pose's mean profile, as its features.
Lesson meanProfiles(const Lesson& poses) {
  Lesson lesson{poses.examples, {}, {}};
  for (auto row = poses.profiles.begin(); row != poses.profiles.end(); row += SC_PROFILES)
    lesson.features.push_back(std::accumulate(row, row + SC_PROFILES, 0.0F) / kProfileSteps /
                              static_cast<float>(SC_PROFILES));
  return lesson;
}

Means meansIn(const Situation& situation) {
  std::ifstream file(WEIGHTS_FILE);
  const Networks networks = readNetworks(file);
  const Trial trial = trialOf(situation);
  const Context context = makeContext();
  const Parts parts = loadParts(context.get(), trainModels(context.get(), trial), trial);
  Lessons lessons;
  for (const Pass& pass : kPasses)
    record(context.get(), parts, trial.views[0], 0, pass, networks, lessons);
  lessons[SC_ASK_PROFILE] = meanProfiles(lessons[SC_ASK_POSE]);
  Means means;
  for (std::size_t question = 0; question < lessons.size(); ++question) {
    const Design& design = designOf(question);
    const Lesson& lesson = lessons.at(question);
    Eigen::ArrayXf sums = Eigen::ArrayXf::Zero(static_cast<Eigen::Index>(design.features.size()));
    double count = 0;
    for (std::size_t i = 0; i < lesson.examples.size(); ++i) {
      const Example& example = lesson.examples[i];
      if (situation.wrong_examples ? example.right : !example.right || example.group != 1) continue;
      sums += Eigen::ArrayXf::Map(&lesson.features[i * sums.size()], sums.size());
      ++count;
    }
    for (Eigen::Index k = 0; k < sums.size(); ++k)
      means[design.name + '.' + design.features[k].name] = sums[k] / count;
  }
  return means;
}

struct Change {
  const char* name;
  std::function<void(Situation&)> make;
  std::vector<std::string> raises, lowers;
};

const std::vector<Change>& changes() {
  static const std::vector<Change> kChanges{

      {"more noise",
       [](Situation& s) { s.sensor.noise = 2; },
       {"voter.roughness", "voter.region_roughness", "voter.scan_noise", "vote.roughness",
        "rough.residual", "fit.roughness", "fit.scan_noise"},
       {"pose.fine_correlation", "pose.middle_correlation"}},
      {"lost patches",
       [](Situation& s) { s.sensor.artefacts.lost_patches = 0.25; },
       {"vote.unseen_square", "fit.unseen_square", "pose.lost_around", "vote.unseen", "fit.unseen",
        "pose.border_ends", "profile.lost_1", "profile.lost_2", "profile.lost_3"},
       {"vote.fitting", "fit.fitting", "fit.log_fitting", "pose.matched_view", "pose.border_falls",
        "fit.matched_area", "vote.support", "profile.level_1", "profile.level_2",
        "profile.level_3"}},
      {"blur",
       [](Situation& s) {
         s.sensor.artefacts.blur = 2.5;
         s.sensor.artefacts.bridged = 80;
       },
       {"fit.grazed", "pose.joined_fringe", "fit.residual_over_noise"},
       {"pose.scan_sharpness", "fit.closeness", "fit.inliers", "pose.fine_covariance",
        "pose.middle_covariance", "pose.coarse_covariance", "pose.coarse_correlation",
        "rough.closeness"}},
      {"half out of view",
       [](Situation& s) { s.aside = 290; },
       {"vote.unknown", "fit.unknown"},
       {"profile.outer_slope", "rough.aligned_area"}},
      {"larger pixels", [](Situation& s) { s.sensor.focal = 450; }, {"pose.pixel_size"}, {}},
      {"from above",
       [](Situation& s) { s.elevation = 88; },
       {},
       {"vote.facing_area", "fit.facing_area", "rough.normal_spread", "fit.normal_spread",
        "fit.stability", "pose.border_stands", "profile.height_4", "profile.height_5",
        "profile.height_6", "profile.height_7", "profile.level_4", "profile.level_5",
        "profile.level_6", "profile.level_7", "profile.near_rise", "profile.far_rise"}},
      {"two scans merged",
       [](Situation& s) {
         s.merged = true;
         s.elevation = 25;
       },
       {},
       {"voter.facing", "voter.region_flatness", "voter.normal_agreement", "voter.has_viewpoint",
        "vote.has_viewpoint", "pose.has_viewpoint", "vote.edges_around", "rough.aligned_edges",
        "pose.matched_creases"}},
      {"no table",
       [](Situation& s) { s.others.erase(s.others.begin()); },
       {"profile.lost_4", "profile.lost_5", "profile.lost_6", "profile.lost_7"},
       {"pose.has_ground", "pose.rests_on_ground", "profile.grounded", "profile.drop"}},
      {"a wavy table", [](Situation& s) { s.sensor.swell = 1; }, {"pose.ground_waviness"}, {}},
      {"sunk",
       [](Situation& s) { s.add(boxAt({0, 0, 6}, {900, 900, 12})); },
       {"pose.sunk_in_ground", "vote.buried", "fit.buried"},
       {"pose.rests_on_ground", "report.lead"}},
      {"no boss",
       [](Situation& s) {
         s.parts[0] = boxAt({0, 0, 15}, {90, 56, 30});
         append(s.parts[0], boxAt({-25, 10, 40}, {40, 36, 24}));
       },
       {"vote.pierced", "fit.pierced", "pose.unmatched_creases", "report.pierced",
        "report.excess_pierced", "report.excess_creases"},
       {"pose.matched_crease_share", "report.own_odds"}},
      {"joined to a bar",
       [](Situation& s) { s.add(boxAt({70, -13, 15}, {50, 30, 30})); },
       {"pose.border_joined", "pose.convex_fringe", "pose.joined_beyond", "pose.convex_beyond",
        "report.unexplained_surroundings", "report.border", "report.excess_border"},
       {"pose.enclosed", "pose.weakest_side"}},
      {"behind a bar",
       [](Situation& s) { s.add(boxAt({20, -40, 100}, {14, 160, 6})); },
       {"pose.border_rises", "pose.border_length", "profile.height_1", "profile.height_2",
        "profile.height_3"},
       {"report.visible"}},
      {"swollen",
       [](Situation& s) { s.parts[0] = scaled(s.parts[0], 1.03); },
       {"report.excess_residual", "pose.border_runs_on"},
       {}},
      {"under something black",
       [](Situation& s) {
         s.add(boxAt({20, -40, 100}, {14, 160, 6}));
         s.others.back().finish = simulate::Finish::kBlack;
       },
       {"report.excess_unseen", "pose.crossing_edges"},
       {}},
      {"alone",
       [](Situation& s) { s.parts.resize(1); },
       {},
       {"report.model_finds", "report.model_finds_nearby", "report.model_hopes",
        "report.model_is_present", "report.model_odds"}},
      {"beside another model",
       [](Situation& s) { s.second_model = true; },
       {"report.explained_surroundings"},
       {}},
      {"a bar",
       [](Situation& s) { s.reshape(boxAt({0, 0, 6}, {12, 150, 12})); },
       {"voter.centroid_height", "voter.model_is_bar", "vote.model_is_bar", "fit.model_is_bar",
        "profile.step_length", "report.model_is_bar"},
       {"voter.centroid_distance", "voter.region_area", "voter.model_area", "vote.model_area",
        "fit.model_area", "vote.cast_share"}},
      {"a ring",
       [](Situation& s) {
         s.reshape(moved(simulate::ring(40, 14), Isometry3d(Translation3d(0, 0, 14))));
       },
       {},
       {"rough.stability", "voter.model_creases", "vote.model_creases", "fit.model_creases"}},
      {"taught from one side",
       [](Situation& s) { s.one_side_taught = true; },
       {},
       {"fit.model_closed"}},
      {"wrong poses",
       [](Situation& s) {
         s.wrong_examples = true;
         s.add(moved(simulate::figurine(1, 110, 30), Isometry3d(Translation3d(60, -90, 30))));
       },
       {},
       {"voter.cue_odds", "voter.region_cue_odds", "vote.surprise", "vote.voted_area",
        "vote.voted_share", "rough.inliers", "pose.outline_length"}},

  };
  return kChanges;
}

TEST(Features, AreEachTested) {
  std::vector<std::string> tested;
  for (const Change& change : changes()) {
    tested.insert(tested.end(), change.raises.begin(), change.raises.end());
    tested.insert(tested.end(), change.lowers.begin(), change.lowers.end());
  }
  // `rough` starts with the features of `vote`, and `pose` with those of `fit`. It ends with the
  // readings of the silhouette, which have a test of their own.
  for (std::size_t question = 0; question < SC_QUESTIONS; ++question) {
    const Design& design = designOf(question);
    const std::size_t first = question == SC_ASK_ROUGH  ? designOf(SC_ASK_VOTE).features.size()
                              : question == SC_ASK_POSE ? designOf(SC_ASK_FIT).features.size()
                                                        : 0;
    const std::size_t end =
        question == SC_ASK_POSE ? std::size_t{SC_FIRST_SILHOUETTE} : design.features.size();
    for (std::size_t k = first; k < end; ++k) {
      const std::string name = design.name + '.' + design.features[k].name;
      EXPECT_TRUE(std::ranges::contains(tested, name)) << name;
    }
  }
}

TEST(Features, AnswerToWhatTheyMeasure) {
  constexpr double kLeastChange = 0.01;
  const Means plain = meansIn({});
  for (const Change& change : changes()) {
    Situation situation;
    change.make(situation);
    const Means changed = meansIn(situation);
    for (const std::string& name : change.raises)
      EXPECT_GT(changed.at(name), plain.at(name) + kLeastChange) << change.name << ": " << name;
    for (const std::string& name : change.lowers)
      EXPECT_LT(changed.at(name), plain.at(name) - kLeastChange) << change.name << ": " << name;
  }
}

}  // namespace
}  // namespace spincue::fit
