#pragma once

#include <map>
#include <memory>
#include <string>

#include "tuner/device/backend.h"
#include "tuner/device/sampler.h"
#include "tuner/worker/argument_set.h"
#include "tuner/worker/expectation.h"
#include "tuner/worker/made_inputs.h"
#include "tuner/worker/protocol.h"
#include "tuner/worker/verifier.h"

namespace tunewright::inline worker {

// Checks and times cases on one device, keeping buffers and loaded code from one to the next.
class CaseRunner {
 public:
  CaseRunner(const Backend& backend, Device& device, Heartbeat& heartbeat);

  // Throws only what is no variant's fault. After a reply of `machine_failed`, it is of no more
  // use.
  Reply serve(const Request& request);

 private:
  struct WorkloadBuffers {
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
  void release_buffers_but(const WorkloadBuffers& kept);
  Reply act(const Request& request, WorkloadBuffers& buffers);
  void check(const Case& test, WorkloadBuffers& buffers);
  void check_many(const Case& test, WorkloadBuffers& buffers);
  void require_same_bits(const Case& test, WorkloadBuffers& buffers, int launches);
  void check_stream(const Case& test, WorkloadBuffers& buffers);
  void verify(const Case& test, WorkloadBuffers& buffers);
  Sample sample(const Case& test, WorkloadBuffers& buffers, bool checks_launches);

  void set_up(const std::optional<Setup>& setup, const Case& test, WorkloadBuffers& buffers);

  // `call` is the case's own, or its oracle.
  void bind(const Call& call, const Case& test, WorkloadBuffers& buffers);
  void launch_once(const Call& call, const Case& test, WorkloadBuffers& buffers);
  void inspect(const Case& test, WorkloadBuffers& buffers);

  // These judge the outputs of the last launch. The second includes the verifier.
  void compare_outputs(const Case& test, WorkloadBuffers& buffers);
  void judge_outputs(const Case& test, WorkloadBuffers& buffers);

  const Expectation& expectation_for(const Case& test, WorkloadBuffers& buffers);
  const Expectation& add_expectation(const Case& test, WorkloadBuffers& buffers);
  void run_oracle(const Case& test, WorkloadBuffers& buffers, ExpectedOutputs& outputs);

  Program& program_for(const Executable& code);

  Device& device_;
  std::unique_ptr<Device> host_;  // runs references, setups and verifiers
  Heartbeat& heartbeat_;
  std::optional<Sampler> sampler_;
  std::map<std::string, std::unique_ptr<Program>> programs_;
  std::map<std::string, WorkloadBuffers> buffers_;  // by workload
  std::string bound_workload_;
  bool saving_memory_ = false;
};

// The whole life of a worker process, which finds its channel and heartbeat as descriptors 3 and 4.
[[noreturn]] void run_worker(const Backend& backend, const std::string& uuid);

}  // namespace tunewright::inline worker
