// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include <spincue/status.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <random>
#include <string>
#include <system_error>

namespace spincue {
namespace detail {

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

/** An error whose message starts with the file's path. */
class FileError : public Error {
 public:
  FileError(const std::string& path, const std::string& cause)
      : Error(SPINCUE_BAD_FILE, path + ": " + cause) {}
};

inline std::string errnoText() { return std::generic_category().message(errno); }

inline void checkRegular(const std::string& path, const struct stat& facts) {
  if (S_ISDIR(facts.st_mode)) throw FileError(path, "is a folder, not a file");
  if (!S_ISREG(facts.st_mode)) throw FileError(path, "is not a regular file");
}

/** A file's bytes. Mapping them keeps a huge file of the wrong kind from being read. */
class MappedFile {
 public:
  explicit MappedFile(const std::string& path) {
    const auto check = [&](bool ok) {
      if (!ok) throw FileError(path, "cannot read: " + errnoText());
    };
    // Before opening it, since opening a pipe waits for a writer.
    struct stat facts{};
    check(stat(path.c_str(), &facts) == 0);
    checkRegular(path, facts);
    if (facts.st_size == 0) throw FileError(path, "the file is empty");
    const File file(std::fopen(path.c_str(), "rbe"), std::fclose);
    check(file != nullptr);
    size_ = static_cast<std::size_t>(facts.st_size);
    data_ = mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, fileno(file.get()), 0);
    check(data_ != MAP_FAILED);
  }
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile() { munmap(data_, size_); }

  const char* data() const { return static_cast<const char*>(data_); }
  std::size_t size() const { return size_; }

 private:
  void* data_;
  std::size_t size_;
};

/** Writes beside `path`, and takes its place only on commit(). As with a plain write, a link is
 * followed, and an existing file's permissions are obeyed and kept. */
class OutputFile {
 public:
  /** What to do with a device or a pipe, which cannot be replaced. */
  enum class Streams { kRefuse, kWriteTo };

  OutputFile(const std::string& path, Streams streams) : path_(path), target_(path) {
    struct stat old{};
    const bool exists = stat(path.c_str(), &old) == 0;
    if (exists && streams == Streams::kRefuse) checkRegular(path, old);
    if (exists && !S_ISREG(old.st_mode)) {
      open(path, "wbe");
      return;
    }
    if (exists) {
      char resolved[PATH_MAX];
      // A rename would replace even a write-protected file.
      check(access(path.c_str(), W_OK) == 0 && realpath(path.c_str(), resolved) != nullptr);
      target_ = resolved;
    }
    const std::string folder = target_.substr(0, target_.rfind('/') + 1);
    scratch_ = folder + ".spincue-" + std::to_string(std::random_device()());
    open(scratch_, "wbxe");
    // Best effort: some file systems have no permissions.
    if (exists) fchmod(fileno(file_.get()), old.st_mode & 0777U);
  }
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile() {
    if (!committed_ && !scratch_.empty()) unlink(scratch_.c_str());
  }

  void write(const void* bytes, std::size_t size) {
    check(std::fwrite(bytes, 1, size, file_.get()) == size);
  }

  void commit() {
    check(std::fflush(file_.get()) == 0);
    check(scratch_.empty() || fsync(fileno(file_.get())) == 0);
    check(std::fclose(file_.release()) == 0);
    check(scratch_.empty() || std::rename(scratch_.c_str(), target_.c_str()) == 0);
    committed_ = true;
  }

  /** The unfinished file; empty for a device or a pipe. */
  const std::string& scratchPath() const { return scratch_; }

 private:
  void check(bool ok) const {
    if (!ok) throw FileError(path_, "cannot write: " + errnoText());
  }

  void open(const std::string& path, const char* mode) {
    file_.reset(std::fopen(path.c_str(), mode));
    check(file_ != nullptr);
  }

  std::string path_;
  std::string target_;  // path_ with links followed
  std::string scratch_;
  File file_{nullptr, std::fclose};
  bool committed_ = false;
};

}  // namespace detail
}  // namespace spincue
