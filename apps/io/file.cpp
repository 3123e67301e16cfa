#include "io/file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <filesystem>
#include <random>
#include <system_error>
#include <utility>

#include "io/error.h"
#include "io/text.h"

namespace spincue::io {
namespace {

namespace fs = std::filesystem;

std::atomic<const char*> unfinished{nullptr};  // the scratch file being written

std::string errnoText() { return std::generic_category().message(errno); }

}  // namespace

Input mapFile(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) fail("cannot read: ", errnoText());
  if (S_ISDIR(status.st_mode)) fail("is a folder, not a file");
  if (!S_ISREG(status.st_mode)) fail("is not a regular file");
  if (status.st_size == 0) fail("the file is empty");
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) fail("cannot read: ", errnoText());
  const auto size = static_cast<std::size_t>(status.st_size);
  void* memory = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  const std::string cause = errnoText();
  close(descriptor);
  if (memory == MAP_FAILED) fail("cannot read: ", cause);
  return {{static_cast<const char*>(memory), size},
          {memory, [size](void* mapped) { munmap(mapped, size); }},
          {}};
}

std::string nameOf(const std::string& path) { return fs::path(path).stem(); }

std::string extensionOf(const std::string& path) {
  return lowerCase(fs::path(path).extension().string());
}

OutputFile::OutputFile(const std::string& path) : path_(path), target_(path) {
  struct stat existing {};
  const bool exists = stat(path.c_str(), &existing) == 0;
  if (exists && !S_ISREG(existing.st_mode)) {
    file_ = std::fopen(path.c_str(), "wb");
  } else {
    // A rename would replace even a write-protected file.
    if (exists && access(path.c_str(), W_OK) != 0) failWithErrno();
    if (exists) target_ = fs::canonical(path).string();
    scratch_ = fs::path(target_).replace_filename(join(".spincue-", std::random_device()()));
    file_ = std::fopen(scratch_.c_str(), "wbx");
    if (file_ != nullptr && exists) fchmod(fileno(file_), existing.st_mode & 0777U);
  }
  if (file_ == nullptr) failWithErrno();
  unfinished = scratch_.c_str();
}

OutputFile::~OutputFile() {
  if (file_ != nullptr) (void)std::fclose(file_);
  if (!scratch_.empty()) unlink(scratch_.c_str());
  unfinished = nullptr;
}

void OutputFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) failWithErrno();
}

void OutputFile::commit() {
  if (std::fflush(file_) != 0) failWithErrno();
  if (!scratch_.empty() && fsync(fileno(file_)) != 0) failWithErrno();
  if (std::fclose(std::exchange(file_, nullptr)) != 0) failWithErrno();
  if (!scratch_.empty() && std::rename(scratch_.c_str(), target_.c_str()) != 0) failWithErrno();
  scratch_.clear();
}

void OutputFile::failWithErrno() const { throw FileError(path_, "cannot write: " + errnoText()); }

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
