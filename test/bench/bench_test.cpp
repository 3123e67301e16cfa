#include <gtest/gtest.h>
#include <png.h>

#include <filesystem>
#include <numeric>
#include <sstream>

#include "bench/cue_quality.h"
#include "bench/json.h"
#include "bench/machine_parts.h"
#include "bench/ours.h"
#include "bench/peers/peers.h"
#include "bench/plot.h"
#include "bench/reports.h"
#include "io/write.h"
#include "simulate/parts.h"
#include "simulate/sensor.h"

namespace spincue::bench {
namespace {

using Eigen::Isometry3d;
using Eigen::Vector3d;

Isometry3d at(double x, double turn = 0) {
  return Eigen::Translation3d(x, 0, 1000) * Eigen::AngleAxisd(turn, Vector3d::UnitZ());
}

// Two boxes of diameter 70, one of them too hidden to count, and a ring.
class Scoring : public testing::Test {
 protected:
  static Suite makeSuite() {
    Suite made;
    made.parts = {{"box", cloudOf(simulate::box(20, 30, 60)), false, 70},
                  {"ring", cloudOf(simulate::ring()), true}};
    made.surface_tolerance = 1;
    Frame& frame = made.frames.emplace_back();
    frame.truth = {{0, at(0)}, {0, at(200), false}, {1, at(400)}};
    frame.unlabelled = {{{-500, 0, 1000}, 100}};
    return made;
  }
  std::pair<int, int> foundAndFalse(const Instances& detections) const {
    const Tally tally = scorer.score(suite.frames[0], detections);
    EXPECT_EQ(tally.instances, 2U);
    return {tally.found, tally.false_reports};
  }

