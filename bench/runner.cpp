#include "bench/runner.h"

#include <algorithm>

#include "bench/problems/problems.h"
#include "tuner/judge/status.h"
#include "tuner/support/clock.h"
#include "tuner/timing/profiler_range.h"

namespace tunewright::bench {
namespace {

// Every percentage of a run rests on these samples, however few the entries take.
constexpr std::size_t kLeastCopySamples = 5;

}  // namespace

Runner::Runner(std::unique_ptr<Device> device, const SamplingPlan& plan)
    : device_(std::move(device)), plan_(plan), sampler_(device_->timer({})) {}

Operands& Runner::operands_of(const Problem& problem) {
  if (!operands_ || operands_->problem().name != problem.name) {
    const ProfilerRange range("fill");
    operands_.emplace(*device_, problem);
  }
  return *operands_;
}

Measurement Runner::run(const Problem& problem, const Contender& contender) {
  // Google Benchmark aborts unless an entry's repetitions have the same number of iterations.
  std::size_t& samples = samples_[problem.name + "/" + contender.name];
  SamplingPlan plan = plan_;
  if (samples != 0) plan.timed = {0, samples};
  const Measurement measurement = run(problem, contender, plan);
  samples = measurement.samples;
  return measurement;
}

Measurement Runner::run(const Problem& problem, const Contender& contender,
                        const SamplingPlan& plan) {
  Operands& operands = operands_of(problem);
  Call call{problem.scalars};
  call.stream = device_->stream();
  std::vector<Region> regions;
  for (std::size_t i = 0; i < problem.buffers.size(); ++i) {
    call.buffers.push_back(operands.data(i));
    regions.emplace_back(operands.data(i), problem.buffers[i].bytes());
  }

  const auto launch = [&] {
    if (const int status = contender.launch(call); status != 0) {
      throw VariantFailure(Status::launch_failed,
                           "the launch failed: " + device_->describe_status(status));
    }
  };
  Memory scratch;
  if (contender.needs_scratch) {
    launch();
    scratch = device_->allocate(std::max<std::size_t>(call.scratch_bytes, 1));
    call.scratch = scratch.get();
    regions.emplace_back(scratch.get(), call.scratch_bytes);
  }
  device_->timer(std::move(regions));

  const Work work{[&] { operands.restore(contender.in_place); }, launch};
  WorkHistory history;
  if (const std::string entry = problem.name + "/" + contender.name; !checked_.contains(entry)) {
    const ProfilerRange range("check");
    operands.poison_outputs();
    work.restore();
    work.launch();
    problem.check(operands);
    checked_.insert(entry);
    history.warmed_up = true;
  }

  const ProfilerRange range("sample");
  const auto take_sample = [&] { return sampler_.take(work, history); };
  measure(take_sample, plan.warm_up, now_seconds);
  return measure(take_sample, plan.timed, now_seconds);
}

Contender Runner::copier() const {
  return {"copy", [device = device_.get()](Call& call) {
            device->copy(call.buffers[1], call.buffers[0], call.n);
            return 0;
          }};
}

double Runner::copy_seconds(const Problem& problem) {
  if (!copy_seconds_.contains(problem.bytes)) {
    const ProfilerRange range("copy bandwidth");
    const SamplingPlan plan{.timed = {plan_.timed.wall_seconds / 2, kLeastCopySamples}};
    const double seconds = run(copy_problem(problem), copier(), plan).seconds;
    copy_seconds_[problem.bytes] = seconds;
  }
  return copy_seconds_[problem.bytes];
}

}  // namespace tunewright::bench
