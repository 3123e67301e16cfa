#include "bench/command.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>

#include "bench/measure.h"
#include "io/error.h"

namespace spincue::bench {

ScratchFolder::ScratchFolder() {
  std::string pattern = std::filesystem::temp_directory_path() / "spincue-bench-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw io::FileError(pattern, std::strerror(errno));
  path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

CommandRun runProgram(const std::string& name, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), std::filesystem::path(SPINCUE_PROGRAMS) / name);
  std::vector<char*> words(arguments.size() + 1);
  std::ranges::transform(arguments, words.begin(), [](std::string& word) { return word.data(); });
  const ScratchFolder folder;
  const std::string output = folder / "output";
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output.c_str(), O_WRONLY | O_CREAT,
                                   S_IRUSR | S_IWUSR);
  resetPeakMemory();  // the child inherits this process's peak
  const Stopwatch watch;
  pid_t child = 0;
  const int error = posix_spawn(&child, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw io::FileError(arguments[0], std::strerror(error));
  int status = 0;
  rusage usage{};
  if (wait4(child, &status, 0, &usage) != child || status != 0) {
    io::fail(name, ' ', arguments[1], " failed");
  }
  CommandRun run{{}, watch.milliseconds(), usage.ru_maxrss * kMegabytesPerKibibyte};
  std::getline(std::ifstream(output), run.output, '\0');
  return run;
}

}  // namespace spincue::bench
