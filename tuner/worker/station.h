#pragma once

#include <map>
#include <memory>
#include <string>

#include "tuner/timing/sampler.h"
#include "tuner/worker/argument_set.h"
#include "tuner/worker/expectation.h"
#include "tuner/worker/made_inputs.h"
#include "tuner/worker/protocol.h"
#include "tuner/worker/verifier.h"

namespace tunewright {

// Checks and times cases on one device, keeping buffers and loaded code from one to the next.
class Station {
 public:
  Station(Device& device, Heartbeat& heartbeat);

  // Throws only what is no variant's fault. After a reply of `machine_failed`, it is of no more
  // use.
  Reply serve(const Request& request);

 private:
  struct Rig {
    ArgumentSet arguments;
    MadeInputs inputs;
    std::string bound;  // the call that `arguments` is laid out for
    Layout layout;
    std::list<Expectation> expectations;  // several only while contenders are sampled in turn
    std::map<std::string, WorkHistory> histories;  // by call
    std::optional<Verifier> verifier;
  };

  Reply attempt(const Request& request);
  void save_memory(bool saving);
  void release_buffers_but(const Rig& kept);
  Reply act(const Request& request, Rig& rig);
  void check(const Case& test, Rig& rig);
  void check_many(const Case& test, Rig& rig);
  void check_stream(const Case& test, Rig& rig);
  void verify(const Case& test, Rig& rig);
  Sample sample(const Case& test, Rig& rig, bool checks_launches);

  void set_up(const std::optional<Setup>& setup, const Case& test, Rig& rig);

  // `call` is the case's own, or its oracle.
  void bind(const Call& call, const Case& test, Rig& rig);
  void launch_once(const Call& call, const Case& test, Rig& rig);
  void inspect(const Case& test, Rig& rig);

  // These judge the outputs of the last launch. The second includes the verifier.
  void compare_outputs(const Case& test, Rig& rig);
  void judge_outputs(const Case& test, Rig& rig);

  const Expectation& expectation_for(const Case& test, Rig& rig);
  const Expectation& add_expectation(const Case& test, Rig& rig);
  void run_oracle(const Case& test, Rig& rig, ExpectedOutputs& outputs);

  Program& program_for(const Executable& code);

  Device& device_;
  std::unique_ptr<Device> host_;  // runs references, setups and verifiers
  Heartbeat& heartbeat_;
  std::optional<Sampler> sampler_;
  std::map<std::string, std::unique_ptr<Program>> programs_;
  std::map<std::string, Rig> rigs_;  // by workload
  std::string bound_workload_;
  bool saving_memory_ = false;
};

// The whole life of a worker process, which finds its channel and heartbeat as descriptors 3 and 4.
[[noreturn]] void run_worker(BackendKind backend, const std::string& uuid);

}  // namespace tunewright
