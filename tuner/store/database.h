#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tuner/store/records.h"
#include "tuner/store/write_ahead_log.h"

namespace tunewright::inline store {

// One kernel tuned on one device by one command.
struct Run {
  KernelDefinition definition;
  CachedDevice device;
  std::string device_uuid;
  std::string driver;
  std::string toolkit;
  std::optional<SpecRecord> spec;  // imported and older runs have none
};

// The results database. Every write is a transaction of its own, which outlasts the process
// once the call returns.
class Database {
 public:
  enum class Mode { existing, create };

  Database(const std::filesystem::path& file, Mode mode);

  std::int64_t add_run(const Run& run);

  // Replaces a trial with the same key.
  void put_trial(std::int64_t run, const Trial& trial);
  std::optional<Trial> find_trial(const std::string& key);

  // The trials of one source file, workload and device. Those of baselines are left out.
  struct Context {
    std::string key;
    std::string kernel;
    std::string device;
    NamedValues workload;
    std::size_t trials;
  };
  // The latest first.
  std::vector<Context> contexts(const std::optional<std::string>& kernel = {});

  struct Outcome {
    std::int64_t run;
    std::string key;
    NamedValues configuration;
    std::optional<double> time_ms;
  };
  // The oldest first.
  std::vector<Outcome> outcomes(const std::string& context);

  struct TrialOnDevice {
    Trial trial;
    std::string device;
  };
  std::vector<TrialOnDevice> all_trials();

  // A wrong result or a crash of this version of a configuration's code, on any workload.
  std::optional<Trial> find_fault(const std::string& version, const std::string& rules);

  struct FailedTrial {
    std::string date;  // on which its run began
    DeviceModel device;
    Trial trial;
  };
  // Of runs that `tune` made, the oldest first.
  std::vector<FailedTrial> failed_trials();

  struct DatedRun {
    std::string date;
    Run run;
  };
  // Those that name their spec, the oldest first.
  std::vector<DatedRun> runs_with_specs();

  // Makes it the latest for its workload, also if it is there already.
  void put_decision(std::int64_t run, const Decision& decision);
  std::optional<Decision> find_decision(const std::string& key, const Run& run);

  struct DatedDecision {
    std::string date;  // ISO 8601, in UTC
    KernelDefinition definition;
    CachedDevice device;
    Decision decision;
    std::string run_date;
  };
  // The oldest first.
  std::vector<DatedDecision> all_decisions();
  std::vector<DatedDecision> decisions_on(const std::string& kernel);

 private:
  Sqlite sqlite_;
  std::size_t version_;               // of the file's format
  std::string trial_columns_;         // as that version has them
  std::optional<WriteAheadLog> log_;  // once the file is known to be ours
};

}  // namespace tunewright::inline store