  const Suite suite = makeSuite();
  const Scorer scorer{suite};
};

TEST_F(Scoring, DrawsTheLineAtATenthOfTheDiameter) {
  EXPECT_NEAR(scorer.error({0, at(3.5), 1}, suite.frames[0].truth[0]), 0.05, 1e-9);
  EXPECT_EQ(foundAndFalse({{0, at(6.9), 1}}), std::pair(1, 0));
  EXPECT_EQ(foundAndFalse({{0, at(7.1), 1}}), std::pair(0, 1));
  EXPECT_EQ(foundAndFalse({{1, at(0), 1}}), std::pair(0, 1)) << "the wrong model";
  EXPECT_EQ(foundAndFalse({{1, at(std::nan("")), 1}}), std::pair(0, 1));
  EXPECT_EQ(foundAndFalse({}), std::pair(0, 0));
}

TEST_F(Scoring, ForgivesATurnOnlyToASymmetricModel) {
  EXPECT_EQ(foundAndFalse({{1, at(400, 1), 1}}), std::pair(1, 0));
  EXPECT_EQ(foundAndFalse({{1, at(410, 1), 1}}), std::pair(0, 1));
  EXPECT_EQ(foundAndFalse({{0, at(0, EIGEN_PI), 1}}), std::pair(0, 1));
}

TEST_F(Scoring, MatchesTheBestScoreAndCallsARepeatFalse) {
  const Tally tally = scorer.score(suite.frames[0], {{0, at(0), 0.5}, {0, at(3.5), 0.9}});
  EXPECT_EQ(tally.false_reports, 1U);
  ASSERT_EQ(tally.errors.size(), 1U);
  EXPECT_NEAR(tally.errors[0], 0.05, 1e-9);
}

TEST_F(Scoring, CountsHiddenAndUnlabelledNeitherWay) {
  EXPECT_EQ(foundAndFalse({{0, at(200), 1}, {0, at(-450), 1}}), std::pair(0, 0));
}

TEST_F(Scoring, JudgesACueByConcentrationAndCoverage) {
  // 10 points on the box, of which 8 are kept; 90 elsewhere, of which 8 are kept.
  Points points(10, {10, 0, 1000});
  points.resize(100, {0, 300, 1000});
  points.resize(110, {-500, 0, 1000});
  std::vector<std::uint8_t> kept(points.size());
  std::fill(kept.begin() + 2, kept.begin() + 18, 1);
  kept.back() = 1;
  const CueQuality quality = judgeCue(scorer, suite.frames[0], 0, cloudOf(points), kept);
  EXPECT_DOUBLE_EQ(quality.object_share, 0.1);
  EXPECT_DOUBLE_EQ(quality.concentration, 5);
  EXPECT_EQ(quality.coverages, std::vector<double>{0.8});
}

TEST(StrictScoring, ForgivesOnlyTrueSymmetries) {
  Suite suite;
  suite.exact = 0.025;
  suite.parts = {machinePart("box", simulate::box(20, 30, 60)),
                 machinePart("rod", simulate::cylinder(5, 200)),
                 machinePart("bracket", simulate::bracket())};
  EXPECT_EQ(suite.parts[0].symmetries.size(), 3U);
  EXPECT_TRUE(suite.parts[1].revolved && suite.parts[1].symmetries.size() == 1);
  EXPECT_FALSE(suite.parts[2].symmetric);
  const Scorer scorer(suite);
  const auto error = [&](std::size_t part, const Isometry3d& pose) {
    return scorer.error({part, pose, 1}, {part, at(0)}) * suite.parts[part].diameter;
  };
  EXPECT_NEAR(error(0, at(0, EIGEN_PI)), 0, 1e-6);
  EXPECT_NEAR(error(0, at(0, 0.1)), 0.1 * std::hypot(10, 15), 0.01) << "at a corner";
  EXPECT_NEAR(error(1, at(0, 1) * Eigen::AngleAxisd(EIGEN_PI, Vector3d::UnitY())), 0, 0.03);
  Frame frame;
  frame.truth = {{1, at(0)}};
  for (const double slide : {4.9, 5.1}) {
    const Instances slid{{1, at(0) * Eigen::Translation3d(0, 0, slide), 1}};
    EXPECT_EQ(scorer.score(frame, slid).found, slide < 5 ? 1U : 0U);
  }
}

TEST(MachineParts, EachSceneSeeksItsOwnModelsAlsoFromAFile) {
  const ScratchFolder folder;
  const Suite suite = openSuite(writeSuiteFile(openSuite("alike", 2), folder / "out"));
  EXPECT_EQ(suite.exact, 0.025);
  EXPECT_TRUE(suite.parts.at(2).revolved);
  std::vector<std::string> trained;
  // It knows the truth, and names the models by their place in the list that it was trained on.
  const Method oracle{"oracle", [&](const Suite& few, int /*threads*/) -> Finder {
                        const Frame& frame = suite.frames[trained.size() / 2];
                        for (const Part& part : few.parts) trained.push_back(part.name);
                        Answer answer;
                        for (const Truth& truth : frame.truth) {
                          answer.detections.push_back({truth.part % 2, truth.scene_from_model, 1});
                        }
                        return [answer](const io::Cloud& /*scan*/) { return answer; };
                      }};
  const Tally tally = evaluate(oracle, suite, 1).tally;
  EXPECT_EQ(trained, (std::vector<std::string>{"bolt", "longer-bolt", "shaft", "thicker-shaft"}));
  EXPECT_GT(tally.found, 5U);
  EXPECT_EQ(tally.found, tally.instances);
  EXPECT_EQ(tally.false_reports, 0U);
}

TEST(Bop, ReadsPosesCamerasAndVisibility) {
  const ScratchFolder root;
  std::filesystem::create_directories(root / "set/models");
  std::filesystem::create_directories(root / "set/test/000002/depth");
  io::writeCloud(root / "set/models/obj_000005.ply", cloudOf(simulate::box(20, 30, 60)));
  io::writeFile(root / "set/models/models_info.json",
                R"({"5": {"diameter": 70, "symmetries_continuous": [{"axis": [0, 0, 1]}]}})");
  const Json camera =
      Json::parse(R"({"cam_K": [100, 0, 3, 0, 50, 2, 0, 0, 1], "depth_scale": 0.1})");
  const Json object = Json::parse(
      R"({"obj_id": 5, "cam_R_m2c": [0, -1, 0, 1, 0, 0, 0, 0, 1], "cam_t_m2c": [1, 2, 3]})");
  const Json shares = Json::parse(R"([{"visib_fract": 0.9}, {"visib_fract": 0.05}])");
  for (const auto& [name, entry] :
       {std::pair{"camera", camera}, {"gt", Json::array({object, object})}, {"gt_info", shares}}) {
    io::writeFile(root / io::join("set/test/000002/scene_", name, ".json"),
                  Json{{"10", entry}, {"3", entry}}.dump());
  }
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = image.height = 2;
  image.format = PNG_FORMAT_LINEAR_Y;
  const std::array<std::uint16_t, 4> depths{10000, 0, 0, 0};
  ASSERT_TRUE(png_image_write_to_file(&image, (root / "set/test/000002/depth/000003.png").c_str(),
                                      0, depths.data(), 0, nullptr));

  const Suite suite = openSuite(root / "set/test/");
  EXPECT_EQ(suite.name, "set");
  EXPECT_TRUE(suite.parts.at(0).symmetric);
  ASSERT_EQ(suite.frames.size(), 2U);
  const Frame& frame = suite.frames[0];
  EXPECT_EQ(frame.name, "000002_000003");
  EXPECT_EQ(frame.truth.at(0).scene_from_model * Vector3d(10, 0, 0), Vector3d(1, 12, 3));
  EXPECT_TRUE(frame.truth.at(0).counts);
  EXPECT_FALSE(frame.truth.at(1).counts);
  const io::Cloud scan = frame.scan();
  EXPECT_EQ(io::pointAt(scan.view(), 0), (io::Point{-30, -40, 1000}));
  EXPECT_THROW(openSuite(root / "set"), io::FileError);
  EXPECT_THROW(openSuite(root / "missing.json"), io::FileError);
}

TEST(Bop, TakesTheScoredSensorAndImagesAndWritesTheLeaderboardsFile) {
  const ScratchFolder root;
  for (const char* folder :
       {"models", "test_all/000004/depth_cam1", "test_all/000004/depth_photoneo"}) {
    std::filesystem::create_directories(root / io::join("set/", folder));
  }
  io::writeCloud(root / "set/models/obj_000012.ply", cloudOf(simulate::box(20, 30, 60)));
  io::writeFile(root / "set/models/models_info.json", R"({"12": {"diameter": 70}})");
  io::writeFile(root / "set/test_targets_bop24.json", R"([{"scene_id": 4, "im_id": 7}])");
  const Json camera = Json::parse(R"({"cam_K": [9, 0, 3, 0, 9, 2, 0, 0, 1], "depth_scale": 1})");
  io::writeFile(root / "set/test_all/000004/scene_camera_photoneo.json",
                Json{{"6", camera}, {"7", camera}}.dump());
  const std::string depth = root / "set/test_all/000004/depth_photoneo/000007.tif";
  io::writeFile(depth, "");

  const Suite suite = openSuite(root / "set/test_all");
  EXPECT_EQ(suite.bop_split, "set-test-all");
  ASSERT_EQ(suite.frames.size(), 1U);
  EXPECT_EQ(suite.frames[0].path, depth);
  Isometry3d pose(Eigen::Translation3d(1.5, 2, 1000));
  pose.linear() << 0, -1, 0, 1, 0, 0, 0, 0, 1;
  Outcome outcome;
  outcome.answers.push_back({{{0, pose, 0.75F}}, 250, {}, {}});
  EXPECT_EQ(bopResults(suite, outcome),
            "scene_id,im_id,obj_id,score,R,t,time\n"
            "4,7,12,0.75,0 -1 0 1 0 0 0 0 1,1.5 2 1000,0.25\n");
  EXPECT_EQ(Scorer(suite).score(suite.frames[0], outcome.answers[0].detections).false_reports, 0U)
      << "the true poses are not known";
}

TEST(Plot, PlacesMarksOnALogarithmicAxisAndEscapesNames) {
  const std::string svg = plotRecallAgainstTime({{"a<b", {{"m", 100, 50, 0}}, 2}});
  EXPECT_TRUE(svg.contains("cx='115' cy='75'")) << "halfway from 10 ms to 1 s";
  EXPECT_TRUE(svg.contains("a&lt;b"));
}

TEST(Measure, SeesAPeakOfMemoryThatHasPassed) {
  resetPeakMemory();
  const double before = peakMegabytes();
  EXPECT_EQ(simulate::sampleSurface(simulate::box(), 4'000'000).size(), 4'000'000U);
  EXPECT_NEAR(peakMegabytes() - before, 48, 10);
}

// One figurine and one distractor, in a small scan, as files.
class TinyRun : public testing::Test {
 protected:
  TinyRun() {
    const simulate::Mesh mesh = simulate::figurine(2, 170, 50);
    simulate::Layout layout;
    layout.clutter = 1;
    simulate::Sensor sensor = simulate::structuredLight();
    sensor.width = 320;
    sensor.height = 240;
    sensor.focal = 650;
    const simulate::Scan scan = simulate::scan(tableScene({mesh}, layout, 1), sensor, 1);
    suite.name = "tiny";
    suite.surface_tolerance = 1.5;
    suite.parts = {{"figurine", cloudOf(mesh), false}};
    Frame& frame = suite.frames.emplace_back();
    frame.name = "only";
    frame.cloud = cloudOf(scan.points, scan.width);
    frame.truth = {{0, scan.truth[0].scene_from_model}};
    job.sources = {writeSuiteFile(suite, folder / "")};
  }
  void expectRow(const std::string& text) const {
    EXPECT_TRUE(out.str().contains(text)) << text << " is not in\n" << out.str();
  }

