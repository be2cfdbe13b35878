// What the coordinator and a worker say to each other: a line each way, over a socket.
#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tuner/device/call.h"
#include "tuner/judge/conditions.h"
#include "tuner/judge/status.h"

namespace tunewright::inline worker {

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
  // At other sizes it may be right to write nothing, and a lack of room ends only that check.
  bool at_tuned_size = true;
  bool cold = true;
  bool in_graph = false;  // a sample times several launches back to back
  double run_seconds = 0;
  double oracle_seconds = 0;
  std::string call_key;  // these two are equal for equal calls
  std::string oracle_key;
  std::optional<Setup> setup;
  std::optional<Setup> oracle_setup;  // of an oracle that runs on the device
  std::optional<Call> verifier;
  bool outputs_vary = false;  // another configuration's expected outputs prove nothing
  Layout layout;
  Layout oracle_layout;
  bool precedes_oracle = false;  // so that it can find nothing that the oracle has left behind
  bool deterministic = false;    // each launch must give the same bits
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
    check,           // launch once and judge the outputs, inputs and guard bands
    sample,          // time one launch
    checked_sample,  // the same, and judge every launch that this takes
    check_many,      // check hundreds of launches, or as many as a moment allows
    check_stream,    // check that all its work is ordered on the stream that it is given
    contrast,        // launch once, and say how each output stands to the oracle's
    release,         // free the workload's buffers
    restart,         // go on in a new process
    // From now until all workloads are released, use as little of the device's memory as can be:
    // one workload's buffers at a time, with the copies of them on the host.
    save_memory,
    // These are asked for apart from `check`, so that a crash in them has a known cause.
    set_up,  // run the case's setup
    verify,  // have its verifier judge the outputs that `check` left
  };

  Action action;
  const PackedCase& packed;

  // A letter for the action, then the case.
  std::string line() const {
    return static_cast<char>('a' + static_cast<int>(action)) + packed.text;
  }
  static Action action_in(std::string_view line) { return static_cast<Action>(line[0] - 'a'); }
  static std::string_view case_in(std::string_view line) { return line.substr(1); }
};

// What a contrast shows of one output.
struct OutputTraits {
  std::string name;
  bool differs = false;  // from the oracle's, beyond its tolerance
  // The rest is about the oracle's.
  bool is_blank = false;    // it has nothing but zeros, NaNs and infinities
  bool is_uniform = false;  // all its elements are equal
  bool lets_zeros_pass = false;
};

struct Reply {
  enum class Error { none, input, environment };

  Status status = Status::ok;
  std::string message;
  bool oracle_failed = false;
  double seconds = 0;
  Conditions conditions;
  Error error = Error::none;          // of the run as a whole, and no variant's fault
  std::vector<OutputTraits> outputs;  // of a contrast; those that a verifier judges are left out
  bool machine_failed = false;        // memory ran out, or a process was killed
  bool oracle_left_poison = false;    // an element that is expected equals its poison
  bool may_be_rounding = false;       // of a wrong result
};

// Memory that both processes map. The coordinator enforces the deadline, since nothing can be
// relied on in a process whose code hangs.
struct Heartbeat {
  std::atomic<double> deadline;  // by now_seconds(); 0 while no user's code runs
  std::atomic<bool> in_oracle;
  std::atomic<bool> in_host_function;    // a reference, a setup or a verifier
  std::atomic<bool> crashed_for_memory;  // an allocation had just failed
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
  return std::tie(x.workload, x.label, x.call, x.oracle, x.oracle_on_host, x.at_tuned_size, x.cold,
                  x.in_graph, x.run_seconds, x.oracle_seconds, x.call_key, x.oracle_key, x.setup,
                  x.oracle_setup, x.verifier, x.outputs_vary, x.layout, x.oracle_layout,
                  x.precedes_oracle, x.deterministic);
}
inline auto fields(OutputTraits& x) {
  return std::tie(x.name, x.differs, x.is_blank, x.is_uniform, x.lets_zeros_pass);
}
inline auto fields(Reply& x) {
  return std::tie(x.status, x.message, x.oracle_failed, x.seconds, x.conditions, x.error, x.outputs,
                  x.machine_failed, x.oracle_left_poison, x.may_be_rounding);
}

}  // namespace tunewright::inline worker
