#include "cli/report.h"

#include <spincue/spincue.h>

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <iostream>

#include "io/read.h"

namespace spincue::cli {
namespace {

using io::join;

std::size_t characters(const std::string& utf8) {
  return std::ranges::count_if(utf8, [](char byte) { return (byte & 0xC0) != 0x80; });
}

void addSymmetries(const spincue_model_info& info, Report& report) {
  Json& list = report.json["symmetries"] = Json::array();
  for (std::size_t i = 0; i < info.symmetry_count; ++i) {
    const spincue_symmetry& symmetry = info.symmetries[i];
    list.push_back({{"axis", symmetry.axis}, {"order", symmetry.order}});
    report.addRow("symmetry",
                  join(symmetry.order == 0 ? "any angle" : join(symmetry.order, "-fold"), " about ",
                       position(symmetry.axis, 10)));
  }
  if (list.empty()) report.addRow("symmetry", "none");
}

void addWords(const spincue_words_info& words, Report& report) {
  std::vector<int> kept;
  for (int word = 0; word < SPINCUE_WORD_COUNT; ++word) {
    if (words.kept[word]) kept.push_back(word);
  }
  report.json["words"] = {{"total", SPINCUE_WORD_COUNT},
                          {"kept_count", words.kept_count},
                          {"kept", kept},
                          {"components", words.components},
                          {"variance_share", words.variance_share},
                          {"duality_gap", words.gap},
                          {"spin_radius", words.spin.radius}};
  report.addRow("words", join(words.kept_count, " of ", SPINCUE_WORD_COUNT, " kept, with ",
                              fixed(100 * words.variance_share, 0), "% of the variance"));
}

}  // namespace

void Report::addRow(const std::string& label, const std::string& value) {
  text += join("  ", std::left, std::setw(11), label, value, '\n');
}

void Report::addNote(const std::string& note) {
  json["notes"].push_back(note);
  text += join("  ", note, '\n');
}

void Report::addStageTimes(const StageTimes& milliseconds) {
  details += "  milliseconds:";
  for (const auto& [stage, time] : milliseconds) {
    json["stage_milliseconds"][stage] = time;
    details += join(' ', stage, ' ', fixed(time, 1));
  }
  details += '\n';
}

void Report::addScene(const spincue_scene_report& scene) {
  details += join("  ", counted(scene.valid_points, "valid point"), ", extent ",
                  rounded(scene.extent), ", spacing ", rounded(scene.scan_spacing), ", noise ",
                  rounded(scene.noise), ", voxel ", rounded(scene.voxel), ", viewpoint ",
                  scene.has_viewpoint ? position(scene.viewpoint, scene.extent) : "none", '\n');
  StageTimes times;
  for (int stage = 0; stage < SPINCUE_STAGE_COUNT; ++stage) {
    times.emplace_back(spincue_stage_name(static_cast<spincue_stage>(stage)),
                       scene.stage_milliseconds[stage]);
  }
  addStageTimes(times);
}

void Report::addUnit(const std::string& path) {
  if (!io::isReadInMillimetres(path)) return;
  json["unit"] = "mm";
  addRow("unit", "millimetres, converted from the unit that the file states");
}

void Report::addModel(const spincue_model& model) {
  const spincue_model_info info = spincue_model_describe(&model);
  json.update({{"diameter", info.diameter},
               {"centre", info.centre},
               {"closed", info.closed},
               {"surface_points", info.surface_points},
               {"surface_spacing", info.spacing}});
  addRow("diameter", rounded(info.diameter));
  addRow("centre", position(info.centre, info.diameter));
  addRow("surface", join(info.closed ? "closed, " : "open, ", counted(info.surface_points, "point"),
                         ' ', rounded(info.spacing), " apart"));
  addSymmetries(info, *this);
  const spincue_words_info words = spincue_model_words(&model);
  addWords(words, *this);
  details += join("  ", info.pair_entries, " pairs in the voting table, spin image radius ",
                  rounded(words.spin.radius), '\n');
}

std::string fixed(double value, int decimals) {
  const std::string text = join(std::fixed, std::setprecision(decimals), value);
  return text[0] == '-' && text.find_first_not_of("-0.") == std::string::npos ? text.substr(1)
                                                                              : text;
}

std::string rounded(double length) {
  return length >= 1e4 && length < 1e9 ? fixed(length, 0) : join(std::setprecision(4), length);
}

std::string position(const double* xyz, double size) {
  const int decimals = size > 0 ? int(std::clamp(4 - std::floor(std::log10(size)), 0.0, 12.0)) : 3;
  return join(fixed(xyz[0], decimals), ' ', fixed(xyz[1], decimals), ' ', fixed(xyz[2], decimals));
}

std::string counted(std::size_t count, const std::string& noun) {
  return join(count, ' ', noun, count == 1 ? "" : "s");
}

std::string table(const std::vector<std::vector<std::string>>& rows) {
  std::vector<std::size_t> widths(rows[0].size());
  for (auto row = rows.begin() + 1; row != rows.end(); ++row) {
    for (std::size_t i = 0; i < row->size(); ++i) {
      if ((*row)[i].empty()) continue;
      widths[i] = std::max({widths[i], characters((*row)[i]), characters(rows[0][i])});
    }
  }
  std::string text;
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (widths[i] > 0) text.append("  " + row[i]).append(widths[i] - characters(row[i]), ' ');
    }
    text.erase(text.find_last_not_of(' ') + 1) += '\n';
  }
  return text;
}

void printError(std::string message) {
  std::ranges::replace_if(message, [](unsigned char c) { return c < ' '; }, '?');
  std::cerr << "spincue: " + message + '\n';
}

}  // namespace spincue::cli
