#include "cli/advice.h"
#include "cli/commands.h"
#include "cli/outputs.h"
#include "cli/views.h"
#include "io/write.h"

namespace spincue::cli {

ExitCode runCue(const Options& options) {
  Session session(options);
  return session.forEachInput([&](const std::string& path) {
    const io::Cloud scene = session.readCloud(path);
    picture::Findings findings;
    const Stopwatch stopwatch;
    const spincue_cue_result result = cueScene(session, scene, wantsViews(options), findings);
    const double milliseconds = stopwatch.milliseconds();
    if (!options.output.empty()) {
      io::Cloud points = scene;
      points.triangles.clear();
      points.width = 0;
      io::writeCloud(outputFor(options.output, path), points, findings.kept.data());
    }
    Report report;
    report.json = {{"scene", path},
                   {"points", scene.count},
                   {"kept", result.kept_count},
                   {"milliseconds", milliseconds},
                   {"valid_points", result.scene.valid_points}};
    report.text = io::join(path, ": kept ", result.kept_count, " of ",
                           counted(result.scene.valid_points, "point"), " in ",
                           fixed(milliseconds, 1), " ms\n");
    report.addScene(result.scene);
    explainCue(session, result, report);
    writeViews(options, path, scene, findings, report);
    session.print(report);
  });
}

}  // namespace spincue::cli
