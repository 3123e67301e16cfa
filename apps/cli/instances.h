// Instances and rejected candidates, as a table and as JSON.
#pragma once

#include "cli/session.h"

namespace spincue::cli {

// `verb` says what was done to them, such as "found".
Report reportInstances(const Session& session, const std::string& path, const char* verb,
                       const std::vector<spincue_instance>& instances, double milliseconds);

void addRejections(const Session& session, const std::vector<spincue_rejection>& rejections,
                   Report& report);

}  // namespace spincue::cli
