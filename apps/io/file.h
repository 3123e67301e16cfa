// Files as bytes: mapped for reading, and written whole or not at all.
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

Input mapFile(const std::string& path);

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
