// What a command keeps from its first file to its last: one context, and the models.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "cli/options.h"
#include "cli/progress.h"
#include "cli/report.h"
#include "io/file.h"
#include "io/model.h"

namespace spincue::cli {

class Session {
 public:
  explicit Session(const Options& options);

  const Options& options() const { return options_; }
  spincue_context* context() const { return context_.get(); }
  // Throws the core's message unless `status` is SPINCUE_OK.
  void check(spincue_status status) const;
  void check(spincue_status status, const std::string& message) const;

  io::Cloud readCloud(const std::string& path);
  // Loads or trains the next model, at its scale. `reading` is for a model that is a scan, and
  // `inspect` is as for io::readModel.
  const spincue_model& addModel(const std::string& path, io::ReadOptions reading,
                                const std::function<void(const io::Cloud&)>& inspect = {});
  const std::vector<const spincue_model*>& models() const { return models_; }
  const std::vector<std::string>& modelNames() const { return names_; }
  const std::string& modelName(std::size_t index) const { return names_[index]; }

  // Prints the report as JSON or as text, as the options say. Throws instead if the input has
  // been rewritten meanwhile, since the report is then of a scan that is gone.
  void print(const Report& report);
  // Runs `work` on each input. One that fails is reported, and the others still run.
  ExitCode forEachInput(const std::function<void(const std::string& path)>& work);

 private:
  void watch(const std::string& path, io::ReadOptions& reading);

  const Options& options_;
  std::optional<io::FileStamp> input_;  // the one in hand
  ProgressBar progress_;
  io::Context context_;
  std::vector<io::Model> owned_;
  std::vector<const spincue_model*> models_;
  std::vector<std::string> names_;
};

}  // namespace spincue::cli
