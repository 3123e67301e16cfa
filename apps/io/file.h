// Files as bytes: read into memory, and written whole or not at all.
#pragma once

#include <spincue/detail/file.h>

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

// Tells whether a file is written to in place. One that another has replaced by name is not.
class FileStamp {
 public:
  explicit FileStamp(const std::string& path);
  // Throws if the file has been written to since.
  void check() const;

 private:
  std::string path_;
  struct stat facts_{};
};

// A copy, not a mapping: a camera's program may rewrite the file at any moment. `check_start` sees
// the first few kilobytes before the rest is read. Either function may be empty.
Input readFile(const std::string& path, const std::function<void(double done)>& progress = {},
               const std::function<void(std::string_view start)>& check_start = {});

// A model's or a scene's name is its file's stem.
std::string nameOf(const std::string& path);
// In lower case, with its dot.
std::string extensionOf(const std::string& path);

// Takes the place of `path` only on commit(). A device or a pipe is written straight to.
class OutputFile {
 public:
  explicit OutputFile(const std::string& path);
  ~OutputFile();

  void write(std::string_view bytes) { file_.write(bytes.data(), bytes.size()); }
  void commit() { file_.commit(); }

 private:
  detail::OutputFile file_;
};

// For a program that writes one file at a time: an interrupt then leaves no partial file behind,
// and a write past the file size limit fails like any other.
void cleanUpOnSignals();

void writeFile(const std::string& path, std::string_view bytes);

}  // namespace spincue::io
