#include "tuner/worker/case_runner.h"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <thread>

#include "tuner/device/npy.h"
#include "tuner/device/profiler_range.h"
#include "tuner/support/clock.h"
#include "tuner/support/errors.h"
#include "tuner/support/files.h"
#include "tuner/worker/launch_graph.h"
#include "tuner/worker/output_snapshot.h"
#include "tuner/worker/plain_copy.h"
#include "tuner/worker/served_reference.h"

namespace tunewright::inline worker {
namespace {

// What a launch's deadline is extended by where it covers our own work too.
constexpr double kSetupSeconds = 60, kFlushSeconds = 0.5;

class Deadline {
 public:
  Deadline(Heartbeat& heartbeat, double seconds, bool in_host_function = false)
      : heartbeat_(heartbeat) {
    heartbeat.in_host_function = in_host_function;
    heartbeat.deadline = now_seconds() + seconds;
  }
  Deadline(const Deadline&) = delete;
  Deadline& operator=(const Deadline&) = delete;
  ~Deadline() { heartbeat_.deadline = 0; }

 private:
  Heartbeat& heartbeat_;
};

Deadline host_function_deadline(Heartbeat& heartbeat, const Case& test) {
  return {heartbeat, test.oracle_seconds, true};
}

// A process loads each file only once, and knows it by its name. So the descriptor stays open, or
// the next copy would get the same name.
fs::path copy_in_memory(const fs::path& file) {
  const std::string content = read_file(file);
  const int descriptor = ::memfd_create(file.filename().c_str(), MFD_CLOEXEC);
  if (descriptor < 0 || ::write(descriptor, content.data(), content.size()) != std::ssize(content))
    throw EnvironmentError("cannot copy " + file.string() +
                           " into memory: " + std::generic_category().message(errno));
  return "/proc/self/fd/" + std::to_string(descriptor);
}

// A reference gets plain host buffers of the sizes that the variant has, and is never queried.
Call for_host(Call call, const ArgumentSet& variant) {
  for (BoundArgument& argument : call.arguments) {
    if (argument.sized) argument.count = variant.find(argument.name)->count();
  }
  return call;
}

}  // namespace

CaseRunner::CaseRunner(const Backend& backend, Device& device, Heartbeat& heartbeat)
    : device_(device), host_(backend.open_host()), heartbeat_(heartbeat) {}

Reply CaseRunner::serve(const Request& request) {
  // Each holds a mapping or a module, and a sweep of macros has one for every variant.
  constexpr std::size_t kMostPrograms = 512;
  if (programs_.size() > kMostPrograms) {
    for (auto& [workload, buffers] : buffers_) {
      buffers.bound.clear();
      buffers.histories.clear();
    }
    programs_.clear();
  }
  heartbeat_.in_oracle = false;
  Reply reply;
  try {
    try {
      return attempt(request);
    } catch (const std::exception& error) {
      // Noted first, since code that goes on without its memory may then fault.
      reply.machine_failed = dynamic_cast<const VariantOutOfMemory*>(&error) != nullptr;
      // After a fault every call fails, each in its own way.
      const Deadline deadline(heartbeat_, request.packed.test.run_seconds);
      device_.synchronize();
      throw;
    }
  } catch (const VariantFailure& failure) {
    reply.status = failure.status();
    reply.message = failure.what();
    reply.oracle_failed = heartbeat_.in_oracle;
    reply.may_be_rounding = dynamic_cast<const CloseMismatch*>(&failure) != nullptr;
  } catch (const OutOfMemory& error) {
    const Case& test = request.packed.test;
    reply = {.status = Status::launch_failed,
             .message = test.workload + ": " + error.what(),
             .error = test.at_tuned_size ? Reply::Error::environment : Reply::Error::none,
             .machine_failed = true};
  }
  return reply;
}

void CaseRunner::save_memory(bool saving) {
  saving_memory_ = saving;
  device_.keep_copies_on_host(saving);
}

// The expected outputs stay, since the reference may have taken minutes.
void CaseRunner::release_buffers_but(const WorkloadBuffers& kept) {
  for (auto& [workload, buffers] : buffers_) {
    if (&buffers == &kept) continue;
    buffers.arguments.release();
    buffers.bound.clear();
    buffers.histories.clear();
  }
}

Reply CaseRunner::attempt(const Request& request) {
  const Case& test = request.packed.test;
  if (request.action == Request::Action::release) {
    buffers_.erase(test.workload);
    if (buffers_.empty()) save_memory(false);
    return {};
  }
  if (request.action == Request::Action::save_memory) {
    save_memory(true);
    return {};
  }
  WorkloadBuffers& buffers =
      buffers_.try_emplace(test.workload, WorkloadBuffers{ArgumentSet(device_), MadeInputs(*host_)})
          .first->second;
  if (saving_memory_) release_buffers_but(buffers);
  try {
    return act(request, buffers);
  } catch (const VariantFailure& failure) {
    // A function may have done harm before it gave up, and the next variant would get the blame.
    if (failure.status() == Status::launch_failed) {
      const Deadline deadline(heartbeat_, test.run_seconds + kSetupSeconds);
      if (!buffers.bound.empty() && buffers.arguments.find_damage()) buffers_.erase(test.workload);
    }
    throw;
  }
}

Reply CaseRunner::act(const Request& request, WorkloadBuffers& buffers) {
  using enum Request::Action;
  const Case& test = request.packed.test;
  if (request.action == set_up) {
    this->set_up(test.setup, test, buffers);
    return {};
  }
  if (request.action == sample || request.action == checked_sample) {
    const Sample taken = this->sample(test, buffers, request.action == checked_sample);
    return {.seconds = taken.seconds, .conditions = taken.conditions};
  }
  if (find_expectation(buffers.expectations, test) == nullptr) buffers.expectations.clear();
  switch (request.action) {
    case check_many: this->check_many(test, buffers); break;
    case check_stream: this->check_stream(test, buffers); break;
    case verify: this->verify(test, buffers); break;
    case contrast: {
      const Expectation& expected = expectation_for(test, buffers);
      launch_once(test.call, test, buffers);
      inspect(test, buffers);
      return {.outputs = expected.contrast(test, buffers.arguments),
              .oracle_left_poison = expected.has_poison};
    }
    default: this->check(test, buffers);
  }
  const bool has_poison = expectation_for(test, buffers).has_poison;
  while (buffers.expectations.size() > 1) buffers.expectations.pop_front();
  return {.oracle_left_poison = has_poison};
}

Program& CaseRunner::program_for(const Executable& code) {
  std::unique_ptr<Program>& program =
      programs_[code.file.string() + ":" + code.symbol + ":" + std::to_string(code.copy)];
  if (program) return *program;
  if (code.form == Executable::Form::plain_copy) return *(program = plain_copy_program(device_));
  Executable own = code;
  if (code.copy != 0) own.file = copy_in_memory(code.file);
  return *(program = device_.load(own));
}

void CaseRunner::set_up(const std::optional<Setup>& setup, const Case& test,
                        WorkloadBuffers& buffers) {
  const Deadline deadline = host_function_deadline(heartbeat_, test);
  buffers.inputs.make(setup);
}

void CaseRunner::bind(const Call& call, const Case& test, WorkloadBuffers& buffers) {
  const bool is_own = &call == &test.call;
  const std::string& key = is_own ? test.call_key : test.oracle_key;
  const Layout& layout = is_own ? test.layout : test.oracle_layout;
  // A program has one launch shape at a time, and another workload may have set it.
  if (key == buffers.bound && layout == buffers.layout && test.workload == bound_workload_) return;
  buffers.bound.clear();
  bound_workload_ = test.workload;
  set_up(is_own ? test.setup : test.oracle_setup, test, buffers);
  // Loading runs static initialisers, and the rest may fill gigabytes: not one launch's worth.
  const Deadline deadline(heartbeat_, test.run_seconds + kSetupSeconds);
  buffers.arguments.bind(call, program_for(call.code), layout);
  buffers.inputs.give_to(buffers.arguments);
  buffers.bound = key;
  buffers.layout = layout;
}

void CaseRunner::launch_once(const Call& call, const Case& test, WorkloadBuffers& buffers) {
  bind(call, test, buffers);
  buffers.arguments.reset();
  device_.synchronize();
  const Deadline deadline(heartbeat_, test.run_seconds);
  buffers.arguments.launch();
  device_.synchronize();
  buffers.histories[buffers.bound].warmed_up = true;
}

void CaseRunner::inspect(const Case& test, WorkloadBuffers& buffers) {
  const std::optional<std::string> damage = buffers.arguments.find_damage();
  if (!damage) return;
  // Code that writes where it should not may also have hit the expected outputs.
  buffers_.erase(test.workload);
  throw VariantFailure(Status::wrong_result, *damage);
}

void CaseRunner::run_oracle(const Case& test, WorkloadBuffers& buffers, ExpectedOutputs& outputs) {
  const Call& oracle = *test.oracle;
  std::optional<ArgumentSet> on_host;
  std::unique_ptr<Program> reference;
  if (test.oracle_on_host) {
    const Deadline deadline = host_function_deadline(heartbeat_, test);
    reference =
        oracle.code.form == Executable::Form::served ? served_program() : host_->load(oracle.code);
    on_host.emplace(*host_, &buffers.arguments)
        .bind(for_host(oracle, buffers.arguments), *reference);
    buffers.inputs.give_to(*on_host);
    on_host->reset();
    on_host->launch();
  } else {
    launch_once(oracle, test, buffers);
  }
  const auto& written = (on_host ? *on_host : buffers.arguments).buffers();
  for (std::size_t i = 0; i < written.size(); ++i) {
    const BoundArgument& argument = oracle.arguments[i];
    if (!is_output(argument.role) || !argument.expect.empty()) continue;
    outputs.emplace(argument.name, on_host
                                       ? ExpectedOutput(device_, argument.type, written[i]->data())
                                       : ExpectedOutput(device_, *written[i]));
  }
  if (!on_host) inspect(test, buffers);
}

const Expectation& CaseRunner::add_expectation(const Case& test, WorkloadBuffers& buffers) {
  const ProfilerRange range("reference");
  Expectation made{test.oracle.value_or(Call{}), test.oracle_key};
  for (const BoundArgument& argument : test.call.arguments) {
    if (argument.expect.empty()) continue;
    made.outputs.try_emplace(argument.name, device_, argument.type,
                             read_npy(argument.expect, argument.type));
  }
  if (test.oracle) {
    if (test.oracle_on_host) bind(test.call, test, buffers);
    heartbeat_.in_oracle = true;
    run_oracle(test, buffers, made.outputs);
    buffers.arguments.reset();
    made.look_for_poison(buffers.arguments, test.at_tuned_size);
    heartbeat_.in_oracle = false;
  }
  return buffers.expectations.emplace_back(std::move(made));
}

const Expectation& CaseRunner::expectation_for(const Case& test, WorkloadBuffers& buffers) {
  const Expectation* known = find_expectation(buffers.expectations, test);
  return known != nullptr ? *known : add_expectation(test, buffers);
}

void CaseRunner::compare_outputs(const Case& test, WorkloadBuffers& buffers) {
  const Expectation* expected = find_expectation(buffers.expectations, test);
  const GuardedBuffer* wrong =
      expected != nullptr ? expected->find_mismatch(test, buffers.arguments) : nullptr;
  if (expected == nullptr || (wrong != nullptr && expected->key != test.oracle_key)) {
    // The oracle overwrites the outputs, and another launch might not repeat their fault.
    inspect(test, buffers);
    const OutputSnapshot snapshot(device_, buffers.arguments);
    snapshot.take();
    expected = &add_expectation(test, buffers);
    bind(test.call, test, buffers);
    snapshot.put_back();
    wrong = expected->find_mismatch(test, buffers.arguments);
  }
  if (wrong != nullptr) expected->outputs.at(wrong->argument().name).report_mismatch(*wrong);
}

void CaseRunner::judge_outputs(const Case& test, WorkloadBuffers& buffers) {
  compare_outputs(test, buffers);
  if (test.verifier) verify(test, buffers);
}

void CaseRunner::check(const Case& test, WorkloadBuffers& buffers) {
  if (!test.precedes_oracle) expectation_for(test, buffers);
  const ProfilerRange range("verify");
  launch_once(test.call, test, buffers);
  inspect(test, buffers);
  compare_outputs(test, buffers);
  if (test.deterministic) require_same_bits(test, buffers, 2);
}

// As the last launch gave.
void CaseRunner::require_same_bits(const Case& test, WorkloadBuffers& buffers, int launches) {
  ExpectedOutputs first;
  for (const auto& buffer : buffers.arguments.buffers()) {
    if (buffer && is_output(buffer->argument().role))
      first.try_emplace(buffer->argument().name, device_, *buffer);
  }
  for (int i = 0; i < launches; ++i) {
    launch_once(test.call, test, buffers);
    for (const auto& [name, output] : first) {
      const std::uint64_t same = output.count_equal_bitwise(*buffers.arguments.find(name));
      if (same == output.count()) continue;
      throw VariantFailure(
          Status::wrong_result,
          fmt::format(
              "it is not deterministic: {} of the {} elements of '{}' differ between two launches",
              output.count() - same, output.count(), name));
    }
  }
}

// More than a byte can count.
void CaseRunner::check_many(const Case& test, WorkloadBuffers& buffers) {
  constexpr int kLaunches = 300, kFewestForSameBits = 10;
  constexpr double kEnoughSeconds = 0.25;
  expectation_for(test, buffers);
  const ProfilerRange range("verify");
  const double started = now_seconds();
  int launches = 0;
  for (; launches < kLaunches && now_seconds() - started < kEnoughSeconds; ++launches) {
    launch_once(test.call, test, buffers);
    judge_outputs(test, buffers);
  }
  if (test.deterministic) require_same_bits(test, buffers, std::max(launches, kFewestForSameBits));
  inspect(test, buffers);
}

// Behind a closed gate, the stream is given the poison, the call, and a copy of the outputs. Work
// that does not wait for the stream runs at once, and is then poisoned. Work that the stream does
// not wait for is not in the copy. A call that waits for the device makes the gate time out, and
// so can only be tested for the second.
void CaseRunner::check_stream(const Case& test, WorkloadBuffers& buffers) {
  check(test, buffers);
  const OutputSnapshot snapshot(device_, buffers.arguments);
  Timer& timer = device_.timer(buffers.arguments.regions());
  for (const bool gated : {true, false}) {
    const Deadline deadline(heartbeat_, test.run_seconds + kFlushSeconds);
    timer.start(gated, 0);
    try {
      buffers.arguments.reset();
      if (!gated) device_.synchronize();
      buffers.arguments.launch();
      snapshot.take();
    } catch (...) {
      timer.stop();
      throw;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    const bool timed_out = timer.stop().gate_timed_out;
    device_.synchronize();
    if (!timed_out) break;
  }
  snapshot.put_back();
  judge_outputs(test, buffers);
}

void CaseRunner::verify(const Case& test, WorkloadBuffers& buffers) {
  if (buffers.bound != test.call_key) check(test, buffers);
  const Expectation& expected = expectation_for(test, buffers);
  const ProfilerRange range("verify");
  const Deadline deadline = host_function_deadline(heartbeat_, test);
  if (!buffers.verifier) buffers.verifier.emplace(device_, *host_);
  try {
    buffers.verifier->judge(test, buffers.arguments, expected.outputs, buffers.inputs);
  } catch (const std::exception&) {
    buffers.verifier.reset();  // it may have harmed its copies
    throw;
  }
}

Sample CaseRunner::sample(const Case& test, WorkloadBuffers& buffers, bool checks_launches) {
  if (checks_launches) expectation_for(test, buffers);
  const ProfilerRange range("sample");
  bind(test.call, test, buffers);
  Timer& timer = device_.timer(buffers.arguments.regions());
  if (!sampler_) sampler_.emplace(timer);
  std::optional<Deadline> deadline;
  std::optional<LaunchGraph> graph;
  const auto launches = [&] { return graph ? static_cast<double>(graph->launches()) : 1; };
  bool has_launched = false;
  const auto check_last_launch = [&] {
    if (!checks_launches || !has_launched) return;
    device_.synchronize();
    deadline.reset();
    judge_outputs(test, buffers);
    inspect(test, buffers);
  };
  const Work work{.restore =
                      [&] {
                        check_last_launch();
                        deadline.reset();
                        checks_launches ? buffers.arguments.reset() : buffers.arguments.restore();
                        if (graph) graph->restore();
                        device_.synchronize();
                        deadline.emplace(heartbeat_, launches() * test.run_seconds + kFlushSeconds);
                      },
                  .launch =
                      [&] {
                        has_launched = true;
                        graph ? graph->launch() : buffers.arguments.launch();
                      },
                  .cold = test.cold};
  WorkHistory& history = buffers.histories[buffers.bound];
  if (test.in_graph) {
    if (history.single_seconds == 0) history.single_seconds = sampler_->take(work, history).seconds;
    deadline.emplace(heartbeat_, test.run_seconds + kSetupSeconds);
    graph.emplace(device_, buffers.arguments, history.single_seconds);
  }
  Sample taken = sampler_->take(work, history);
  taken.seconds /= launches();
  check_last_launch();
  return taken;
}

}  // namespace tunewright::inline worker
