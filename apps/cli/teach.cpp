#include "cli/commands.h"
#include "cli/session.h"
#include "picture/picture.h"

namespace spincue::cli {
namespace {

using io::join;

picture::TaughtScan cutOut(const Session& session, const std::string& path,
                           const io::Cloud& cloud) {
  picture::TaughtScan scan{io::nameOf(path), cloud.view(), {}, {}, false};
  scan.labels.resize(cloud.count);
  spincue_cut_out_result result{};
  session.check(spincue_cut_out(session.context(), &scan.points, scan.labels.data(), &result));
  if (result.part_points == 0) {
    io::fail("shows no part with a flat table all round it: lay the part alone on a table, in the ",
             "middle of the view");
  }
  session.check(spincue_scene_describe(session.context(), &scan.points, &scan.measured));
  return scan;
}

void addViews(const std::vector<std::string>& paths, const std::vector<spincue_taught_view>& views,
              Report& report) {
  for (std::size_t i = 0; i < views.size(); ++i) {
    Json& view = report.json["scans"].emplace_back(Json{
        {"scan", paths[i]}, {"part_points", views[i].part_points}, {"joined", views[i].joined}});
    if (views[i].joined) {
      view["pose"] = io::rowsOf(views[i].scene_from_model);
    } else {
      report.addNote(join(paths[i], " is left out: it shares too little with the other scans, or ",
                          "shows another part; add a scan from between them"));
    }
  }
}

}  // namespace

ExitCode runTeach(const Options& options) {
  Session session(options);
  std::vector<io::Cloud> clouds;
  std::vector<spincue_cloud> points;
  std::vector<picture::TaughtScan> scans;
  const ExitCode code = session.forEachInput([&](const std::string& path) {
    clouds.push_back(session.readCloud(path));
    points.push_back(clouds.back().view());
    scans.push_back(cutOut(session, path, clouds.back()));
  });
  if (code != kSuccess) return code;

  std::vector<spincue_taught_view> views(scans.size());
  spincue_model* made = nullptr;
  const Stopwatch stopwatch;
  session.check(
      spincue_teach(session.context(), points.data(), points.size(), views.data(), &made));
  const double milliseconds = stopwatch.milliseconds();
  const io::Model model(made, spincue_model_destroy);
  io::writeModel(session.context(), *model, options.output);
  std::size_t joined = 0;
  for (std::size_t i = 0; i < scans.size(); ++i) {
    scans[i].is_joined = views[i].joined;
    joined += views[i].joined ? 1 : 0;
  }
  const std::string name = io::nameOf(options.output);
  if (!options.png.empty())
    picture::drawTeaching(session.context(), *model, name, scans, options.png);

  Report report;
  report.json = {{"model", name}, {"output", options.output}, {"milliseconds", milliseconds}};
  report.text = join(options.output, ": taught from ", joined, " of ",
                     counted(scans.size(), "scan"), " in ", fixed(milliseconds, 0), " ms\n");
  report.addModel(*model);
  addViews(options.inputs, views, report);
  session.print(report);
  return kSuccess;
}

}  // namespace spincue::cli
