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

inline Error fileError(const std::string& path, int number) {
  return {SPINCUE_BAD_FILE, path + ": " + std::generic_category().message(number)};
}

/** A file's bytes. Mapping them keeps a huge file of the wrong kind from being read. */
class MappedFile {
 public:
  explicit MappedFile(const std::string& path) {
    const File file(std::fopen(path.c_str(), "rb"), std::fclose);
    struct stat facts {};
    if (!file || fstat(fileno(file.get()), &facts) != 0) throw fileError(path, errno);
    if (!S_ISREG(facts.st_mode)) throw Error(SPINCUE_BAD_FILE, path + ": not a regular file");
    if (facts.st_size == 0) throw Error(SPINCUE_BAD_FILE, path + ": the file is empty");
    size_ = static_cast<std::size_t>(facts.st_size);
    data_ = mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, fileno(file.get()), 0);
    if (data_ == MAP_FAILED) throw fileError(path, errno);
  }
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile() { munmap(data_, size_); }

  const void* data() const { return data_; }
  std::size_t size() const { return size_; }

 private:
  void* data_;
  std::size_t size_;
};

/** Writes beside `path` and renames, so that a failure leaves an existing file whole. As with a
 * plain write, a link is followed, and an existing file's permissions are obeyed and kept. */
inline void replaceFile(const std::string& path, const void* bytes, std::size_t size) {
  std::string target = path;
  struct stat old {};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (exists) {
    if (!S_ISREG(old.st_mode)) throw Error(SPINCUE_BAD_FILE, path + ": not a regular file");
    char resolved[PATH_MAX];
    if (access(path.c_str(), W_OK) != 0 || !realpath(path.c_str(), resolved))
      throw fileError(path, errno);
    target = resolved;
  }
  const std::string partial = target + ".partial" + std::to_string(std::random_device()());
  const File file(std::fopen(partial.c_str(), "wbx"), std::fclose);
  if (!file) throw fileError(path, errno);
  // Best effort: some file systems have no permissions.
  if (exists) fchmod(fileno(file.get()), old.st_mode);
  if (std::fwrite(bytes, 1, size, file.get()) != size || std::fflush(file.get()) != 0 ||
      fsync(fileno(file.get())) != 0 || std::rename(partial.c_str(), target.c_str()) != 0) {
    const int number = errno;
    std::remove(partial.c_str());
    throw fileError(path, number);
  }
}

}  // namespace detail
}  // namespace spincue
