#include "tuner/worker/station.h"

#include <algorithm>

#include "tuner/backends/host/host_backend.h"
#include "tuner/backends/npy.h"
#include "tuner/support/clock.h"
#include "tuner/support/errors.h"
#include "tuner/timing/profiler_range.h"

namespace tunewright {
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

bool same_buffers(const Call& left, const Call& right) {
  return left.code.file == right.code.file && left.code.symbol == right.code.symbol &&
         std::ranges::equal(left.arguments, right.arguments, [](const auto& a, const auto& b) {
           return a.role == Role::scalar || (a.count == b.count && a.type == b.type);
         });
}

// A reference gets plain host buffers of the sizes that the variant has, and is never queried.
Call for_host(Call call, const ArgumentSet& variant) {
  for (BoundArgument& argument : call.arguments) {
    if (argument.sized) argument.count = variant.find(argument.name)->count();
  }
  return call;
}

bool verifier_takes(const Case& test, const std::string& name) {
  return test.verifier && std::ranges::count(test.verifier->arguments, name, &BoundArgument::name);
}

// None, if any output can show a variant to be wrong.
std::vector<std::string> blank_outputs(const Case& test, const ExpectedOutputs& expected) {
  std::vector<std::string> names;
  for (const auto& [name, output] : expected) {
    if (!output.is_blank() || verifier_takes(test, name)) return {};
    if (output.count() > 0) names.push_back(name);
  }
  return names;
}

}  // namespace

Station::Station(Device& device, Heartbeat& heartbeat)
    : device_(device), host_(open_host_device()), heartbeat_(heartbeat) {}

Reply Station::serve(const Request& request) {
  // Each holds a mapping or a module, and a sweep of macros has one for every variant.
  constexpr std::size_t kMostPrograms = 512;
  if (programs_.size() > kMostPrograms) {
    for (auto& [workload, rig] : rigs_) {
      rig.bound.clear();
      rig.histories.clear();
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
      reply.out_of_memory = dynamic_cast<const VariantOutOfMemory*>(&error) != nullptr;
      // After a fault every call fails, each in its own way.
      const Deadline deadline(heartbeat_, request.packed.test.run_seconds);
      device_.synchronize();
      throw;
    }
  } catch (const VariantFailure& failure) {
    reply.status = failure.status();
    reply.message = failure.what();
    reply.oracle_failed = heartbeat_.in_oracle;
  } catch (const OutOfMemory& error) {
    reply = {.message = request.packed.test.workload + ": " + error.what(),
             .error = Reply::Error::environment,
             .out_of_memory = true};
  }
  return reply;
}

void Station::save_memory(bool saving) {
  saving_memory_ = saving;
  device_.keep_copies_on_host(saving);
}

// The expected outputs stay, since the reference may have taken minutes.
void Station::release_buffers_but(const Rig& kept) {
  for (auto& [workload, rig] : rigs_) {
    if (&rig == &kept) continue;
    rig.arguments.release();
    rig.bound.clear();
    rig.histories.clear();
  }
}

Reply Station::attempt(const Request& request) {
  const Case& test = request.packed.test;
  if (request.action == Request::Action::release) {
    rigs_.erase(test.workload);
    if (rigs_.empty()) save_memory(false);
    return {};
  }
  if (request.action == Request::Action::save_memory) {
    save_memory(true);
    return {};
  }
  Rig& rig =
      rigs_.try_emplace(test.workload, Rig{ArgumentSet(device_), MadeInputs(*host_)}).first->second;
  if (saving_memory_) release_buffers_but(rig);
  try {
    switch (request.action) {
      case Request::Action::set_up: set_up(test.setup, test, rig); return {};
      case Request::Action::check:
        check(test, rig);
        return {.blank_outputs = blank_outputs(test, rig.expected)};
      case Request::Action::verify: verify(test, rig); return {};
      default: break;
    }
    const Sample taken = sample(test, rig);
    if (request.action == Request::Action::inspected_sample) inspect(test, rig);
    return {.seconds = taken.seconds, .conditions = taken.conditions};
  } catch (const VariantFailure& failure) {
    // A function may have done harm before it gave up, and the next variant would get the blame.
    if (failure.status() == Status::launch_failed) {
      const Deadline deadline(heartbeat_, test.run_seconds + kSetupSeconds);
      if (!rig.bound.empty() && rig.arguments.find_damage()) rigs_.erase(test.workload);
    }
    throw;
  }
}

Program& Station::program_for(const Executable& code) {
  std::unique_ptr<Program>& program = programs_[code.file.string() + ":" + code.symbol];
  if (!program) program = device_.load(code);
  return *program;
}

void Station::set_up(const std::optional<Setup>& setup, const Case& test, Rig& rig) {
  const Deadline deadline = host_function_deadline(heartbeat_, test);
  rig.inputs.make(setup);
}

void Station::bind(const Call& call, const Case& test, Rig& rig) {
  const bool is_own = &call == &test.call;
  const std::string& key = is_own ? test.call_key : test.oracle_key;
  // A program has one launch shape at a time, and another workload may have set it.
  if (key == rig.bound && test.workload == bound_workload_) return;
  rig.bound.clear();
  bound_workload_ = test.workload;
  set_up(is_own ? test.setup : test.oracle_setup, test, rig);
  // Loading runs static initialisers, and the rest may fill gigabytes: not one launch's worth.
  const Deadline deadline(heartbeat_, test.run_seconds + kSetupSeconds);
  rig.arguments.bind(call, program_for(call.code));
  rig.inputs.give_to(rig.arguments);
  rig.bound = key;
}

