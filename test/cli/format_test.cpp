// Every format gives the same points, and so the same result.
#include "pcl_files.h"
#include "scenes.h"

namespace spincue::test {
namespace {

using Formats = InFolder;

std::string edited(const std::string& path, const std::string& source, const std::string& from,
                   const std::string& to) {
  return save(path, replaced(contents(source), from, to));
}

// Commas in the numbers after the header, which ends with `last`.
std::string withDecimalCommas(const std::string& path, const std::string& source,
                              const std::string& last) {
  const std::string text = contents(source);
  const std::size_t body = text.find(last);
  return save(path, text.substr(0, body) + replaced(text.substr(body), ".", ","));
}

void trainFitting() {
  report({"train", saveMesh("model.ply", fittings().model), "-o", "model.cue"});
}

void expectSameInstances(const Example& example, const Arguments& scenes) {
  trainFitting();
  const Outcome outcome = spincue(Arguments{"find", "--json", "-m", "model.cue"} + scenes);
  EXPECT_EQ(outcome.err, "");
  ASSERT_EQ(outcome.json().size(), scenes.size());
  for (const Json& found : outcome.json()) {
    SCOPED_TRACE(found["scene"].get<std::string>());
    expectFound(example, found);
  }
}

TEST_F(Formats, ScansInEveryFormat) {
  const Example example = fittings().unorganized();
  simulate::Mesh loose;
  for (const Eigen::Vector3d& point : example.scan.points)
    loose.vertices.emplace_back(point.cast<float>());
  Arguments scenes = saveRichCloudsWithPcl(example.scan.points);
  expectSameInstances(example,
                      scenes + Arguments{savePly("big.ply", example.scan, Encoding::kBigEndian),
                                         save("UPPER.PLY", contents("binary.ply")),
                                         edited("crlf.pcd", "ascii.pcd", "\n", "\r\n"),
                                         edited("crlf.ply", "ascii.ply", "\n", "\r\n"),
                                         withDecimalCommas("commas.pcd", "ascii.pcd", "DATA"),
                                         withDecimalCommas("commas.ply", "ascii.ply", "end_header"),
                                         saveMeshWithPcl("points.obj", loose, false),
                                         saveMeshWithPcl("points.vtk", loose, false)});
}

TEST_F(Formats, ScansAsText) {
  const Example example = fittings().unorganized();
  const std::string rows = rowsOf(example.scan.points);
  expectSameInstances(
      example, {save("space.xyz", rows), save("tab.txt", replaced(rows, " ", "\t")),
                save("comma.csv", "x,y,z\r\n" + replaced(replaced(rows, " ", ","), "\n", "\r\n")),
                save("semicolon.csv",
                     "Scan of bay 3;;\n;;\nX;Y;Z\n" + replaced(replaced(rows, " ", ";"), ".", ",")),
                save("blank.XYZ", replaced(rows, "\n", "\n\n")),
                save("count.pts", std::to_string(example.scan.points.size()) + '\n' +
                                      replaced(rows, "\n", " -1024 10 20 30\n"))});
}

TEST_F(Formats, MeshesInEveryFormat) {
  const simulate::Mesh& mesh = fittings().model;
  savePcd("scan.pcd", fittings().scan);
  const Json clean = report({"train", saveMesh("model.ply", mesh), "-o", "model.cue"});
  for (const std::string& path :
       {saveMesh("ascii.ply", mesh, Encoding::kAscii),
        saveMesh("big.PLY", mesh, Encoding::kBigEndian), saveObj("part.obj", mesh),
        edited("crlf.obj", "part.obj", "\n", "\r\n"),
        withDecimalCommas("commas.obj", "part.obj", "\nv "),
        saveStl("binary.STL", mesh, Encoding::kLittleEndian),
        saveStl("ascii.stl", mesh, Encoding::kAscii), edited("crlf.stl", "ascii.stl", "\n", "\r\n"),
        withDecimalCommas("commas.stl", "ascii.stl", "facet"),
        saveMeshWithPcl("pcl.stl", mesh, true), saveMeshWithPcl("binary.vtk", mesh, true),
        saveMeshWithPcl("ascii.vtk", mesh, false), edited("crlf.vtk", "ascii.vtk", "\n", "\r\n"),
        withDecimalCommas("commas.vtk", "ascii.vtk", "POINTS")}) {
    SCOPED_TRACE(path);
    const double diameter = report({"train", path, "-o", "part.cue"})["diameter"];
    EXPECT_NEAR(diameter, clean["diameter"], 0.005 * diameter);
    expectFound(fittings(), report({"find", "-m", "part.cue", "scan.pcd"}));
  }
}

TEST_F(Formats, AMeshMayBeTheScene) {
  const Scan& scan = fittings().scan;
  simulate::Mesh mesh;
  for (const Eigen::Vector3d& point : scan.points) mesh.vertices.emplace_back(point.cast<float>());
  const auto width = static_cast<std::uint32_t>(scan.width);
  for (std::uint32_t i = 0; i + width < scan.points.size(); ++i) {
    const Eigen::Vector3d across = scan.points[i + 1] - scan.points[i + width];
    if (scan.points[i].allFinite() && across.norm() < 20)
      mesh.triangles.push_back({i, i + width, i + 1});
  }
  expectSameInstances(fittings(), {saveStl("scan.stl", mesh, Encoding::kLittleEndian)});
}

TEST_F(Formats, ADepthImageIsTheCloudMadeFromIt) {
  constexpr double kStep = 0.25;
  const simulate::Sensor sensor = smallSensor();
  const double cx = sensor.width / 2.0;
  const double cy = sensor.height / 2.0;
  Example example = fittings();
  std::vector<std::uint16_t> depths;
  for (Eigen::Vector3d& point : example.scan.points) {
    const int column = static_cast<int>(depths.size()) % sensor.width;
    const int row = static_cast<int>(depths.size()) / sensor.width;
    depths.push_back(point.allFinite() ? static_cast<std::uint16_t>(point.z() / kStep) : 0);
    const double z = depths.back() > 0 ? depths.back() * kStep : NAN;
    point = {(column - cx) * z / sensor.focal, (row - cy) * z / sensor.focal, z};
  }
  const Json from_cloud = find(example);
  expectFound(example, from_cloud);
  const std::string camera = std::to_string(sensor.focal) + ',' + std::to_string(sensor.focal) +
                             ',' + std::to_string(cx) + ',' + std::to_string(cy);
  const Json from_image =
      report({"find", "-m", "model.ply", saveDepthPng("depth.png", depths, sensor.width),
              "--intrinsics", camera, "--depth-scale", "0.25"});
  EXPECT_EQ(from_image["instances"], from_cloud["instances"]);
}

TEST_F(Formats, TheFilterCarriesEveryFieldThrough) {
  const Example example = fittings().unorganized();
  trainFitting();
  for (const std::string& input : saveRichCloudsWithPcl(example.scan.points)) {
    for (const char* output : {"kept.pcd", "kept.ply"}) {
      SCOPED_TRACE(input + " to " + output);
      const Json cued = report({"cue", "-m", "model.cue", input, "-o", output});
      const Loaded kept = loadWithPcl(output);
      const Points points = kept.points();
      EXPECT_EQ(cued["points"], example.scan.points.size());
      ASSERT_EQ(cued["kept"], points.size());
      ASSERT_GT(points.size(), 0U);
      EXPECT_LT(points.size(), example.scan.points.size() / 2);
      EXPECT_EQ(kept.types.at("ring"), "uint16");
      for (std::size_t k = 0; k < points.size(); ++k) {
        const auto i = static_cast<std::size_t>(kept.values.at("label")[k]);
        ASSERT_EQ(points[k], example.scan.points[i]);
        ASSERT_EQ(kept.values.at("rgb")[k], 0x010203 * (i % 80));
        ASSERT_EQ(kept.values.at("intensity")[k] * 4, i);
        ASSERT_EQ(kept.values.at("ring")[k], i % 64);
      }
    }
  }
}

TEST_F(Formats, NamesStayText) {
  const std::string scene = "scène \"7\" \\ l'été.pcd";
  const Json found =
      report({"find", "-m", saveMesh("Rohrbogen größer \"A\".v2.ply", fittings().model),
              savePcd(scene, fittings().scan), "--png", "{} vu.png"});
  EXPECT_EQ(found["scene"], scene);
  EXPECT_EQ(found["instances"].at(0)["model"], "Rohrbogen größer \"A\".v2");
  EXPECT_TRUE(std::filesystem::exists("scène \"7\" \\ l'été vu.png"));
  const Json latin1 =
      report({"find", "-m", saveMesh("caf\xE9.ply", fittings().model), scene, "--png", "a.png"});
  EXPECT_EQ(latin1["instances"].at(0)["model"], "caf\uFFFD");
}

}  // namespace
}  // namespace spincue::test
