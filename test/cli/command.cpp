#include "command.h"

#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <iostream>
#include <sstream>

namespace spincue::test {

std::vector<Json> Outcome::json() const {
  std::vector<Json> lines;
  std::istringstream stream(out);
  for (std::string line; std::getline(stream, line);) lines.push_back(Json::parse(line));
  return lines;
}

Outcome spincue(const Arguments& arguments, const std::function<void()>& prepare) {
  // A child's own peak would include the memory of the test that forked it.
  Arguments words = Arguments{GNU_TIME, "-q", "-f", "%M", "-o", "../peak", SPINCUE} + arguments;
  std::vector<char*> argv;
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    if (std::freopen("../out", "w", stdout) == nullptr) _exit(126);
    if (std::freopen("../err", "w", stderr) == nullptr) _exit(126);
    if (prepare) prepare();
    execv(argv[0], argv.data());
    _exit(127);
  }
  int status = 0;
  waitpid(child, &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), contents("../out"),
          contents("../err"), std::stol("0" + contents("../peak"))};
}

Json report(Arguments arguments) {
  arguments.emplace_back("--json");
  const Outcome outcome = spincue(arguments);
  if (outcome.code != 0 || !outcome.err.empty() || outcome.json().size() != 1) {
    throw std::runtime_error("exit code " + std::to_string(outcome.code) + ": " + outcome.err);
  }
  return outcome.json()[0];
}

Arguments operator+(Arguments first, const Arguments& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::string contents(const std::string& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

std::string save(const std::string& path, const std::string& bytes) {
  std::ofstream(path, std::ios::binary) << bytes;
  return path;
}

bool mentions(const std::string& text, const std::string& part) { return text.contains(part); }

std::string replaced(const std::string& text, const std::string& from, const std::string& to) {
  std::string result;
  std::size_t done = 0;
  for (std::size_t at = 0; (at = text.find(from, done)) != std::string::npos;
       done = at + from.size()) {
    result.append(text, done, at - done).append(to);
  }
  return result.append(text, done);
}

void expectRefusal(const Outcome& outcome, const std::string& file, const std::string& cause) {
  SCOPED_TRACE(file + " gave: " + outcome.err);
  EXPECT_EQ(outcome.code, 1);
  EXPECT_EQ(outcome.out, "");
  EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1);
  EXPECT_TRUE(mentions(outcome.err, file + ": "));
  EXPECT_TRUE(mentions(outcome.err, cause)) << "expected: " << cause;
  EXPECT_LT(outcome.peak_kilobytes, 300000);
}

void InFolder::SetUp() {
  std::string name = std::filesystem::temp_directory_path() / "spincue-test-XXXXXX";
  ASSERT_NE(mkdtemp(name.data()), nullptr);
  folder_ = name;
  std::filesystem::create_directory(folder_ / "work");
  std::filesystem::current_path(folder_ / "work");
}

void InFolder::TearDown() {
  std::filesystem::current_path(folder_.parent_path());
  if (HasFailure()) {
    std::cout << "The test's files are in " << folder_ / "work" << '\n';
  } else {
    std::filesystem::remove_all(folder_);
  }
}

}  // namespace spincue::test
