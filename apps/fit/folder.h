// The folder in which one command leaves scans, models and examples for the next. Its files are the
// bytes of the structs, and only the same build reads them.
#pragma once

#include <filesystem>

#include "fit/examples.h"

namespace spincue::fit {

// One trial in five is kept out of training. Its shapes are not in any other.
inline bool isForValidation(std::size_t trial) { return trial % 5 == 4; }

struct Recording {
  std::size_t trials = 0;
  Lessons training, validation;
};

class Folder {
 public:
  explicit Folder(std::filesystem::path path) : path_(std::move(path)) {}

  [[nodiscard]] bool hasTrial(std::size_t number) const;
  void save(std::size_t number, const Trial& trial) const;
  [[nodiscard]] Trial trial(std::size_t number) const;

  [[nodiscard]] bool hasModels(std::size_t number) const;
  void save(std::size_t number, const std::vector<ModelFile>& models) const;
  [[nodiscard]] std::vector<ModelFile> models(std::size_t number) const;

  void save(const Recording& recording) const;
  // Throws if it was made for another list of features.
  [[nodiscard]] Recording recording() const;

 private:
  std::filesystem::path path_;
};

}  // namespace spincue::fit
