// What the coordinator and a worker say to each other: a line each way, over a socket.
#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tuner/backends/call.h"
#include "tuner/judge/conditions.h"
#include "tuner/judge/status.h"

namespace tunewright {

inline constexpr const char* kWorkerCommand = "internal-worker";

// The call of a spec's setup that makes the inputs of another.
struct Setup {
  Call call;
  std::string key;  // equal for equal calls
};

// One variant on one workload, and what its outputs are compared with.
struct Case {
  std::string workload;  // cases that name the same one share their buffers
  std::string label;     // for profilers
  Call call;
  std::optional<Call> oracle;  // without one, only outputs that files give are compared
  bool oracle_on_host = false;
  bool must_write = true;  // at awkward sizes it may be right to write nothing
  bool cold = true;
  double run_seconds = 0;
  double oracle_seconds = 0;
  std::string call_key;  // these two are equal for equal calls
  std::string oracle_key;
  std::optional<Setup> setup;
  std::optional<Setup> oracle_setup;  // of an oracle that runs on the device
  std::optional<Call> verifier;
  bool outputs_vary = false;  // another configuration's expected outputs prove nothing
};

// A case with its serialized form, which takes longer to make or read than a short kernel to run.
struct PackedCase {
  explicit PackedCase(Case unpacked);
  explicit PackedCase(std::string_view packed);

  Case test;
  std::string text;
};

struct Request {
  enum class Action {
    check,             // launch once and judge the outputs, inputs and guard bands
    sample,            // time one launch
    inspected_sample,  // the same, then judge the inputs and guard bands
    release,           // free the workload's buffers
    // From now until all workloads are released, use as little of the device's memory as can be:
    // one workload's buffers at a time, with the copies of them on the host.
    save_memory,
    // These are asked for apart from `check`, so that a crash in them has a known cause.
    set_up,  // run the case's setup
    verify,  // have its verifier judge the outputs that `check` left
  };

  Action action;
  const PackedCase& packed;

  // A digit for the action, then the case.
  std::string line() const { return std::to_string(static_cast<int>(action)) + packed.text; }
  static Action action_in(std::string_view line) { return static_cast<Action>(line[0] - '0'); }
  static std::string_view case_in(std::string_view line) { return line.substr(1); }
};

struct Reply {
  enum class Error { none, input, environment };

  Status status = Status::ok;
  std::string message;
  bool oracle_failed = false;
  double seconds = 0;
  Conditions conditions;
  Error error = Error::none;               // of the run as a whole, and no variant's fault
  std::vector<std::string> blank_outputs;  // where a check had no others to go by
  bool out_of_memory = false;              // it might work with more of the device's
};

// Memory that both processes map. The coordinator enforces the deadline, since nothing can be
// relied on in a process whose code hangs.
struct Heartbeat {
  std::atomic<double> deadline;  // by now_seconds(); 0 while no user's code runs
  std::atomic<bool> in_oracle;
  std::atomic<bool> in_host_function;  // a reference, a setup or a verifier
};

std::shared_ptr<Heartbeat> map_heartbeat(int descriptor);

class Channel {
 public:
  explicit Channel(int socket) : socket_(socket) {}

  // A peer that is gone shows in receive().
  void send(const std::string& line) const;

  // Nothing if no whole line came in time. A negative time waits for ever.
  std::optional<std::string> receive(int milliseconds);
  bool closed() const { return closed_; }

 private:
  int socket_;
  std::string pending_;
  bool closed_ = false;
};

inline auto fields(Setup& x) { return std::tie(x.call, x.key); }
inline auto fields(Case& x) {
  return std::tie(x.workload, x.label, x.call, x.oracle, x.oracle_on_host, x.must_write, x.cold,
                  x.run_seconds, x.oracle_seconds, x.call_key, x.oracle_key, x.setup,
                  x.oracle_setup, x.verifier, x.outputs_vary);
}
inline auto fields(Reply& x) {
  return std::tie(x.status, x.message, x.oracle_failed, x.seconds, x.conditions, x.error,
                  x.blank_outputs, x.out_of_memory);
}

}  // namespace tunewright
