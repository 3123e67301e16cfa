#pragma once

#include <functional>

#include "io/cloud.h"

namespace spincue::io {

// Runs a library's reader in a child process, where it can neither print nor crash the program.
Cloud readIsolated(const std::function<Cloud()>& read);

}  // namespace spincue::io
