#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tuner/evaluate/peer.h"
#include "tuner/evaluate/time_sheet.h"
#include "tuner/evaluate/trial_log.h"
#include "tuner/spec/spec.h"
#include "tuner/support/progress.h"
#include "tuner/tune/warm_start.h"

namespace tunewright::inline tune {

struct TuneOptions {
  std::filesystem::path database;
  std::optional<StrategyKind> strategy;  // these two override the specs'
  std::optional<std::size_t> budget;
  std::optional<double> time_limit_seconds;
  std::uint64_t seed = 0;
  std::optional<std::size_t> jobs;   // of each rank
  std::vector<std::string> devices;  // as bind_devices() takes them
  std::vector<Archive> archives;     // to start warm from
  bool places_crossovers = false;    // it tries what did well at other sizes, in place of a search
};

// More than its name, which two models may share.
std::string label_of(const DeviceModel& model);

struct TuneResult {
  std::string kernel;
  DeviceModel device;
  Decision decision;
  std::vector<std::pair<std::string, double>> rates;  // the spec's metrics, per second
};

// What one card did for one spec.
struct CardSummary {
  std::string kernel;
  std::size_t rank = 0;
  std::string machine;
  DeviceInfo device;
  std::size_t new_trials = 0;
  std::size_t decisions = 0;
};

struct TuneSummary {
  std::vector<TuneResult> results;
  std::vector<CardSummary> cards;
  StatusCounts counts{};
  std::size_t reused = 0;
  std::size_t same_code = 0;    // new trials that took the time of equal machine code
  SecondsByActivity seconds{};  // the mean of the cards
  double coordinator_seconds = 0;
};

TuneSummary tune_specs(const std::vector<Spec>& specs, const Peers& peers,
                       const TuneOptions& options, const Context& context);

}  // namespace tunewright::inline tune
