// What a robot cell asks of the command: quality, limits, refining, tracking, teaching and reasons.
#include <set>

#include "pcl_files.h"
#include "picture/palette.h"
#include "picture/tag_layout.h"
#include "scenes.h"
#include "simulate/random.h"

namespace spincue::test {
namespace {

using Cell = InFolder;
using Eigen::Isometry3d;
using Eigen::Translation3d;
using Eigen::Vector3d;

template <typename Matrix>
std::string listed(const Matrix& numbers) {
  std::ostringstream text;
  text << numbers.format({Eigen::FullPrecision, Eigen::DontAlignCols, ",", ","});
  return text.str();
}

Json rowsIn(const Isometry3d& pose) {
  Json rows;
  for (int i = 0; i < 4; ++i) rows.push_back({pose(i, 0), pose(i, 1), pose(i, 2), pose(i, 3)});
  return rows;
}

Vector3d vectorIn(const Json& list) { return Vector3d(list.get<std::array<double, 3>>().data()); }

Isometry3d robotBase() {
  return Translation3d(-400, 250, 900) * Eigen::AngleAxisd(2.5, Vector3d(1, 2, 2) / 3);
}

// With its lowest point on the table, above the origin.
Isometry3d resting(const simulate::Mesh& mesh, const Eigen::AngleAxisd& turn) {
  Eigen::AlignedBox3d box;
  for (const Eigen::Vector3f& vertex : mesh.vertices) box.extend(turn * vertex.cast<double>());
  return Translation3d(-box.center().x(), -box.center().y(), -box.min().z()) * turn;
}

TEST_F(Cell, EachInstanceSaysHowWellItIsSeenAndWhatLiesOnIt) {
  const simulate::Mesh block = simulate::box(120, 50, 30);
  simulate::Scene scene = bareTable(800, 70);
  scene.bodies.push_back({block, Isometry3d(Translation3d(0, 0, 15)), 0});
  scene.bodies.push_back(
      {block, Translation3d(30, 0, 45) * Eigen::AngleAxisd(1.4, Vector3d::UnitZ()), 0});
  const simulate::Scan scan = simulate::scan(scene, simulate::structuredLight(), 1);
  Example example{block, {widened(scan.points), {}, scan.width}, {}, {}};
  const Json found = find(example)["instances"];
  ASSERT_EQ(found.size(), 2U);
  const std::size_t top = found[0]["visible"] > found[1]["visible"] ? 0 : 1;
  for (const std::size_t body : {0, 1}) {
    const Json& instance = found[body == 1 ? top : 1 - top];
    EXPECT_NEAR(instance["visible"], scan.truth[body].visible, 0.1);
    EXPECT_EQ(instance["covered_by"], body == 1 ? Json::array() : Json::array({top}));
    EXPECT_LT(
        (vectorIn(instance["centre"]) - scan.truth[body].scene_from_model.translation()).norm(), 2);
    for (const char* key : {"residual", "position_uncertainty", "angle_uncertainty"}) {
      EXPECT_TRUE(instance.at(key) > 0 && instance.at(key) < 2) << key << instance.at(key);
    }
    EXPECT_EQ(instance["free_shifts"], Json::array());
  }
  EXPECT_TRUE(mentions(spincue({"find", "-m", "model.ply", "scan.pcd"}).out,
                       "under " + std::to_string(top + 1)));
  const Json first = find(example, {"--max-instances", "1"})["instances"];
  ASSERT_EQ(first.size(), 1U);
  EXPECT_LT((vectorIn(first[0]["centre"]) - vectorIn(found[top]["centre"])).norm(), 1);
}

TEST_F(Cell, TheColouredCloudShowsABumpAsADeviation) {
  Example example = fittings();
  std::vector<std::size_t> on_part;
  for (std::size_t i = 0; i < example.labels.size(); ++i) {
    if (example.labels[i] == 1 && example.scan.points[i].allFinite()) on_part.push_back(i);
  }
  const auto middle = [&](std::size_t first, std::size_t count, const std::vector<double>& values) {
    std::vector<double> taken;
    for (std::size_t k = first; k < first + count; ++k) {
      if (std::isfinite(values[on_part[k]])) taken.push_back(values[on_part[k]]);
    }
    std::ranges::sort(taken);
    return taken.at(taken.size() / 2);
  };
  const std::size_t first = on_part.size() / 2;
  for (std::size_t k = first; k < first + 100; ++k) {
    Vector3d& point = example.scan.points[on_part[k]];
    point -= 1.5 * point.normalized();  // towards the sensor, and so out of the part
  }
  find(example, {"-o", "seen.pcd"});
  const std::vector<double> deviations = loadWithPcl("seen.pcd").values.at("deviation");
  EXPECT_NEAR(middle(0, first, deviations), 0, 0.3);
  EXPECT_NEAR(middle(first, 100, deviations), 1.1, 0.5);
  EXPECT_TRUE(std::isnan(deviations.back()));
}

TEST_F(Cell, PosesAndTheBoxAreInTheBaseFrameAndThePictureIsNot) {
  const Example in_base = fittings().moved(robotBase());
  const Arguments base{"--base-from-scene", listed(robotBase().matrix())};
  const Json found = find(fittings(), base + Arguments{"--png", "base.png"});
  expectFound(in_base, found);
  find(fittings(), {"--png", "scene.png"});
  const auto coloured = [](const char* path) {
    return pixelsLike(picture::instanceColour(0), loadPicture(path), 2, 3);
  };
  EXPECT_NEAR(coloured("base.png"), coloured("scene.png"), 20);

  const Eigen::Array3d centre = vectorIn(found["instances"][1]["centre"]);
  const auto within = [&](const Eigen::Array3d& low) {
    return find(fittings(), base + Arguments{"--box", listed(low) + ',' + listed(low + 40)});
  };
  const Json one = within(centre - 20)["instances"];
  ASSERT_EQ(one.size(), 1U);
  EXPECT_LT((vectorIn(one[0]["centre"]) - centre.matrix()).norm(), 1);
  EXPECT_TRUE(mentions(within(centre + 5000).at("notes").at(0), "--box"));
}

TEST_F(Cell, ATimeLimitSaysWhetherItCutTheSearchShort) {
  const Json cut = find(fittings(), {"--time-limit", "0.001"});
  EXPECT_EQ(cut["timed_out"], true);
  EXPECT_EQ(cut["notes"], Json::array({"the time limit cut the search short"}));
  const Json whole = find(fittings(), {"--time-limit", "600000"});
  EXPECT_EQ(whole["timed_out"], false);
  expectFound(fittings(), whole);
}

TEST_F(Cell, RefineTakesWhatFindGives) {
  const Arguments base{"--base-from-scene", listed(robotBase().matrix())};
  Json rough = find(fittings(), base);
  const Isometry3d slip = Translation3d(3, -3, 2) * Eigen::AngleAxisd(0.07, Vector3d::UnitY());
  for (Json& instance : rough["instances"]) {
    instance = {{"model", "model"}, {"pose", rowsIn(poseIn(instance) * slip)}};
  }
  rough["instances"][1]["id"] = 41;
  const Arguments refine{"refine", "-m", "model.ply", "scan.pcd", "--poses"};
  const Json refined = report(refine + Arguments{save("rough.json", rough.dump(2))} + base);
  expectFound(fittings().moved(robotBase()), refined, 0.005);
  EXPECT_GT(refined["instances"][0]["score"], 0.5);
  EXPECT_EQ(refined["instances"][1]["id"], 41);

  // Of several results, each scene takes its own. This pose is in mid-air.
  const Json nowhere{{{"pose", rowsIn(Isometry3d(Translation3d(0, 0, 300)))}}};
  const std::string lines = Json{{"scene", "other.pcd"}, {"instances", Json::array()}}.dump() +
                            '\n' + Json{{"scene", "scan.pcd"}, {"instances", nowhere}}.dump();
  const Json absent = report(refine + Arguments{save("two.json", lines), "--png", "a.png"});
  EXPECT_EQ(absent["instances"].at(0)["score"], 0);
  for (const auto& [text, cause] :
       {std::pair<std::string, const char*>{"{\"instances\": [", "parse error"},
        {"{}", "no list"},
        {R"([{"pose": [1, 2, 3]}])", "four rows"},
        {replaced(rough.dump(), ":\"model\"", ":\"lid\""), "\"lid\""}}) {
    expectRefusal(spincue(refine + Arguments{save("bad.json", text)}), "bad.json", cause);
  }
}

TEST_F(Cell, TrackingKeepsEachPartsId) {
  simulate::Scene scene = fittingScene();
  Arguments command{"find", "--track", "--json", "-m", saveMesh("model.ply", fittings().model)};
  std::vector<Example> frames;
  for (const char* path : {"0.pcd", "1.pcd", "2.pcd"}) {
    scene.world_from_camera.translate(Vector3d(3, 1, 0));
    command.push_back(savePcd(path, frames.emplace_back(exampleOf(fittings().model, scene)).scan));
  }
  const std::vector<Json> results = spincue(command).json();
  ASSERT_EQ(results.size(), frames.size());
  std::set<std::pair<bool, int>> parts_and_ids;
  for (std::size_t i = 0; i < frames.size(); ++i) {
    expectFound(frames[i], results[i]);
    for (const Json& instance : results[i]["instances"]) {
      const double off = (poseIn(instance).translation() - frames[i].poses[0].translation()).norm();
      parts_and_ids.emplace(off < 10, instance.at("id"));
    }
  }
  ASSERT_EQ(parts_and_ids.size(), 2U);
  EXPECT_NE(parts_and_ids.begin()->second, parts_and_ids.rbegin()->second);
}

TEST_F(Cell, APartTaughtFromThreeScansIsFound) {
  Arguments scans;
  Poses poses;
  for (const double tilt : {0.0, 2.1, 4.2}) {
    simulate::Scene scene = bareTable();
    const simulate::Mesh& part = fittings().model;
    scene.bodies.push_back({part, resting(part, {tilt, Vector3d::UnitX()}), 0});
    const Example view = exampleOf(part, scene, simulate::structuredLight());
    scans.push_back(savePcd(std::to_string(scans.size()) + ".pcd", view.scan));
    poses.push_back(view.poses[0]);
  }
  const Json taught = report(Arguments{"teach", "-o", "part.cue", "--png", "part.png"} + scans);
  for (const Json& scan : taught["scans"]) EXPECT_EQ(scan["joined"], true);
  EXPECT_EQ(taught["centre"], Json({0, 0, 0}));
  EXPECT_GT(pixelsLike(picture::instanceColour(0), loadPicture("part.png"), 1, 2), 3000);

  Json found = report({"find", "-m", "part.cue", savePcd("scan.pcd", fittings().scan)});
  const Isometry3d taught_from_mesh = poseIn(taught["scans"][0]).inverse() * poses[0];
  for (Json& instance : found["instances"])
    instance["pose"] = rowsIn(poseIn(instance) * taught_from_mesh);
  expectFound(fittings(), found);

  EXPECT_TRUE(
      mentions(report({"train", scans[0], "-o", "a.cue"}).at("notes").at(0), "spincue teach"));
  savePcd("bare.pcd", exampleOf(fittings().model, bareTable()).scan);
  expectRefusal(spincue({"teach", scans[0], "bare.pcd", "-o", "b.cue"}), "bare.pcd", "no part");
  EXPECT_FALSE(std::filesystem::exists("b.cue"));
}

TEST_F(Cell, AModelThatIsSkippedOrTooSmallForTheScanIsNoted) {
  find(fittings());
  saveMesh("speck.ply", simulate::box(0.03, 0.02, 0.01));
  for (const char* command : {"find", "cue"}) {
    const Json result = report({command, "-m", "model.ply", "-m", "speck.ply", "scan.pcd"});
    EXPECT_TRUE(mentions(result.at("notes").at(0), "speck was not sought")) << result["notes"];
  }
}

TEST_F(Cell, VerboseAndThePictureShowWhatWasRejectedAndWhy) {
  // The model is longer than the block in the scan.
  simulate::Scene scene = bareTable();
  scene.bodies.push_back({simulate::box(90, 70, 45), Isometry3d(Translation3d(0, 0, 22.5)), 0});
  const Example example = exampleOf(simulate::box(97, 70, 45), scene);
  EXPECT_EQ(find(example, {"--min-score", "1"})["instances"], Json::array());
  const Outcome outcome =
      spincue({"find", "-m", "model.ply", "scan.pcd", "--min-score", "1", "-v", "--png", "a.png"});
  EXPECT_TRUE(mentions(outcome.err, "chief objection")) << outcome.err;
  const Picture drawn = loadPicture("a.png");
  EXPECT_GT(std::ranges::count(drawn.pixels, std::array<std::uint8_t, 3>{0x98, 0xa2, 0xb0}), 2000)
      << "a grey label";
}

TEST(TagLayout, TagsCoverNeitherEachOtherNorThePartsAndStayNear) {
  simulate::Random random(1);
  picture::TagLayout::Mask taken = picture::TagLayout::Mask::Zero(150, 200);
  taken.block(40, 50, 60, 90) = 1;
  picture::TagLayout layout(taken);
  const Eigen::Vector2i size(40, 12);
  int placed = 0;
  while (const auto corner = layout.place({random.uniform(50, 140), 45}, size)) {
    ASSERT_TRUE(corner->minCoeff() >= 0 && corner->x() <= 160 && corner->y() <= 138);
    auto tag = taken.block(corner->y(), corner->x(), size.y(), size.x());
    ASSERT_EQ(tag.sum(), 0);
    tag = 1;
    EXPECT_TRUE(placed++ > 0 || corner->y() + size.y() == 38) << "just above the part";
  }
  EXPECT_GT(placed, 20);
}

}  // namespace
}  // namespace spincue::test
