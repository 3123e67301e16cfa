// Each command's output, and the options that change it.
#include <fcntl.h>
#include <pty.h>
#include <spincue/spincue.h>
#include <unistd.h>

#include <set>
#include <thread>

#include "pcl_files.h"
#include "picture/palette.h"
#include "scenes.h"

namespace spincue::test {
namespace {

using Commands = InFolder;

// Most points with a label are on a part, and most points on a part have one.
void expectLabels(const Example& example, const Loaded& seen) {
  double labelled = 0;
  double on_parts = 0;
  double both = 0;
  for (std::size_t i = 0; i < example.labels.size(); ++i) {
    const bool has_label = seen.values.at("label")[i] > 0;
    labelled += has_label ? 1 : 0;
    on_parts += example.labels[i] > 0 ? 1 : 0;
    both += has_label && example.labels[i] > 0 ? 1 : 0;
  }
  EXPECT_GT(both, 0.85 * std::max(labelled, on_parts));
}

TEST_F(Commands, HelpHasExamplesAndVersionNamesTheVectorPath) {
  for (const std::string command :
       {"demo", "train", "teach", "find", "refine", "cue", "keypoints", "info"}) {
    const Outcome help = spincue({command, "--help"});
    EXPECT_EQ(help.code, 0);
    // Some releases of CLI11 drop the example's indent.
    EXPECT_TRUE(mentions(replaced(help.out, "\n  ", "\n"), "Example:\nspincue " + command))
        << help.out;
  }
  EXPECT_TRUE(mentions(spincue({"--version"}).out, spincue_isa_name(SPINCUE_ISA_AUTO)));
}

TEST_F(Commands, DemoFindsItsPartsAndLeavesFilesThatRepeatIt) {
  const Json demo = report({"demo", "-o", "new/folder"});
  EXPECT_EQ(demo["found"], 3);
  EXPECT_EQ(demo["false"], 0);
  for (const Json& truth : demo.at("truth")) EXPECT_LT(truth.at("error"), 1.0);
  EXPECT_EQ(report({"find", "-m", "new/folder/fitting.cue", "new/folder/scan.pcd"})["instances"],
            demo["instances"]);
  EXPECT_GT(pixelsLike(picture::instanceColour(2), loadPicture("new/folder/seen.png"), 2, 3), 1000);
}

TEST_F(Commands, FindWritesACloudForTheViewer) {
  const Json found = find(fittings(), {"-o", "seen.pcd"});
  expectFound(fittings(), found);
  const Loaded seen = loadWithPcl("seen.pcd");
  EXPECT_EQ(seen.names, (Arguments{"x", "y", "z", "rgb", "cue", "label", "deviation"}));
  EXPECT_EQ(seen.types.at("cue"), "float32");
  EXPECT_EQ(seen.width, static_cast<std::size_t>(fittings().scan.width));
  expectLabels(fittings(), seen);
  for (const double score : seen.values.at("cue")) ASSERT_TRUE(score >= 0 && score <= 1);
  const std::set<double> colours(seen.values.at("rgb").begin(), seen.values.at("rgb").end());
  EXPECT_EQ(colours, (std::set<double>{picture::kClutterColour, picture::kCuedColour,
                                       double(picture::instanceColour(0)),
                                       double(picture::instanceColour(1))}));
}

TEST_F(Commands, FindDrawsEachInstanceInAnyFrame) {
  const Eigen::Isometry3d world =
      Eigen::Translation3d(5000, 0, 0) * fittingScene().world_from_camera;
  Example lost_viewpoint = fittings().unorganized().moved(world);
  lost_viewpoint.scan.viewpoint.setZero();
  for (const Example& example : {fittings(), fittings().moved(world), lost_viewpoint}) {
    find(example, {"--png", "seen.png"});
    const Picture picture = loadPicture("seen.png");
    EXPECT_GT(pixelsLike(picture::kSurfaceColour, picture, 0, 3), 30000);
    for (const std::size_t instance : {0, 1}) {
      EXPECT_GT(pixelsLike(picture::instanceColour(instance), picture, 2, 3), 1500);
    }
    EXPECT_EQ(pixelsLike(picture::instanceColour(2), picture, 2, 3), 0);
  }
}

TEST_F(Commands, FindPrintsATableAndVerboseKeepsOffStandardOutput) {
  find(fittings());
  const Outcome table = spincue({"find", "-m", "model.ply", "scan.pcd"});
  EXPECT_TRUE(mentions(table.out, "scan.pcd: 2 instances found")) << table.out;
  EXPECT_EQ(std::ranges::count(table.out, '\n'), 4);
  const Outcome verbose = spincue({"find", "-m", "model.ply", "scan.pcd", "--json", "--verbose"});
  EXPECT_EQ(verbose.json().size(), 1U);
  EXPECT_TRUE(mentions(verbose.err, "voxel") &&
              mentions(verbose.err, spincue_stage_name(SPINCUE_STAGE_VOTE)));
}

TEST_F(Commands, AHighMinScoreSaysWhatTheBestCandidateScored) {
  const Json found = find(fittings(), {"--min-score", "1"});
  EXPECT_EQ(found["instances"], Json::array());
  EXPECT_TRUE(mentions(found.at("notes").at(0), "against --min-score 1.00")) << found["notes"];
}

TEST_F(Commands, FindWorksWithoutTheCueAndOnEveryVectorPath) {
  expectFound(fittings(), find(fittings(), {"--no-cue"}));
  for (const auto& [name, isa] : {std::pair{"baseline", SPINCUE_ISA_BASELINE},
                                  {"avx2", SPINCUE_ISA_AVX2},
                                  {"avx512", SPINCUE_ISA_AVX512}}) {
    if (spincue_isa_supported(isa)) {
      expectFound(fittings(), find(fittings(), {"--isa", name}));
    } else {
      EXPECT_EQ(spincue({"info", "scan.pcd", "--isa", name}).code, 2);
    }
  }
}

TEST_F(Commands, ThePclPipelineFindsThePartsWithEitherGrouping) {
  for (const char* grouping : {"hough", "gc"}) {
    SCOPED_TRACE(grouping);
    expectFound(fittings(),
                find(fittings(), {"--pipeline", "pcl", "--grouping", grouping, "-o", "seen.pcd"}));
    expectLabels(fittings(), loadWithPcl("seen.pcd"));
  }
}

TEST_F(Commands, CueFollowsItsThresholdAndClassifier) {
  report({"train", saveMesh("model.ply", fittings().model), "-o", "model.cue"});
  const Arguments cue{"cue", "-m", "model.cue", savePcd("scan.pcd", fittings().scan)};
  const Json strict =
      report(cue + Arguments{"--threshold", "0.8", "--seen", "seen.pcd", "--png", "seen.png"});
  EXPECT_LT(strict["kept"], report(cue + Arguments{"--threshold", "0.2"})["kept"]);
  const Loaded seen = loadWithPcl("seen.pcd");
  const std::vector<double>& scores = seen.values.at("cue");
  const std::vector<double>& colours = seen.values.at("rgb");
  EXPECT_EQ(strict["kept"], std::ranges::count_if(scores, [](double s) { return s >= 0.8F; }));
  EXPECT_EQ(strict["kept"], std::ranges::count(colours, picture::kCuedColour));
  EXPECT_GT(pixelsLike(picture::heatColour(0), loadPicture("seen.png"), 1, 2), 1000);
  EXPECT_NE(report(cue)["kept"], report(cue + Arguments{"--classifier", "paper"})["kept"]);
}

TEST_F(Commands, TrainReportsItsWordsAndDrawsTheModel) {
  const Json trained =
      report({"train", saveMesh("fitting.ply", fittings().model), "-o", "a.cue", "--png", "a.png"});
  EXPECT_EQ(trained["model"], "fitting");
  const Json& words = trained.at("words");
  EXPECT_EQ(words["kept"].size(), words["kept_count"]);
  EXPECT_GT(words["kept_count"], 0);
  EXPECT_LT(words["kept_count"], words["total"]);
  const Picture picture = loadPicture("a.png");
  for (const int view : {0, 1, 2})
    EXPECT_GT(pixelsLike(picture::kSurfaceColour, picture, view, 3), 5000);
  EXPECT_GT(pixelsLike(picture::heatColour(1), picture, 0, 1), 100);
}

TEST_F(Commands, KeypointsLieOnABumpAtItsScale) {
  Scan plate;
  for (int y = -60; y <= 60; ++y) {
    for (int x = -60; x <= 60; ++x)
      plate.points.emplace_back(x, y, 500 - 8 * std::exp(-(x * x + y * y) / 72.0));
  }
  const Json found = report({"keypoints", savePcd("plate.pcd", plate), "-o", "keypoints.pcd",
                             "--scales", "2,20", "--seen", "seen.pcd", "--png", "seen.png"});
  const Loaded keypoints = loadWithPcl("keypoints.pcd");
  ASSERT_EQ(found["keypoints"], keypoints.points().size());
  ASSERT_GT(found["keypoints"], 0);
  EXPECT_LT(keypoints.points()[0].head<2>().norm(), 3);
  EXPECT_NEAR(keypoints.values.at("scale")[0], 7, 4);
  const auto index = static_cast<std::size_t>(keypoints.values.at("index")[0]);
  EXPECT_LT((keypoints.points()[0] - plate.points[index]).norm(), 1)
      << "the nearest point of a unit grid";
  EXPECT_EQ(loadWithPcl("seen.pcd").values.at("label")[index], 1);
  EXPECT_GT(pixelsLike(picture::kCuedColour, loadPicture("seen.png"), 1, 2), 30);
}

TEST_F(Commands, InfoDescribesMeshesModelsAndScans) {
  const Json mesh = report({"info", saveMesh("box.ply", simulate::box(30, 40, 120))});
  EXPECT_EQ(mesh["triangles"], 12);
  EXPECT_NEAR(mesh["diameter"], 130, 4);
  report({"train", "box.ply", "-o", "box.cue"});
  EXPECT_EQ(report({"info", "box.cue"})["diameter"], mesh["diameter"]);

  Scan wall;
  wall.width = 100;
  for (int y = 0; y < 80; ++y) {
    for (int x = 0; x < wall.width; ++x) wall.points.emplace_back(2 * x, 2 * y, 700);
  }
  wall.points[5].fill(NAN);
  const Json scan = report({"info", savePcd("wall.pcd", wall)});
  EXPECT_EQ(scan["valid_points"], 7999);
  EXPECT_EQ(scan["box"], (Json{{0, 0, 700}, {198, 158, 700}}));
  EXPECT_NEAR(scan["spacing"], 2, 0.5);
}

// Its output goes to a pipe that is full for a while, so that the command is slow on any machine.
TEST_F(Commands, SlowWorkShowsABarOnATerminalOnly) {
  find(fittings());
  int screen = 0;
  int terminal = 0;
  ASSERT_EQ(openpty(&screen, &terminal, nullptr, nullptr, nullptr), 0);
  const auto slow_run = [&](bool on_terminal) {
    std::array<int, 2> ends{};
    EXPECT_EQ(pipe(ends.data()), 0);
    const std::string filling(fcntl(ends[1], F_GETPIPE_SZ), '\n');
    EXPECT_EQ(write(ends[1], filling.data(), filling.size()), static_cast<ssize_t>(filling.size()));
    std::string printed;
    std::thread reader([&] {
      std::this_thread::sleep_for(std::chrono::seconds(2));
      std::array<char, 4096> block{};
      for (ssize_t size = 0; (size = read(ends[0], block.data(), block.size())) > 0;) {
        printed.append(block.data(), size);
      }
    });
    const Outcome outcome = spincue({"find", "-m", "model.ply", "scan.pcd", "scan.pcd"}, [&] {
      dup2(ends[1], STDOUT_FILENO);
      if (on_terminal) dup2(terminal, STDERR_FILENO);
    });
    close(ends[1]);
    reader.join();
    close(ends[0]);
    EXPECT_TRUE(mentions(printed, "instances found") && !mentions(printed, "\r"));
    EXPECT_EQ(outcome.err, "");
  };
  slow_run(false);
  slow_run(true);
  close(terminal);
  std::string shown(4096, '\0');
  shown.resize(std::max<ssize_t>(read(screen, shown.data(), shown.size()), 0));
  close(screen);
  EXPECT_TRUE(mentions(shown, "% ") && mentions(shown, "scan.pcd")) << shown;
}

}  // namespace
}  // namespace spincue::test
