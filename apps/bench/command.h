// Runs one of the project's programs as a child, on files in a folder that is then removed.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace spincue::bench {

class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();
  std::string operator/(const std::string& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

struct CommandRun {
  std::string output;
  double milliseconds = 0;    // from start to exit
  double peak_megabytes = 0;  // at least what this process holds at the time
};

// Runs a program that was built with this one. Throws if it fails.
CommandRun runProgram(const std::string& name, std::vector<std::string> arguments);

}  // namespace spincue::bench
