// Files as bytes: mapped for reading, and written whole or not at all.
#pragma once

#include <cstdio>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace spincue::io {

// A file's contents. A cloud that points into them keeps `owner`.
struct Input {
  std::string_view bytes;
  std::shared_ptr<const void> owner;
  std::function<void(double done)> progress;  // may be empty
};

Input mapFile(const std::string& path);

// A model's or a scene's name is its file's stem.
std::string nameOf(const std::string& path);
// In lower case, with its dot.
std::string extensionOf(const std::string& path);

// Writes next to `path`, and takes its place only on commit().
class OutputFile {
 public:
  explicit OutputFile(const std::string& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  void commit();

 private:
  [[noreturn]] void failWithErrno() const;

  std::string path_;
  std::string target_;   // path_ with links followed
  std::string scratch_;  // empty when writing straight to a device or a pipe
  std::FILE* file_ = nullptr;
};

// For a program that writes one file at a time: an interrupt then leaves no partial file behind,
// and a write past the file size limit fails like any other.
void cleanUpOnSignals();

void writeFile(const std::string& path, std::string_view bytes);

}  // namespace spincue::io
