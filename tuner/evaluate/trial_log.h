#pragma once

#include <array>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "tuner/store/database.h"
#include "tuner/support/process.h"
#include "tuner/support/progress.h"

namespace tunewright::inline evaluate {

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

  // The limit and the rules are today's. A time-out under a shorter limit is worth another try, and
  // so is a rejection under other rules.
  std::optional<Trial> reuse(const std::string& key, double limit_seconds,
                             const std::string& audit_rules);
  void add(std::int64_t run, const Trial& trial);
  void count_same_code() { ++same_code_; }

  // For a trial that failed through no fault of its code. It is not stored.
  void skip(const Trial& trial);

  // For a trial that passed, and whose variant then failed. With no rules, that is for good.
  void revoke(std::int64_t run, const std::string& key, Status status, const std::string& message,
              const std::string& audit_rules);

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

}  // namespace tunewright::inline evaluate
