#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tuner/device/backend.h"
#include "tuner/support/errors.h"
#include "tuner/worker/protocol.h"

namespace tunewright::inline worker {

// A workload's own buffers do not fit on the device.
class WorkloadTooLarge : public EnvironmentError {
 public:
  using EnvironmentError::EnvironmentError;
};

// All of one trial's runs.
struct TrialRuns {
  Reply reply;  // of the first that failed
  std::vector<double> seconds;
  Conditions conditions;
  double sampling_seconds = 0;  // on the clock

  friend auto fields(TrialRuns& x) {
    return std::tie(x.reply, x.seconds, x.conditions, x.sampling_seconds);
  }
};

// Runs cases on one device, of this machine or another. A variant's failure comes back as a reply's
// status; what is no variant's fault is thrown. It belongs to the thread that first uses it.
class Worker {
 public:
  virtual ~Worker() = default;

  virtual Reply ask(Request::Action action, const PackedCase& packed) = 0;

  // Checks, takes the samples needed to rank it against `best_seconds` or else none, and checks
  // again.
  virtual TrialRuns run_trial(const PackedCase& packed, std::optional<double> best_seconds);

  // Frees a workload's buffers.
  void release(const std::string& workload);

  // The next case runs in a new process.
  void restart();
};

// Its process is started when needed, and replaced after a crash or a missed deadline.
std::unique_ptr<Worker> start_worker(const Backend& backend, std::string uuid);

// For debuggers and profilers: there are no deadlines, and a crash is the caller's own.
std::unique_ptr<Worker> worker_in_own_process(const Backend& backend, const std::string& uuid);

}  // namespace tunewright::inline worker
