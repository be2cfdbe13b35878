#pragma once

#include <array>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "tuner/run/progress.h"
#include "tuner/store/database.h"
#include "tuner/support/process.h"

namespace tunewright {

using StatusCounts = std::array<std::size_t, kStatusNames.size()>;

// Stores trials as they finish, and counts each once. The baseline's runs are stored like trials,
// but not counted.
class TrialLog {
 public:
  TrialLog(Database& database, const Listener& listener)
      : database_(database), listener_(listener) {}

  // `alone` is the start of the command that repeats one of its trials. Each kind of failure is
  // shown once for each such command.
  std::int64_t begin_run(const Run& run, Command alone);

  // `limit_seconds` is today's: a time-out under a shorter one is worth another try.
  std::optional<Trial> reuse(const std::string& key, double limit_seconds);
  void add(std::int64_t run, const Trial& trial);
  void count_same_code() { ++same_code_; }

  // Once for each workload.
  void warn_of_blank(const Trial& trial, const std::vector<std::string>& outputs);

  // For a trial that passed, and whose variant then failed on the same workload.
  void revoke(std::int64_t run, const std::string& key, Status status, const std::string& message);

  Database& database() const { return database_; }

  StatusCounts counts() const;
  std::size_t new_trials() const { return new_.size(); }
  std::size_t new_trials_of(std::int64_t run) const { return new_runs_.count(run); }
  std::size_t reused() const { return reused_.size(); }
  std::size_t same_code() const { return same_code_; }

 private:
  void warn_once(const Command& alone, const Trial& trial);

  Database& database_;
  const Listener& listener_;
  std::map<std::int64_t, Command> alone_;  // by run
  std::multiset<std::int64_t> new_runs_;
  std::size_t same_code_ = 0;
  std::map<std::string, Status> new_;  // by key
  std::set<std::string> reused_;
  std::set<std::pair<Command, std::string>> warned_;
};

}  // namespace tunewright
