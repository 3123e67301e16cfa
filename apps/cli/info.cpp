#include <Eigen/Geometry>

#include "cli/commands.h"
#include "cli/session.h"
#include "io/file.h"

namespace spincue::cli {
namespace {

using io::join;

void addFields(const io::Cloud& cloud, Report& report) {
  std::string names;
  for (const io::Field& field : cloud.fields) {
    report.json["fields"].push_back(field.name);
    names += field.name + ' ';
  }
  const bool is_double = cloud.view().scalar == SPINCUE_FLOAT64;
  report.json["coordinates"] = is_double ? "float64" : "float32";
  report.addRow("fields", join(names, "(coordinates ", is_double ? "float64" : "float32", ')'));
}

void addBox(const io::Cloud& cloud, Report& report) {
  const spincue_cloud points = cloud.view();
  Eigen::AlignedBox3d box;
  for (std::size_t i = 0; i < cloud.count; ++i) {
    const io::Point point = io::pointAt(points, i);
    // The origin is a missing return in a scan, but a corner like any other in a mesh.
    if (io::isReturn(point) || (point == io::Point{} && !cloud.triangles.empty())) {
      box.extend(Eigen::Vector3d(point.data()));
    }
  }
  if (box.isEmpty()) return;
  const auto list = [](const Eigen::Vector3d& corner) {
    return Json{corner[0], corner[1], corner[2]};
  };
  report.json["box"] = {list(box.min()), list(box.max())};
  const double size = box.diagonal().norm();
  report.addRow("box",
                position(box.min().data(), size) + "  to  " + position(box.max().data(), size));
}

void addScan(const Session& session, const io::Cloud& cloud, Report& report) {
  const spincue_cloud points = cloud.view();
  spincue_scene_report scene{};
  session.check(spincue_scene_describe(session.context(), &points, &scene));
  report.json.update({{"valid_points", scene.valid_points},
                      {"width", cloud.width},
                      {"extent", scene.extent},
                      {"spacing", scene.scan_spacing},
                      {"noise", scene.noise},
                      {"viewpoint", scene.has_viewpoint ? Json(scene.viewpoint) : Json()}});
  report.addRow("valid", counted(scene.valid_points, "point"));
  report.addRow("layout", cloud.width > 0
                              ? join("organized, ", cloud.width, " x ", cloud.count / cloud.width)
                              : "unorganized");
  report.addRow("extent", rounded(scene.extent));
  report.addRow("spacing", rounded(scene.scan_spacing));
  report.addRow("noise", rounded(scene.noise));
  report.addRow("viewpoint", scene.has_viewpoint ? position(scene.viewpoint, scene.extent)
                                                 : "none fits the points");
}

}  // namespace

ExitCode runInfo(const Options& options) {
  Session session(options);
  return session.forEachInput([&](const std::string& path) {
    Report report;
    report.json = {{"file", path}, {"kind", "model"}};
    if (io::extensionOf(path) == ".cue") {
      report.text = path + ": a trained model\n";
      report.addModel(*io::readModel(session.context(), path));
      session.print(report);
      return;
    }
    const io::Cloud cloud = session.readCloud(path);
    const std::size_t triangles = cloud.triangles.size() / 3;
    report.json.update({{"kind", triangles > 0 ? "mesh" : "cloud"}, {"points", cloud.count}});
    report.text = join(
        path,
        triangles > 0 ? ": a mesh of " + counted(triangles, "triangle") + " on " : ": a cloud of ",
        counted(cloud.count, "point"), '\n');
    addFields(cloud, report);
    report.addUnit(path);
    addBox(cloud, report);
    if (triangles > 0) {
      report.json["triangles"] = triangles;
      report.addModel(*io::trainModel(session.context(), cloud));
    } else {
      addScan(session, cloud, report);
    }
    session.print(report);
  });
}

}  // namespace spincue::cli