  ScratchFolder folder;
  Suite suite;
  Job job;
  std::ostringstream out;
};

TEST_F(TinyRun, ScoresTheShotExample) {
  reportComparison(job, {shotExample(true)}, {}, out);
  expectRow("| tiny | 1 | shot-example | 1 of 1 | 0 |");
}

TEST_F(TinyRun, ComparesAndWritesResults) {
  reportComparison(job, {builtIn(), tunedPcl()}, {folder / "results", folder / "plot.svg"}, out);
  for (const std::string method : {"spincue", "pcl-tuned"}) {
    expectRow("| tiny | 1 | " + method + " | 1 of 1 | 0 |");
    const Json line = readJson(folder / ("results/tiny." + method + ".jsonl"));
    EXPECT_EQ(line.at("scene"), "only");
    EXPECT_EQ(
        Scorer(suite).score(suite.frames[0], parseResultLine(suite, line.dump()).detections).found,
        1U);
  }
  EXPECT_GT(std::filesystem::file_size(folder / "plot.svg"), 0U);
}

TEST_F(TinyRun, RacesEveryStage) {
  reportStages(job, 1, out);
  std::istringstream lines(out.str());
  int verifiers = 0;
  for (std::string line; std::getline(lines, line);) {
    verifiers += line.contains("| 1 of 1 true, 0 wrong |") ? 1 : 0;
  }
  EXPECT_GE(verifiers, 3) << "all but PCL's own must be right:\n" << out.str();
  expectRow("| 1 instances |");
}

TEST_F(TinyRun, RunsTheWholeCommand) {
  reportCommand(job, out);
  expectRow("| find | 1 of 1 found, 0 false |");
}

TEST_F(TinyRun, PeersFindNothingInAnEmptyScan) {
  suite.frames[0].cloud = cloudOf(Points(4, Eigen::Vector3f::Zero()));
  for (const Method& peer :
       {tunedPcl(), groupingTutorial(), verificationTutorial(), alignmentTutorial()}) {
    EXPECT_TRUE(evaluate(peer, suite, 1).answers[0].detections.empty()) << peer.name;
  }
}

// PCL's own point-to-plane step is NaN here, and its ICP then aborts.
TEST(TunedPeer, GetsThroughAScanOfOneFlatFace) {
  Points face;
  for (int y = -35; y <= 35; ++y) {
    for (int x = -55; x <= 55; ++x) face.emplace_back(x, y, 1000);
  }
  Suite suite;
  suite.parts = {{"box", cloudOf(simulate::box(110, 70, 45)), true}};
  const Answer answer = tunedPcl().train(suite, 1)(cloudOf(face));
  EXPECT_EQ(answer.stages.back().first, "verify");
}

}  // namespace
}  // namespace spincue::bench
