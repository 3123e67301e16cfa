// Scans as users bring them.
#include <random>

#include "pcl_files.h"
#include "scenes.h"

namespace spincue::test {
namespace {

using Eigen::Isometry3d;
using Eigen::Vector3d;
using Scenes = InFolder;

Isometry3d intoWorld(const Vector3d& shift) {
  return Eigen::Translation3d(shift) * Eigen::AngleAxisd(2.1, Vector3d(1, -2, 0.5).normalized());
}

std::string commas(const Vector3d& point) {
  return replaced(replaced(rowsOf({point}, true), " ", ","), "\n", "");
}

// Keeps every `column_step`th column of every `row_step`th row.
Example thinned(int column_step, int row_step) {
  Example example = fittings();
  const int width = example.scan.width;
  for (int i = 0; i < static_cast<int>(example.scan.points.size()); ++i) {
    if (i % width % column_step != 0 || i / width % row_step != 0) example.scan.points[i].x() = NAN;
  }
  return example.unorganized();
}

TEST_F(Scenes, LidarRingsThatResolveThePartAreEnough) {
  const Example rings = thinned(1, 3);
  expectFound(rings, find(rings));
}

TEST_F(Scenes, AScanTooCoarseForTheModelSaysSo) {
  for (const Example& coarse : {thinned(16, 16), thinned(1, 30)}) {
    const Json found = find(coarse);
    EXPECT_EQ(found["instances"], Json::array());
    EXPECT_TRUE(mentions(found.at("notes").dump(), "too coarse for model")) << found["notes"];
  }
}

TEST_F(Scenes, MissingReturnsAreIgnoredHoweverTheyAreStored) {
  Example example = fittings();
  for (std::size_t i = 0; i < example.scan.points.size(); i += 7) example.scan.points[i].fill(NAN);
  const Json clean = find(example);
  expectFound(example, clean);
  for (const Vector3d& missing :
       {Vector3d(0, 0, 0), Vector3d(INFINITY, 1, -INFINITY), Vector3d(1, NAN, 1)}) {
    Example stored = example;
    for (Vector3d& point : stored.scan.points) point = point.allFinite() ? point : missing;
    EXPECT_EQ(find(stored)["instances"], clean["instances"]);
  }
}

TEST_F(Scenes, RepeatedPointsChangeNothing) {
  Example tripled = fittings().unorganized();
  Example heaped = tripled;
  tripled.scan.points.clear();
  for (const Vector3d& point : heaped.scan.points) {
    tripled.scan.points.insert(tripled.scan.points.end(), 3, point);
  }
  expectFound(tripled, find(tripled));
  const auto on_part = std::ranges::find(heaped.labels, 1) - heaped.labels.begin();
  const Vector3d repeated = heaped.scan.points[on_part];
  heaped.scan.points.insert(heaped.scan.points.end(), 1000000, repeated);
  expectFound(heaped, find(heaped));
}

TEST_F(Scenes, OrderDoesNotMatter) {
  Example example = fittings().unorganized();
  std::shuffle(example.scan.points.begin(), example.scan.points.end(), std::mt19937(1));
  expectFound(example, find(example));
}

TEST_F(Scenes, FarStrayPointsCostNothing) {
  Example example = fittings().unorganized();
  report({"train", saveMesh("model.ply", example.model), "-o", "model.cue"});
  const Outcome clean = spincue({"find", "-m", "model.cue", savePcd("scan.pcd", example.scan)});
  example.scan.points.insert(example.scan.points.begin(),
                             {{1e7, 0, 5}, {-3, -1e7, 1e7}, {4e6, 4e6, -8e6}});
  const Outcome stray =
      spincue({"find", "-m", "model.cue", savePcd("scan.pcd", example.scan), "--json"});
  expectFound(example, stray.json().at(0));
  EXPECT_LT(stray.peak_kilobytes, clean.peak_kilobytes * 5 / 4);
}

TEST_F(Scenes, AWorldFrameWorksWithOrWithoutItsViewpoint) {
  for (const Example& camera : {fittings(), fittings().unorganized()}) {
    for (const Vector3d& shift : {Vector3d(3000, -1500, 800), Vector3d(-700, 300, 500)}) {
      SCOPED_TRACE(testing::Message() << "width " << camera.scan.width << ", shift " << shift.x());
      Example world = camera.moved(intoWorld(shift));
      expectFound(world, find(world));
      world.scan.viewpoint.setZero();
      expectFound(world, find(world, {"--viewpoint", commas(shift)}));
      expectFound(world, find(world));
    }
  }
}

TEST_F(Scenes, MergedStationsNeedNoViewpoint) {
  simulate::Scene scene = fittingScene();
  // Nothing but the table may stand between the stations and the parts.
  const auto is_wall = [](const simulate::Body& body) {
    const Points corners = widened(body.mesh.vertices);
    return std::ranges::any_of(
        corners, [&](const Vector3d& corner) { return (body.world_from_body * corner).z() > 400; });
  };
  std::erase_if(scene.bodies, is_wall);
  Example merged;
  Points normals;
  for (const double azimuth : {0, 120, 240}) {
    scene.world_from_camera = simulate::cameraPose(1000, 60, azimuth);
    const Example station =
        exampleOf(simulate::pipeFitting(), scene).moved(scene.world_from_camera);
    const Points& grid = station.scan.points;
    const std::size_t width = station.scan.width;
    for (std::size_t i = width; i + width < grid.size(); ++i) {
      const Vector3d normal = (grid[i + width] - grid[i - width]).cross(grid[i + 1] - grid[i - 1]);
      if (!normal.allFinite() || !grid[i].allFinite()) continue;
      merged.scan.points.push_back(grid[i]);
      normals.push_back(normal.normalized());
    }
    merged.model = station.model;
    merged.poses = station.poses;
  }
  expectFound(merged, find(merged));
  merged.scan.normals = normals;
  expectFound(merged, find(merged));
}

TEST_F(Scenes, UtmCoordinatesKeepTheirPrecision) {
  Example world =
      fittings().unorganized().scaled(1e-3).moved(intoWorld({512345.678, 5123456.789, 321.5}));
  world.scan.is_double = true;
  report({"train", saveMesh("model.ply", world.model), "-o", "model.cue"});
  for (const std::string& path :
       {savePcd("binary.pcd", world.scan), savePcd("ascii.pcd", world.scan, Encoding::kAscii),
        savePly("big.ply", world.scan, Encoding::kBigEndian),
        save("survey.xyz", rowsOf(world.scan.points, true))}) {
    SCOPED_TRACE(path);
    expectFound(world, report({"find", "-m", "model.cue", path}));
    for (const char* output : {"kept.pcd", "kept.ply"}) {
      report({"cue", "-m", "model.cue", path, "--threshold", "0", "-o", output});
      EXPECT_TRUE(loadWithPcl(output).points() == world.scan.points) << output;
    }
  }
  const std::array<double, 3> viewpoint = report({"info", "binary.pcd"})["viewpoint"];
  EXPECT_LT((Vector3d(viewpoint.data()) - world.scan.viewpoint).norm(), 1e-4);

  const Json found = report({"find", "-m", "model.cue", "binary.pcd", "-o", "seen.pcd"});
  const Loaded seen = loadWithPcl("seen.pcd");
  EXPECT_EQ(seen.types.at("x"), "float32");
  EXPECT_EQ(seen.values.at("exact_y")[7], world.scan.points[7].y());
  EXPECT_NEAR(seen.values.at("y")[7] + found["seen_origin"][1].get<double>(),
              world.scan.points[7].y(), 1e-4);
}

TEST_F(Scenes, NothingToFindIsASuccessThatSaysWhy) {
  simulate::Layout layout;
  layout.copies = 0;
  layout.clutter = 4;
  const simulate::Mesh& fitting = fittings().model;
  Scan one_point;
  one_point.points = {{1, 2, 900}};
  report({"train", saveMesh("model.ply", fitting), "-o", "model.cue"});
  for (const auto& [path, why] :
       {std::pair{savePcd("empty.pcd", {}), "0 valid points"},
        {savePly("empty.ply", {}, Encoding::kLittleEndian), "0 valid points"},
        {save("empty.csv", "x,y,z\n"), "0 valid points"},
        {savePcd("point.pcd", one_point), "1 valid point"},
        {savePcd("plane.pcd", exampleOf(fitting, bareTable()).scan), "candidate"},
        {savePcd("absent.pcd", exampleOf(fitting, simulate::tableScene({fitting}, layout, 2)).scan),
         "candidate"}}) {
    SCOPED_TRACE(path);
    const Json found =
        report({"find", "-m", "model.cue", path, "-o", "seen.pcd", "--png", "seen.png"});
    EXPECT_EQ(found["instances"], Json::array());
    EXPECT_TRUE(mentions(found.at("notes").at(0), why)) << found["notes"];
    EXPECT_TRUE(mentions(spincue({"find", "-m", "model.cue", path}).out, why));
    const Json cued = report({"cue", "-m", "model.cue", path, "-o", "kept.pcd"});
    EXPECT_EQ(report({"info", "kept.pcd"})["points"], cued["kept"]);
  }
}

TEST_F(Scenes, RunsAndThreadCountsGiveIdenticalBytes) {
  saveMesh("model.ply", fittings().model);
  savePcd("scan.pcd", fittings().scan);
  std::vector<std::string> first;
  for (const char* threads : {"1", "2", "8", "1", "2", "8", "1", "2", "8", "3"}) {
    report({"train", "model.ply", "-o", "model.cue", "--threads", threads});
    report({"cue", "-m", "model.cue", "scan.pcd", "-o", "kept.pcd", "--threads", threads});
    const Json found =
        report({"find", "-m", "model.cue", "scan.pcd", "-o", "seen.pcd", "--threads", threads});
    const std::vector<std::string> bytes{contents("model.cue"), contents("kept.pcd"),
                                         contents("seen.pcd"), found["instances"].dump()};
    if (first.empty()) first = bytes;
    EXPECT_TRUE(bytes == first) << threads << " threads";
  }
}

TEST_F(Scenes, ABatchCarriesNothingOver) {
  const Json alone = find(fittings());
  const std::vector<Json> batch =
      spincue({"find", "-m", "model.ply", savePcd("other.pcd", thinned(1, 2).scan), "scan.pcd",
               "--json"})
          .json();
  ASSERT_EQ(batch.size(), 2U);
  EXPECT_EQ(batch[1]["instances"], alone["instances"]);
}

}  // namespace
}  // namespace spincue::test
