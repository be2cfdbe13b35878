#pragma once

#include <array>
#include <map>
#include <set>
#include <string>

#include "tuner/run/progress.h"
#include "tuner/run/time_sheet.h"
#include "tuner/store/database.h"

namespace tunewright {

using StatusCounts = std::array<std::size_t, kStatusNames.size()>;

// Stores trials as they finish, and counts each once. The baseline's runs are stored like trials,
// but not counted.
class TrialLog {
 public:
  TrialLog(Database& database, const Listener& listener, TimeSheet& time_sheet)
      : database_(database), listener_(listener), time_sheet_(time_sheet) {}

  void begin_run(const Run& run);

  // `limit_seconds` is today's: a time-out under a shorter one is worth another try.
  std::optional<Trial> reuse(const std::string& key, double limit_seconds);
  void add(const Trial& trial);
  void count_same_code() { ++same_code_; }

  // For a trial that passed, and whose variant then failed on the same workload.
  void revoke(const std::string& key, Status status, const std::string& message);

  void decide(const Decision& decision) { database_.put_decision(run_, decision); }

  Database& database() const { return database_; }
  TimeSheet& time_sheet() const { return time_sheet_; }
  StatusCounts counts() const;
  std::size_t new_trials() const { return new_.size(); }
  std::size_t reused() const { return reused_.size(); }
  std::size_t same_code() const { return same_code_; }

 private:
  void warn_once(const Trial& trial);

  Database& database_;
  const Listener& listener_;
  TimeSheet& time_sheet_;
  std::int64_t run_ = 0;
  std::size_t same_code_ = 0;
  std::map<std::string, Status> new_;  // by key
  std::set<std::string> reused_;
  std::set<std::string> warned_;
};

}  // namespace tunewright
