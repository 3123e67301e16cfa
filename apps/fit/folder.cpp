#include "fit/folder.h"

#include <fstream>
#include <stdexcept>

namespace spincue::fit {
namespace {

namespace fs = std::filesystem;

// Each layout below is written once, for both of these.

class Writer {
 public:
  explicit Writer(const fs::path& path) : path_(path), part_(path.string() + ".part") {
    fs::create_directories(path.parent_path());
    file_.open(part_, std::ios::binary);
  }
  template <typename Item>
  void items(const Item* first, std::size_t count = 1) {
    file_.write(reinterpret_cast<const char*>(first), count * sizeof(Item));
  }
  template <typename List>
  void length(const List& list) {
    const std::size_t size = list.size();
    items(&size);
  }
  void finish() {
    file_.close();
    if (!file_) throw std::runtime_error("cannot write " + path_.string());
    fs::rename(part_, path_);
  }

 private:
  fs::path path_, part_;
  std::ofstream file_;
};

class Reader {
 public:
  explicit Reader(const fs::path& path) : path_(path), file_(path, std::ios::binary) {}
  template <typename Item>
  void items(Item* first, std::size_t count = 1) {
    if (!file_.read(reinterpret_cast<char*>(first), count * sizeof(Item))) fail();
  }
  template <typename List>
  void length(List& list) {
    std::size_t size = 0;
    items(&size);
    if (size > fs::file_size(path_)) fail();
    list.resize(size);
  }

 private:
  [[noreturn]] void fail() const {
    throw std::runtime_error("cannot read " + path_.string() + "; run `spincue-fit record`");
  }

  fs::path path_;
  std::ifstream file_;
};

template <typename File, typename List>
void list(File& file, List& values) {
  file.length(values);
  file.items(values.data(), values.size());
}

template <typename File, typename AnyTrial>
void layOutTrial(File& file, AnyTrial& trial) {
  file.length(trial.models);
  for (auto& shape : trial.models) {
    list(file, shape.mesh.vertices);
    list(file, shape.mesh.triangles);
    file.items(&shape.family);
    file.items(&shape.size);
  }
  file.length(trial.views);
  for (auto& view : trial.views) {
    file.items(&view.scan.width);
    list(file, view.scan.points);
    list(file, view.scan.truth);
    list(file, view.sought);
    file.items(&view.place);
    file.items(&view.camera);
  }
}

template <typename File, typename AnyRecording>
void layOutRecording(File& file, AnyRecording& recording) {
  file.items(&recording.trials);
  for (auto* lessons : {&recording.training, &recording.validation}) {
    for (auto& lesson : *lessons) {
      list(file, lesson.examples);
      list(file, lesson.features);
      list(file, lesson.profiles);
    }
  }
}

std::string featureNames() {
  std::string names;
  for (std::size_t question = 0; question < SC_QUESTIONS; ++question) {
    for (const Feature& feature : designOf(question).features) names += feature.name + ' ';
    names += '\n';
  }
  return names;
}

std::string trialName(std::size_t number) { return "trial-" + std::to_string(number); }
std::string modelsName(std::size_t number) { return "models-" + std::to_string(number); }

}  // namespace

bool Folder::hasTrial(std::size_t number) const { return fs::exists(path_ / trialName(number)); }

void Folder::save(std::size_t number, const Trial& trial) const {
  Writer file(path_ / trialName(number));
  layOutTrial(file, trial);
  file.finish();
}

Trial Folder::trial(std::size_t number) const {
  Reader file(path_ / trialName(number));
  Trial trial;
  layOutTrial(file, trial);
  return trial;
}

bool Folder::hasModels(std::size_t number) const { return fs::exists(path_ / modelsName(number)); }

void Folder::save(std::size_t number, const std::vector<ModelFile>& models) const {
  Writer file(path_ / modelsName(number));
  file.length(models);
  for (const ModelFile& model : models) list(file, model);
  file.finish();
}

std::vector<ModelFile> Folder::models(std::size_t number) const {
  Reader file(path_ / modelsName(number));
  std::vector<ModelFile> models;
  file.length(models);
  for (ModelFile& model : models) list(file, model);
  return models;
}

void Folder::save(const Recording& recording) const {
  Writer file(path_ / "examples");
  const std::string names = featureNames();
  list(file, names);
  layOutRecording(file, recording);
  file.finish();
}

Recording Folder::recording() const {
  Reader file(path_ / "examples");
  std::string names;
  list(file, names);
  if (names != featureNames())
    throw std::runtime_error("the examples have other features; run `spincue-fit record`");
  Recording recording;
  layOutRecording(file, recording);
  return recording;
}

}  // namespace spincue::fit
