#include "fit/commands.h"

#include <ctime>
#include <fstream>
#include <iomanip>

#include "fit/descent.h"
#include "fit/folder.h"
#include "fit/reader.h"
#include "fit/tally.h"

namespace spincue::fit {
namespace {

// Runs `job(number, context)` for each number below `count`, on all cores.
template <typename Job>
void inParallel(std::size_t count, const Job& job) {
  std::exception_ptr failure;
#pragma omp parallel
  {
    const Context context = makeContext();
#pragma omp for schedule(dynamic)
    for (std::size_t number = 0; number < count; ++number) {
      try {
        job(number, context.get());
      } catch (...) {
#pragma omp critical
        failure = std::current_exception();
      }
    }
  }
  if (failure) std::rethrow_exception(failure);
}

void note(std::ostream& log, const std::string& done) {
  log << std::setw(5) << std::clock() / CLOCKS_PER_SEC << " core-seconds: " << done << '\n'
      << std::flush;
}

void fitNetworks(std::size_t first, std::size_t last, Lessons& lessons, Networks& networks) {
  std::vector<std::pair<std::size_t, std::size_t>> fits;
  for (std::size_t question = first; question <= last; ++question) {
    if (question == SC_ASK_PROFILE) {
      networks[question] = fitReader(lessons[SC_ASK_POSE]);
      readProfiles(networks[question], lessons[SC_ASK_POSE]);
      continue;
    }
    const Design& design = designOf(question);
    networks.at(question).resize(1 + design.features.size(), design.fits * SC_UNITS);
    for (std::size_t fit = 0; fit < design.fits; ++fit) fits.emplace_back(question, fit);
  }
  inParallel(fits.size(), [&](std::size_t number, spincue_context*) {
    const auto [question, fit] = fits[number];
    const Design& design = designOf(question);
    networks.at(question).middleCols<SC_UNITS>(static_cast<Eigen::Index>(fit * SC_UNITS)) =
        fitUnits(design, lessons.at(question), weighingOf(question), fit) /
        static_cast<float>(design.fits);
  });
}

// A feature that never varies is most likely one that score.c does not set.
void warnOfConstantFeatures(const Design& design, const Lesson& lesson, std::ostream& log) {
  const auto count = static_cast<Eigen::Index>(design.features.size());
  const auto values = Weights::Map(lesson.features.data(), lesson.examples.size(), count);
  for (Eigen::Index i = 0; i < count; ++i) {
    if (values.col(i).minCoeff() == values.col(i).maxCoeff())
      log << "warning: " << design.name << "'s " << design.features[i].name << " never varies\n";
  }
}

}  // namespace

void recordExamples(const std::string& path, std::size_t trials, Reuse reuse, std::ostream& log) {
  const Folder folder(path);
  inParallel(trials, [&](std::size_t number, spincue_context* context) {
    const bool simulate = reuse == Reuse::kNothing || !folder.hasTrial(number);
    if (simulate) folder.save(number, randomTrial(number));
    if (simulate || reuse != Reuse::kScansAndModels || !folder.hasModels(number))
      folder.save(number, trainModels(context, folder.trial(number)));
  });
  note(log, "simulated the scans and trained the models");

  Recording recording{trials, {}, {}};
  Networks networks;
  for (const Pass& pass : kPasses) {
    std::vector<Lessons> each(trials);
    inParallel(trials, [&](std::size_t number, spincue_context* context) {
      const Trial trial = folder.trial(number);
      const Parts parts = loadParts(context, folder.models(number), trial);
      for (std::size_t view = number / 5 % pass.view_step; view < trial.views.size();
           view += pass.view_step)
        record(context, parts, trial.views[view], number << 8U | view, pass, networks,
               each[number]);
    });
    for (std::size_t number = 0; number < trials; ++number) {
      Lessons& lessons = isForValidation(number) ? recording.validation : recording.training;
      for (std::size_t question = pass.first; question <= pass.last; ++question)
        lessons.at(question) += each[number].at(question);
    }
    note(log, "recorded the examples up to \"" + designOf(pass.last).name + '"');
    if (&pass == &kPasses.back()) break;
    // On a copy, so that what is saved is what was recorded.
    Lessons lessons = recording.training;
    fitNetworks(pass.first, pass.last, lessons, networks);
  }
  folder.save(recording);
}

void trainNetworks(const std::string& path, const std::string& weights_file, std::ostream& log) {
  Recording recording = Folder(path).recording();
  Networks networks;
  fitNetworks(0, SC_QUESTIONS - 1, recording.training, networks);
  readProfiles(networks[SC_ASK_PROFILE], recording.validation[SC_ASK_POSE]);
  std::ofstream file(weights_file);
  writeNetworks(file, networks);
  if (!file.flush()) throw std::runtime_error("cannot write " + weights_file);

  log << "network   examples     right   training loss   validation loss\n"
      << std::fixed << std::setprecision(4);
  for (std::size_t question = 0; question < SC_QUESTIONS; ++question) {
    if (question == SC_ASK_PROFILE) continue;
    const Lesson& lesson = recording.training.at(question);
    const auto loss = [&](const Lessons& lessons) {
      return lossOf(networks.at(question), lessons.at(question), weighingOf(question));
    };
    log << std::left << std::setw(8) << designOf(question).name << std::right << std::setw(10)
        << lesson.examples.size() << std::setw(10)
        << std::ranges::count_if(lesson.examples,
                                 [](const Example& example) { return example.right; })
        << std::setw(16) << loss(recording.training) << std::setw(18) << loss(recording.validation)
        << '\n';
    warnOfConstantFeatures(designOf(question), lesson, log);
  }
  const Lesson& last = recording.validation.back();
  const Eigen::ArrayXf odds = oddsOf(networks.back(), last);
  Calibration calibration;
  for (const std::size_t i : bestOfGroups(last, odds))
    calibration.add(1 / (1 + std::exp(-odds[static_cast<Eigen::Index>(i)])),
                    last.examples[i].right);
  log << "\nThe last network on the validation examples:\n";
  calibration.print(log);
}

void evaluateNetworks(const std::string& path, const std::string& weights_file, std::ostream& log) {
  const Folder folder(path);
  std::ifstream file(weights_file);
  const Networks networks = readNetworks(file);
  Tally tally;
  inParallel(folder.recording().trials, [&](std::size_t number, spincue_context* context) {
    if (!isForValidation(number)) return;
    const Trial trial = folder.trial(number);
    const Parts parts = loadParts(context, folder.models(number), trial);
    for (const View& view : trial.views) {
      const auto reports =
          searchWith(networks, context, parts, view, spincue_find_defaults().min_score);
#pragma omp critical
      tally.add(reports, trial, parts, view);
    }
  });
  tally.print(log);
}

}  // namespace spincue::fit
