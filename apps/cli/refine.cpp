#include "cli/commands.h"
#include "cli/poses.h"
#include "cli/search.h"

namespace spincue::cli {

ExitCode runRefine(const Options& options) {
  Session session(options);
  const PoseFile poses(options.poses, session.modelNames());
  Search search(session);
  return session.forEachInput([&](const std::string& path) {
    session.print(search.refine(path, session.readCloud(path), poses.instancesFor(path)).report);
  });
}

}  // namespace spincue::cli
