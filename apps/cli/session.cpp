#include "cli/session.h"

#include <algorithm>
#include <filesystem>
#include <iostream>

#include "cli/outputs.h"
#include "io/file.h"

namespace spincue::cli {

Session::Session(const Options& options) : options_(options) {
  if (!spincue_isa_supported(options.context.isa)) {
    throw UsageError("--isa: this CPU does not run that instruction set");
  }
  const std::size_t scales = options.model_scales.size();
  if (scales > 1 && scales != options.models.size()) {
    throw UsageError("--model-scale: give it once for all models, or once for each");
  }
  if (options.models.size() > SPINCUE_MAX_MODELS) {
    throw UsageError(io::join("--model: at most ", SPINCUE_MAX_MODELS, " at once"));
  }
  checkOutputs(options);

  spincue_context_options settings = options.context;
  settings.progress_user = &progress_;
  settings.progress = [](const char* stage, double done, void* bar) {
    static_cast<ProgressBar*>(bar)->show(stage, done);
    return true;
  };
  context_ = io::makeContext(settings);
  io::ReadOptions reading = options.reading;
  // These are the scenes'.
  reading.viewpoint.reset();
  reading.columns.reset();
  for (const std::string& path : options.models) addModel(path, reading);
}

void Session::check(spincue_status status) const {
  check(status, spincue_context_message(context()));
}

void Session::check(spincue_status status, const std::string& message) const {
  if (status == SPINCUE_OK) return;
  if (status != SPINCUE_SCALE_MISMATCH) {
    io::fail(message.empty() ? spincue_status_name(status) : message);
  }
  const std::vector<std::string>& paths = options_.models;
  const auto cad = std::ranges::find_if(paths, io::isReadInMillimetres);
  io::fail(message, cad == paths.end() ? "" : "; " + *cad + " is read in millimetres",
           "; pass --model-scale (0.001 for a model in mm and a scene in m, 1000 the other way)");
}

void Session::watch(const std::string& path, io::ReadOptions& reading) {
  progress_.setSubject(std::filesystem::path(path).filename());
  reading.progress = [this](double done) { progress_.show("read", done); };
}

io::Cloud Session::readCloud(const std::string& path) {
  io::ReadOptions reading = options_.reading;
  watch(path, reading);
  return io::readCloud(path, reading);
}

const spincue_model& Session::addModel(const std::string& path, io::ReadOptions reading,
                                       const std::function<void(const io::Cloud&)>& inspect) {
  const std::vector<double>& scales = options_.model_scales;
  const double scale = scales.empty() ? 1 : scales[std::min(models_.size(), scales.size() - 1)];
  watch(path, reading);
  owned_.push_back(io::readModel(context(), path, scale, reading, inspect));
  models_.push_back(owned_.back().get());
  names_.push_back(io::nameOf(path));
  return *models_.back();
}

void Session::print(const Report& report) {
  if (input_) input_->check();
  progress_.erase();
  std::cout << (options_.json ? io::lineOf(report.json) : report.text) << std::flush;
  if (options_.verbose) std::cerr << report.details;
}

ExitCode Session::forEachInput(const std::function<void(const std::string& path)>& work) {
  ExitCode code = kSuccess;
  for (const std::string& path : options_.inputs) {
    try {
      input_.emplace(path);
      io::blaming(path, [&] { work(path); });
    } catch (const io::FileError& error) {
      progress_.erase();
      printError(error.what());
      code = kBadInput;
    }
  }
  input_.reset();
  return code;
}

}  // namespace spincue::cli
