#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "tests/robustness/shell_project.h"
#include "tuner/store/sqlite.h"

namespace tunewright {

// Which trials are over, as the variants' own calls show. On one device trials take turns, so one
// is over when another variant is called. Once all of a workload's are, further calls confirm them.
struct CallLedger {
  static constexpr int kVariants = 6, kWorkloads = 3;
  using Trial = std::pair<int, int>;  // n and id

  // Takes the calls of one run.
  void add(const std::string& calls) {
    std::istringstream lines(calls.substr(0, calls.rfind('\n') + 1));
    std::optional<Trial> previous;
    for (Trial call; lines >> call.first >> call.second; previous = call) {
      if (previous && previous != call) finished.insert(*previous);
      is_confirming = std::ranges::count(finished, call.first, &Trial::first) == kVariants;
      if (finished.contains(call) && !is_confirming) repeated.insert(call);
    }
  }

  std::set<Trial> finished, repeated;
  bool is_confirming = false;
};

// A small sweep that is quick to compile, and whose variants log their calls.
class LoggedSweep : public ShellProject {
 protected:
  static constexpr int kTrials = CallLedger::kVariants * CallLedger::kWorkloads;

  LoggedSweep() {
    write("calls", "");
    write("f.cpp", R"(#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>
template <int id> void f(int* y, int n) {
  const int log = open("calls", O_WRONLY | O_APPEND);
  dprintf(log, "%d %d\n", n, id);
  close(log);
  usleep(id == 3 ? 0 : 500);
  *y = n;
}
void right(int* y, int n) { *y = n; }
)");
    write("spec.yaml", fmt::format(R"(name: f
backend: host
source: f.cpp
function: f
template: [id]
flags: [-O0]
parameters: {{id: {{from: 1, to: {}}}}}
workloads: {{n: {{values: {{from: 1, to: {}}}, match: exact}}}}
arguments: [{{name: y, type: i32, size: 1, role: out}}, {{name: n, type: i32, value: n}}]
reference: {{function: right}}
measure: {{cache: warm}}
)",
                                   CallLedger::kVariants, CallLedger::kWorkloads));
  }

  // To be called after each run, however it ended.
  void expect_nothing_lost_or_repeated(const std::string& database = "results.db") {
    ledger_.add(read("calls"));
    fs::resize_file(path("calls"), 0);
    EXPECT_THAT(ledger_.repeated, ::testing::IsEmpty());
    const auto before = std::exchange(stored_, stored_trials(database));
    EXPECT_THAT(stored_, ::testing::IsSupersetOf(before));
    for (const CallLedger::Trial& trial : ledger_.finished) {
      EXPECT_TRUE(stored_.contains(trial)) << "n=" << trial.first << " id=" << trial.second;
    }
    // The last trial of a run may be stored, though no call followed it.
    for (const auto& [trial, row] : stored_) ledger_.finished.insert(trial);
  }

  void expect_to_finish(const std::string& database = "results.db") {
    const Outcome outcome = run("tune spec.yaml --json --db " + database);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(outcome.json()["reused"].asUInt64(), stored_.size());
    expect_nothing_lost_or_repeated(database);
    EXPECT_EQ(stored_.size(), kTrials);
  }

  void forget_trials(const std::string& database = "results.db") {
    fs::remove(path(database));
    ledger_ = {};
    stored_.clear();
  }

  const CallLedger& ledger() const { return ledger_; }

 private:
  using Rows = std::map<CallLedger::Trial, std::string>;

  // From a copy, since opening the database would repair it before the next run meets it.
  Rows stored_trials(const std::string& database) const {
    const Scratch copy;
    for (const std::string ending : {"", "-wal", "-journal"}) {
      if (fs::exists(path(database + ending)))
        fs::copy(path(database + ending), copy.path("db" + ending));
    }
    Sqlite sqlite(copy.path("db"), true);
    Statement check(sqlite, "PRAGMA integrity_check");
    EXPECT_TRUE(check.step() && check.text(0) == "ok");
    Rows rows;
    if (!Statement(sqlite, "SELECT 1 FROM sqlite_master").step()) return rows;
    Statement row(sqlite,
                  "SELECT json_extract(workload, '$.n'), json_extract(configuration, '$.id'), "
                  "status || message, id || ' ' || run || ' ' || samples_ms FROM trials");
    while (row.step()) {
      EXPECT_THAT(row.text(2), ::testing::StartsWith("ok"));
      EXPECT_TRUE(
          rows.emplace(CallLedger::Trial(row.integer(0), row.integer(1)), row.text(3)).second);
    }
    return rows;
  }

  CallLedger ledger_;
  Rows stored_;
};

}  // namespace tunewright
