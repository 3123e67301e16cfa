#include "io/module.h"

#include <dlfcn.h>

#include <filesystem>

#include "io/error.h"

namespace spincue::io {
namespace {

// Relative to the program, so that an installed prefix can be moved.
std::filesystem::path pathOf(const std::string& name) {
  return std::filesystem::canonical("/proc/self/exe").parent_path() / SPINCUE_MODULES /
         (name + ".so");
}

}  // namespace

bool hasModule(const std::string& name) { return std::filesystem::exists(pathOf(name)); }

void* loadModule(const std::string& name, const char* function) {
  void* module = dlopen(pathOf(name).c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* entry = module != nullptr ? dlsym(module, function) : nullptr;
  if (entry == nullptr) fail("cannot load a part of spincue: ", dlerror());
  return entry;
}

}  // namespace spincue::io
