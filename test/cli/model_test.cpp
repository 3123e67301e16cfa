// Models as users bring them.
#include "scenes.h"

namespace spincue::test {
namespace {

using Eigen::Isometry3d;
using Eigen::Translation3d;
using Eigen::Vector3d;
using simulate::Mesh;
using Models = InFolder;

Json findModel(const std::string& model, const Example& example, const Arguments& flags = {}) {
  return report(Arguments{"find", "-m", model, savePcd("scan.pcd", example.scan)} + flags);
}

// Halves every triangle across its first edge, `times` over: the pieces become slivers.
Mesh slivered(Mesh mesh, int times) {
  for (int round = 0; round < times; ++round) {
    for (std::size_t i = mesh.triangles.size(); i-- > 0;) {
      const auto [a, b, c] = mesh.triangles[i];
      const auto middle = static_cast<std::uint32_t>(mesh.vertices.size());
      mesh.vertices.emplace_back(((mesh.vertices[a] + mesh.vertices[b]) / 2).eval());
      mesh.triangles[i] = {a, middle, c};
      mesh.triangles.push_back({middle, b, c});
    }
  }
  return mesh;
}

// The mesh turned by `turn`, resting on the table at (x, y).
simulate::Body resting(const Mesh& mesh, const Eigen::Quaterniond& turn, double x, double y) {
  double lowest = INFINITY;
  for (const Vector3d& vertex : widened(mesh.vertices))
    lowest = std::min(lowest, (turn * vertex).z());
  return {mesh, Isometry3d(Translation3d(x, y, -lowest) * turn), 0};
}

Eigen::Quaterniond turned(double radians, const Vector3d& axis) {
  return Eigen::Quaterniond(Eigen::AngleAxisd(radians, axis));
}

Example symmetricPartOnTable(const Mesh& part) {
  simulate::Scene scene = bareTable();
  scene.bodies.push_back(resting(part, turned(0.4, Vector3d::UnitZ()), 20, -10));
  Example example = exampleOf(part, scene);
  example.is_symmetric = true;
  return example;
}

TEST_F(Models, AnyUnitGivesTheSame) {
  for (const double unit : {1.0, 1e-3, 1 / 25.4}) {
    SCOPED_TRACE(unit);
    const Example example = fittings().scaled(unit);
    expectFound(example, find(example));
  }
}

TEST_F(Models, MixedUnitsAreAnErrorUntilTheModelIsScaled) {
  const Example metres = fittings().scaled(1e-3);
  for (const auto& [model, scene, factor, model_size] :
       {std::tuple{&fittings(), &metres, "0.001", "1"}, {&metres, &fittings(), "1000", "0.1"}}) {
    const std::string path = saveMesh("model.ply", model->model);
    const Outcome refused = spincue({"find", "-m", path, savePcd("scan.pcd", scene->scan)});
    expectRefusal(refused, "scan.pcd", "--model-scale");
    EXPECT_TRUE(mentions(refused.err, std::string(" ") + model_size)) << refused.err;
    expectFound(*scene, findModel(path, *scene, {"--model-scale", factor}));
    report({"train", path, "-o", "unscaled.cue"});
    expectFound(*scene, findModel("unscaled.cue", *scene, {"--model-scale", factor}));
    report({"train", path, "--model-scale", factor, "-o", "scaled.cue"});
    expectFound(*scene, findModel("scaled.cue", *scene));
  }
}

TEST_F(Models, EachModelMayHaveItsOwnScale) {
  const Json found = findModel(saveMesh("ring.ply", simulate::ring()), fittings(),
                               {"-m", saveMesh("metres.ply", fittings().scaled(1e-3).model),
                                "--model-scale", "1", "--model-scale", "1000"});
  expectFound(fittings(), found);
  for (const Json& instance : found["instances"]) EXPECT_EQ(instance["model"], "metres");
}

TEST_F(Models, LargeTrianglesSliversAndUnweldedStlAreSampledByArea) {
  const Example example = symmetricPartOnTable(simulate::box());
  ASSERT_EQ(example.model.triangles.size(), 12U);
  for (const std::string& path :
       {saveMesh("twelve.ply", example.model), saveMesh("slivers.ply", slivered(example.model, 7)),
        saveStl("unwelded.stl", example.model, Encoding::kLittleEndian)}) {
    SCOPED_TRACE(path);
    expectFound(example, findModel(path, example));
  }
}

TEST_F(Models, WindingDoesNotMatter) {
  for (const std::size_t every : {1, 2}) {
    Example example = fittings();
    for (std::size_t i = 0; i < example.model.triangles.size(); i += every) {
      std::swap(example.model.triangles[i][0], example.model.triangles[i][1]);
    }
    expectFound(example, find(example));
  }
}

TEST_F(Models, HiddenInnerPartsDoNotCount) {
  const Example example = symmetricPartOnTable(simulate::box());
  Mesh assembly = example.model;
  for (const double size : {0.8, 0.6, 0.4}) append(assembly, simulate::scaled(example.model, size));
  expectFound(example, findModel(saveMesh("assembly.ply", assembly), example));
}

TEST_F(Models, SheetMetalIsFoundEitherWayUp) {
  const Mesh sheet = simulate::bracket();
  simulate::Scene scene = bareTable();
  scene.bodies.push_back(resting(sheet, turned(0.3, Vector3d::UnitZ()), -100, -30));
  scene.bodies.push_back(resting(sheet, turned(EIGEN_PI, Vector3d::UnitX()), 100, 30));
  const Example example = exampleOf(sheet, scene);
  expectFound(example, find(example));
}

TEST_F(Models, AModelCutFromAScanUsesItsViewpoint) {
  simulate::Scene scene = fittingScene();
  const auto is_part = [](const simulate::Body& body) { return body.model.has_value(); };
  std::ranges::find_if(scene.bodies, is_part)->mesh = simulate::box(1, 1, 1);
  std::ranges::find_if(scene.bodies, is_part)->model.reset();
  const Example earlier = exampleOf(simulate::pipeFitting(), scene);
  const Example cut_from = earlier.moved(earlier.poses[0].inverse());
  Scan cut;
  cut.viewpoint = cut_from.scan.viewpoint;
  for (std::size_t i = 0; i < earlier.labels.size(); ++i) {
    if (earlier.labels[i] == 1) cut.points.push_back(cut_from.scan.points[i]);
  }
  scene.world_from_camera = turned(0.15, Vector3d::UnitZ()) * scene.world_from_camera;
  const Example later = exampleOf(simulate::pipeFitting(), scene);
  expectFound(later, findModel(savePcd("cut.pcd", cut), later));

  report({"train", save("cut.xyz", rowsOf(cut.points)), "-o", "cut.cue", "--viewpoint",
          replaced(replaced(rowsOf({cut.viewpoint}), " ", ","), "\n", "")});
  expectFound(later, findModel("cut.cue", later));
}

TEST_F(Models, AClosedCloudNeedsNoNormals) {
  Scan cloud;
  cloud.points = widened(simulate::sampleSurface(fittings().model, 30000));
  expectFound(fittings(), findModel(savePcd("bare.pcd", cloud), fittings()));
  for (const double value : {0.0, double{NAN}}) {
    cloud.normals.assign(cloud.points.size(), Vector3d::Constant(value));
    expectFound(fittings(), findModel(savePcd("useless.pcd", cloud), fittings()));
  }
}

TEST_F(Models, AModelMayLieFarFromItsOrigin) {
  const Isometry3d away(Translation3d(40000, -25000, 9000));
  Example example = fittings();
  example.model = simulate::moved(example.model, away);
  for (Isometry3d& pose : example.poses) pose = pose * away.inverse();
  expectFound(example, find(example));
}

TEST_F(Models, AModelMayBeTenTimesDenserOrCoarserThanTheScene) {
  const double spacing = report({"info", savePcd("scan.pcd", fittings().scan)})["spacing"];
  const double at_scan_density = simulate::area(fittings().model) / (spacing * spacing);
  for (const double density : {10.0, 0.1}) {
    SCOPED_TRACE(density);
    Scan cloud;
    cloud.points =
        widened(simulate::sampleSurface(fittings().model, std::size_t(density * at_scan_density)));
    // The coarse cloud's points are further apart than the pipe's wall is thick, so it fixes the
    // surface only to within its own spacing.
    const double own_spacing = spacing / std::sqrt(density);
    const double diameter = simulate::diameter(fittings().model.vertices);
    expectFound(fittings(), findModel(savePcd("cloud.pcd", cloud), fittings()),
                std::max(kPoseTolerance, own_spacing / diameter));
  }
}

TEST_F(Models, SymmetricPartsAreReportedOnceAndNotInABareTable) {
  for (const Mesh& part : {simulate::ring(), simulate::cylinder(), simulate::box()}) {
    SCOPED_TRACE(part.triangles.size());
    const Example example = symmetricPartOnTable(part);
    expectFound(example, find(example));
    for (const double elevation : {55.0, 89.0}) {  // a table, and a wall seen head on
      const Example bare = exampleOf(part, bareTable(800, elevation));
      expectFound(bare, find(bare));
    }
  }
}

TEST_F(Models, TrainingReportsSymmetries) {
  const auto axes_of = [](const Mesh& mesh, int order) {
    Points axes;
    const Json trained = report({"train", saveMesh("part.ply", mesh), "-o", "part.cue"});
    for (const Json& symmetry : trained.at("symmetries")) {
      const std::array<double, 3> axis = symmetry["axis"];
      if (symmetry["order"] == order) axes.emplace_back(axis.data());
    }
    return axes;
  };
  for (const Mesh& round : {simulate::ring(), simulate::cylinder()}) {
    const Points axes = axes_of(round, 0);
    ASSERT_EQ(axes.size(), 1U);
    EXPECT_NEAR(std::abs(axes[0].z()), 1, 1e-3);
  }
  Vector3d sum = Vector3d::Zero();
  for (const Vector3d& axis : axes_of(simulate::box(), 2)) sum += axis.cwiseAbs();
  EXPECT_LT((sum - Vector3d::Ones()).norm(), 0.05) << sum;
  const Json fitting =
      report({"train", saveMesh("fitting.ply", fittings().model), "-o", "fitting.cue"});
  EXPECT_EQ(fitting.at("symmetries"), Json::array());
}

TEST_F(Models, OneThreeOrFiftyCopiesAreEachReportedOnce) {
  const Mesh part = simulate::figurine(3, 100, 40);
  const Eigen::Quaterniond lying = turned(1.2, Vector3d(1, 1, 0).normalized());
  Eigen::AlignedBox3d box;
  for (const Vector3d& vertex : widened(part.vertices)) box.extend(lying * vertex);
  for (const int copies : {1, 3, 50}) {
    SCOPED_TRACE(copies);
    simulate::Scene scene = bareTable(copies > 3 ? 1900 : 900, 88);
    const int columns = std::min(copies, 8);
    // Neighbours' boxes touch.
    for (int i = 0; i < copies; ++i) {
      const int row = i / columns - copies / columns / 2;
      scene.bodies.push_back(resting(part, lying,
                                     (i % columns - (columns - 1) / 2.0) * box.sizes().x(),
                                     row * box.sizes().y()));
    }
    const Example example =
        exampleOf(part, scene, copies > 3 ? simulate::structuredLight() : smallSensor());
    expectFound(example, find(example));
  }
}

}  // namespace
}  // namespace spincue::test
