#include "io/file.h"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <filesystem>

#include "io/text.h"

namespace spincue::io {
namespace {

namespace fs = std::filesystem;

std::atomic<const char*> unfinished{nullptr};  // the scratch file being written

}  // namespace

Input mapFile(const std::string& path) {
  const auto file = std::make_shared<const detail::MappedFile>(path);
  return {{file->data(), file->size()}, file, {}};
}

std::string nameOf(const std::string& path) { return fs::path(path).stem(); }

std::string extensionOf(const std::string& path) {
  return lowerCase(fs::path(path).extension().string());
}

OutputFile::OutputFile(const std::string& path)
    : file_(path, detail::OutputFile::Streams::kWriteTo) {
  unfinished = file_.scratchPath().c_str();
}

OutputFile::~OutputFile() { unfinished = nullptr; }

void cleanUpOnSignals() {
  std::signal(SIGXFSZ, SIG_IGN);
  const auto clean_up = [](int signal) {
    if (const char* path = unfinished.load()) unlink(path);
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  };
  for (const int signal : {SIGHUP, SIGINT, SIGTERM}) {
    // One that the caller ignores, as nohup does, stays ignored.
    if (std::signal(signal, clean_up) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

void writeFile(const std::string& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace spincue::io
