#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tuner/run/progress.h"
#include "tuner/run/trial_log.h"
#include "tuner/run/warm_start.h"
#include "tuner/spec/spec.h"

namespace tunewright {

struct TuneOptions {
  std::filesystem::path database;
  std::optional<StrategyKind> strategy;  // these two override the specs'
  std::optional<std::size_t> budget;
  std::optional<double> time_limit_seconds;
  std::uint64_t seed = 0;
  std::size_t jobs = 1;
  std::optional<std::string> device;  // of the CUDA specs
  std::vector<Archive> archives;      // to start warm from
};

struct TuneResult {
  std::string kernel;
  Decision decision;
  std::vector<std::pair<std::string, double>> rates;  // the spec's metrics, per second
};

struct TuneSummary {
  std::vector<TuneResult> results;
  StatusCounts counts{};
  std::size_t reused = 0;
  std::size_t same_code = 0;  // new trials that took the time of equal machine code
  SecondsByActivity seconds{};
};

TuneSummary tune(std::vector<Spec> specs, const TuneOptions& options, const Listener& listener);

}  // namespace tunewright
