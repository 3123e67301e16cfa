#include "bench/measure.h"

#include <fcntl.h>
#include <malloc.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <fstream>
#include <map>

#include "io/error.h"

namespace spincue::bench {
namespace {

constexpr double kMegabytesPerKibibyte = 1024 / 1e6;

double& figureNamed(Figures& figures, const std::string& name) {
  const auto found = std::find_if(figures.begin(), figures.end(),
                                  [&](const auto& figure) { return figure.first == name; });
  return found != figures.end() ? found->second : figures.emplace_back(name, 0).second;
}

}  // namespace

double median(std::vector<double> values) {
  if (values.empty()) return std::nan("");
  std::sort(values.begin(), values.end());
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

Figures medians(const std::vector<Figures>& runs) {
  Figures result;
  std::map<std::string, std::vector<double>> values;
  for (const Figures& run : runs) {
    for (const auto& [name, value] : run) {
      figureNamed(result, name);
      values[name].push_back(value);
    }
  }
  for (auto& [name, value] : result) value = median(values[name]);
  return result;
}

void Stopwatch::lap(const std::string& stage) {
  figureNamed(stages_, stage) += since(last_lap_);
  last_lap_ = Clock::now();
}

void resetPeakMemory() {
  malloc_trim(0);
  if (!(std::ofstream("/proc/self/clear_refs") << "5" << std::flush)) {
    io::fail("cannot reset the peak of memory through /proc/self/clear_refs");
  }
}

double peakMegabytes() {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word;) {
    if (word == "VmHWM:" && status >> word) return std::stod(word) * kMegabytesPerKibibyte;
  }
  io::fail("cannot read the peak of memory from /proc/self/status");
}

ScratchFolder::ScratchFolder() {
  std::string pattern = std::filesystem::temp_directory_path() / "spincue-bench-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw io::FileError(pattern, std::strerror(errno));
  path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

CommandRun runSpincue(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), SPINCUE_PROGRAM);
  std::vector<char*> words(arguments.size() + 1);
  std::transform(arguments.begin(), arguments.end(), words.begin(),
                 [](std::string& word) { return word.data(); });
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
    io::fail("spincue ", arguments[1], " failed");
  }
  CommandRun run{{}, watch.milliseconds(), usage.ru_maxrss * kMegabytesPerKibibyte};
  std::getline(std::ifstream(output), run.output, '\0');
  return run;
}

}  // namespace spincue::bench
