#include "cli/commands.h"
#include "cli/search.h"

namespace spincue::cli {

ExitCode runFind(const Options& options) {
  Session session(options);
  Search search(session);
  return session.forEachInput([&](const std::string& path) {
    session.print(search.run(path, session.readCloud(path)).report);
  });
}

}  // namespace spincue::cli
