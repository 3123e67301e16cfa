// Code that is loaded only when it is used, from a folder beside the program.
#pragma once

#include <string>

#include "io/cloud.h"
#include "io/file.h"

namespace spincue::io {

bool hasModule(const std::string& name);
// The address of one of the module's functions. The module stays loaded.
void* loadModule(const std::string& name, const char* function);

// The entry point of each reader in modules/. It runs in a child process.
extern "C" __attribute__((visibility("default"))) void spincue_read(const Input& input,
                                                                    const std::string& path,
                                                                    Cloud& cloud);

}  // namespace spincue::io