void Station::launch_once(const Call& call, const Case& test, Rig& rig) {
  bind(call, test, rig);
  rig.arguments.reset();
  device_.synchronize();
  const Deadline deadline(heartbeat_, test.run_seconds);
  rig.arguments.launch();
  device_.synchronize();
  rig.histories[rig.bound].warmed_up = true;
}

void Station::inspect(const Case& test, Rig& rig) {
  const std::optional<std::string> damage = rig.arguments.find_damage();
  if (!damage) return;
  // Code that writes where it should not may also have hit the expected outputs.
  rigs_.erase(test.workload);
  throw VariantFailure(Status::wrong_result, *damage);
}

void Station::run_oracle(const Case& test, Rig& rig) {
  const Call& oracle = *test.oracle;
  std::optional<ArgumentSet> on_host;
  std::unique_ptr<Program> reference;
  if (test.oracle_on_host) {
    const Deadline deadline = host_function_deadline(heartbeat_, test);
    reference = host_->load(oracle.code);
    on_host.emplace(*host_).bind(for_host(oracle, rig.arguments), *reference);
    rig.inputs.give_to(*on_host);
    on_host->reset();
    on_host->launch();
  } else {
    launch_once(oracle, test, rig);
  }
  const auto& buffers = (on_host ? *on_host : rig.arguments).buffers();
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    const BoundArgument& argument = oracle.arguments[i];
    if (!is_output(argument.role) || !argument.expect.empty()) continue;
    rig.expected.emplace(argument.name,
                         on_host ? ExpectedOutput(device_, argument.type, buffers[i]->data())
                                 : ExpectedOutput(device_, *buffers[i]));
  }
  if (!on_host) inspect(test, rig);
}

void Station::require_some_output(Rig& rig) {
  rig.arguments.reset();
  bool has_poison = false;
  for (const auto& [name, expected] : rig.expected) {
    const GuardedBuffer& buffer = *rig.arguments.find(name);
    if (!expected.equals_bitwise(buffer)) return;
    has_poison |= buffer.argument().role == Role::out && buffer.count() > 0;
  }
  if (!has_poison) return;
  throw VariantFailure(Status::wrong_result,
                       "it wrote no output; if it adds to one, give that `role: inout` or "
                       "`clear: true`");
}

void Station::expect_outputs(const Case& test, Rig& rig) {
  const ProfilerRange range("reference");
  rig.expected.clear();
  rig.expected_of.reset();
  for (const BoundArgument& argument : test.call.arguments) {
    if (argument.expect.empty()) continue;
    rig.expected.try_emplace(argument.name, device_, argument.type,
                             read_npy(argument.expect, argument.type));
  }
  if (test.oracle) {
    if (test.oracle_on_host) bind(test.call, test, rig);
    heartbeat_.in_oracle = true;
    run_oracle(test, rig);
    if (test.must_write) require_some_output(rig);
    heartbeat_.in_oracle = false;
  }
  rig.expected_of = test.oracle.value_or(Call{});
  rig.expected_key = test.oracle_key;
}

void Station::check(const Case& test, Rig& rig) {
  const Call oracle = test.oracle.value_or(Call{});
  if (!rig.expected_of || !same_buffers(*rig.expected_of, oracle) ||
      (test.outputs_vary && rig.expected_key != test.oracle_key)) {
    expect_outputs(test, rig);
  }

  const ProfilerRange range("verify");
  launch_once(test.call, test, rig);
  inspect(test, rig);
  for (const BoundArgument& argument : test.call.arguments) {
    const auto expected = rig.expected.find(argument.name);
    if (expected == rig.expected.end() || verifier_takes(test, argument.name)) continue;
    const auto mismatch = expected->second.find_mismatch(*rig.arguments.find(argument.name));
    if (!mismatch) continue;
    if (rig.expected_key == test.oracle_key) {
      throw VariantFailure(Status::wrong_result, *mismatch);
    }
    // A scalar that holds a parameter seldom changes the result, so only now is the reference,
    // which may take minutes, run again with this configuration's.
    expect_outputs(test, rig);
    check(test, rig);
    return;
  }
}

void Station::verify(const Case& test, Rig& rig) {
  if (rig.bound != test.call_key) check(test, rig);
  const ProfilerRange range("verify");
  const Deadline deadline = host_function_deadline(heartbeat_, test);
  if (!rig.verifier) rig.verifier.emplace(device_, *host_);
  try {
    rig.verifier->judge(test, rig.arguments, rig.expected, rig.inputs);
  } catch (const std::exception&) {
    rig.verifier.reset();  // it may have harmed its copies
    throw;
  }
}

Sample Station::sample(const Case& test, Rig& rig) {
  const ProfilerRange range("sample");
  bind(test.call, test, rig);
  Timer& timer = device_.timer(rig.arguments.regions());
  if (!sampler_) sampler_.emplace(timer);
  std::optional<Deadline> deadline;
  const Work work{.restore =
                      [&] {
                        deadline.reset();
                        rig.arguments.restore();
                        device_.synchronize();
                        deadline.emplace(heartbeat_, test.run_seconds + kFlushSeconds);
                      },
                  .launch = [&] { rig.arguments.launch(); },
                  .cold = test.cold};
  return sampler_->take(work, rig.histories[rig.bound]);
}

}  // namespace tunewright
