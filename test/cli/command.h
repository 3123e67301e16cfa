// Runs the spincue program as a user would, in a folder that belongs to one test.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace spincue::test {

using Json = nlohmann::json;
using Arguments = std::vector<std::string>;

struct Outcome {
  int code = 0;  // negative: killed by that signal
  std::string out;
  std::string err;
  long peak_kilobytes = 0;

  // Standard output, a line at a time.
  std::vector<Json> json() const;
};

// `prepare` runs in the new process, just before the program.
Outcome spincue(const Arguments& arguments, const std::function<void()>& prepare = {});
// The one line of JSON from a run that must succeed in silence.
Json report(Arguments arguments);

Arguments operator+(Arguments first, const Arguments& second);
std::string contents(const std::string& path);
// Returns the path.
std::string save(const std::string& path, const std::string& bytes);
bool mentions(const std::string& text, const std::string& part);
std::string replaced(const std::string& text, const std::string& from, const std::string& to);

// Exit code 1, no output and no large allocation, and one line that names the file and the cause.
void expectRefusal(const Outcome& outcome, const std::string& file, const std::string& cause);

class InFolder : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

 private:
  std::filesystem::path folder_;
};

}  // namespace spincue::test
