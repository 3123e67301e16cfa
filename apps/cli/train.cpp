#include "cli/advice.h"
#include "cli/commands.h"
#include "cli/outputs.h"
#include "cli/session.h"
#include "io/file.h"
#include "picture/picture.h"

namespace spincue::cli {

ExitCode runTrain(const Options& options) {
  Session session(options);
  return session.forEachInput([&](const std::string& path) {
    const Stopwatch stopwatch;
    std::optional<io::Cloud> scan;
    const spincue_model& model =
        session.addModel(path, options.reading, [&](const io::Cloud& read) {
          if (read.triangles.empty()) scan = read;
        });
    const double milliseconds = stopwatch.milliseconds();
    const std::string output = outputFor(options.output, path);
    io::writeModel(session.context(), model, output);
    if (!options.png.empty()) {
      picture::drawModel(session.context(), model, io::nameOf(path), outputFor(options.png, path));
    }
    Report report;
    report.json = {{"model", io::nameOf(path)}, {"output", output}, {"milliseconds", milliseconds}};
    report.text =
        io::join(path, ": trained in ", fixed(milliseconds, 0), " ms, saved as ", output, '\n');
    if (options.model_scales.empty()) report.addUnit(path);
    report.addModel(model);
    if (scan) explainTable(session, *scan, report);
    session.print(report);
  });
}

}  // namespace spincue::cli
