// A result in words for people and as JSON for programs.
#pragma once

#include <spincue/spincue.h>

#include <string>
#include <vector>

#include "io/result_line.h"
#include "timing/stopwatch.h"

namespace spincue::cli {

using io::Json;

struct Report {
  Json json = Json::object();
  std::string text;
  std::string details;  // for --verbose

  // A line of a two-column description.
  void addRow(const std::string& label, const std::string& value);
  // A sentence under the result, and an item of the JSON's "notes".
  void addNote(const std::string& note);
  void addStageTimes(const StageTimes& milliseconds);
  // What the core derived from a scene, and its stage times.
  void addScene(const spincue_scene_report& scene);
  // For a file that states one.
  void addUnit(const std::string& path);
  void addModel(const spincue_model& model);
};

std::string fixed(double value, int decimals);
// Four significant digits, for a length in any unit.
std::string rounded(double length);
// A position to about a ten-thousandth of `size`, however far from the origin.
std::string position(const double* xyz, double size);
// "1 point", "2 points".
std::string counted(std::size_t count, const std::string& noun);
// Pads each column to its widest cell. One with nothing under its heading is left out.
std::string table(const std::vector<std::vector<std::string>>& rows);

void printError(std::string message);

}  // namespace spincue::cli
