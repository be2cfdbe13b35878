#include "tuner/api/bench_workload.h"

#include <algorithm>

#include "tuner/device/bind.h"
#include "tuner/support/clock.h"
#include "tuner/worker/plain_copy.h"

namespace tunewright::inline api {
namespace {

// Every percentage of a run rests on these samples, however few the entries take.
constexpr std::size_t kLeastCopySamples = 5;

// Throws VariantFailure for any other reply than `ok`.
Sample sample_in(const Reply& reply) {
  if (reply.status == Status::ok) return {reply.seconds, reply.conditions};
  if (reply.machine_failed && reply.status == Status::launch_failed)
    throw WorkloadTooLarge(reply.message);
  throw VariantFailure(
      reply.status, (reply.oracle_failed ? "of what it is compared with: " : "") + reply.message);
}

Measurement measure_by(const SamplingPlan& plan, const std::function<Reply()>& take_sample) {
  const auto take = [&] { return sample_in(take_sample()); };
  take();  // which also fills the buffers, and must not count towards the time
  measure(take, plan.warm_up, now_seconds);
  return measure(take, plan.timed, now_seconds);
}

// Only an error of the machine ends the run. An entry's own becomes its outcome.
void attempt(BenchResult& outcome, const std::function<void()>& work) {
  const auto end_as = [&](BenchResult::Status status, const std::string& message) {
    outcome.status = status;
    outcome.message = message;
  };
  try {
    work();
  } catch (const WorkloadTooLarge&) {
    end_as(BenchResult::Status::skipped, "it does not fit in the device's memory");
  } catch (const VariantFailure& failure) {
    end_as(BenchResult::Status::failed,
           std::string(name_of(failure.status())) + ": " + failure.what());
  } catch (const InputError& error) {
    end_as(BenchResult::Status::failed, error.what());
  }
}

}  // namespace

BenchDevice::BenchDevice(const Target& target, CompilePool& pool)
    : lane_(start_worker(target.backend(), target.device.uuid), pool, {}, target.device.is_cpu, 0) {
}

Lane& BenchDevice::lane_for(const void* user) {
  lane_.turn_to(user);
  return lane_;
}

Measurement BenchDevice::time_copy(std::uint64_t bytes, const Spec& timed_like,
                                   const SamplingPlan& plan) {
  const PackedCase& copy = copies_
                               .try_emplace({bytes, timed_like.cold_cache, timed_like.in_graph},
                                            plain_copy_case(bytes, timed_like))
                               .first->second;
  return measure_by(plan, [&] { return lane_for(&copy).ask(Request::Action::sample, copy); });
}

double BenchDevice::copy_seconds(std::uint64_t bytes, const Spec& timed_like,
                                 const SamplingPlan& plan) {
  double& seconds = copy_seconds_[{bytes, timed_like.cold_cache, timed_like.in_graph}];
  if (seconds == 0)
    seconds =
        time_copy(bytes, timed_like, {.timed = {plan.timed.wall_seconds / 2, kLeastCopySamples}})
            .seconds;
  return seconds;
}

BenchWorkload::BenchWorkload(const Target& target, const WorkloadGroup& group,
                             const Workload& workload, const KernelQueries* winners,
                             BenchDevice& device, CompilePool& pool)
    : target_(target),
      group_(group),
      workload_(workload),
      winners_(winners),
      device_(device),
      pool_(pool) {
  const Spec& spec = target.spec;
  entries_.push_back({Candidate::Kind::untuned, "default"});
  entries_.push_back({Candidate::Kind::tuned, "tuned"});
  if (spec.baseline) entries_.push_back({Candidate::Kind::baseline, spec.baseline_name});
  for (const Rival& rival : spec.rivals) {
    if (rival.condition &&
        !rival.condition->holds(target.bind(Configuration(spec.parameters.size()), workload)))
      continue;
    entries_.push_back({Candidate::Kind::rival, rival.entry_name, &rival});
  }
  entries_.push_back({Candidate::Kind::copy, target.backend().copy_name});
}

std::vector<std::string> BenchWorkload::entry_names() const {
  std::string start = target_.spec.name;
  for (const auto& [axis, value] : target_.spec.name_workload(workload_)) {
    start += "/" + (is_name(value) ? "" : axis + ":") + to_text(value);
  }
  // Other inputs and a graph give other times, which must not go on in the same history.
  if (target_.spec.captures.contains(workload_)) start += "/captured";
  if (target_.spec.in_graph) start += "/graph";
  std::vector<std::string> names(entries_.size(), start + "/");
  for (std::size_t i = 0; i < names.size(); ++i) names[i] += entries_[i].name;
  return names;
}

void BenchWorkload::choose(std::size_t position) {
  Candidate& entry = entries_[position];
  if (std::exchange(entry.chosen, true)) return;
  if (!evaluator_) evaluator_ = VariantEvaluator::open(target_, group_, pool_);
  if (!evaluator_) {
    entry.result = {BenchResult::Status::skipped, kNoValidConfiguration};
    return;
  }
  const Configuration untuned = evaluator_->incumbent().configuration;
  switch (entry.kind) {
    case Candidate::Kind::untuned:
      if (evaluator_->incumbent_stands_in()) {
        entry.result = {BenchResult::Status::skipped, "the default does not serve this workload"};
        break;
      }
      entry.contender = evaluator_->submit({untuned})[0];
      entry.result.label = evaluator_->describe(*entry.contender);
      break;
    case Candidate::Kind::tuned: choose_tuned(entry); break;
    case Candidate::Kind::baseline: entry.contender = evaluator_->submit_incumbent(); break;
    case Candidate::Kind::rival: entry.contender = evaluator_->submit_rival(*entry.rival); break;
    case Candidate::Kind::copy: break;
  }
  entry.result.amounts = amounts_of(entry.contender ? entry.contender->configuration : untuned);
}

void BenchWorkload::choose_tuned(Candidate& entry) {
  const Spec& spec = target_.spec;
  Answer answer{.match = tunings::Match::none};
  if (winners_ != nullptr) answer = winners_->ask(group_.key);
  if (answer.match == tunings::Match::unsupported) {
    entry.result = {BenchResult::Status::skipped,
                    "the kernel does not serve it here: " + answer.reason};
    return;
  }
  entry.winner = answer.entry;
  entry.contender = answer.parameters ? evaluator_->submit({values_of(*answer.parameters)})[0]
                                      : evaluator_->submit_incumbent();
  entry.result.label = std::string("match=") + tunings::match_name(answer.match) + " " +
                       (entry.contender->is_baseline
                            ? "baseline"
                            : to_text(spec.name_configuration(entry.contender->configuration)));
}

std::map<std::string, double> BenchWorkload::amounts_of(const Configuration& configuration) const {
  std::map<std::string, double> amounts;
  for (const auto& [name, value] : target_.spec.metrics)
    amounts[name] = value.number(target_.bind(configuration, workload_));
  return amounts;
}

// The metric `bytes`, or else each input read once and each output written once.
std::uint64_t BenchWorkload::bytes_moved() const {
  const std::map<std::string, double> amounts = amounts_of(evaluator_->incumbent().configuration);
  if (amounts.contains("bytes"))
    return static_cast<std::uint64_t>(std::max(amounts.at("bytes"), 0.0));
  std::uint64_t bytes = 0;
  for (const BoundArgument& argument : evaluator_->arguments(evaluator_->incumbent(), workload_)) {
    const std::uint64_t passes =
        (argument.has_input() ? 1 : 0) + (is_output(argument.role) ? 1 : 0);
    bytes += passes * argument.count.value_or(0) * info(argument.type).bytes;
  }
  return bytes;
}

Reply BenchWorkload::ask(Request::Action action, const Contender& contender) {
  return evaluator_->run(device_.lane_for(this), action, contender, workload_);
}

void BenchWorkload::check(Candidate& entry) {
  if (!entry.contender || std::exchange(entry.checked, true)) return;
  attempt(entry.result, [&] { sample_in(ask(Request::Action::check, *entry.contender)); });
  if (entry.result.status != BenchResult::Status::measured || !entry.winner) return;
  // Another toolkit, or another architecture, gives the same sources other machine code.
  const std::string& tuned_code = entry.winner->code_hash;
  if (!tuned_code.empty() && tuned_code != finished(entry.contender->build).compiled.code_hash)
    entry.result.label += " (not the code that was tuned)";
}

void BenchWorkload::sample(Candidate& entry, SamplingPlan plan) {
  // Google Benchmark aborts unless an entry's repetitions have the same number of iterations.
  Measurement& measurement = entry.result.measurement;
  if (measurement.samples != 0) plan.timed = {0, measurement.samples};
  measurement =
      entry.contender
          ? measure_by(plan, [&] { return ask(Request::Action::sample, *entry.contender); })
          : device_.time_copy(bytes_moved(), target_.spec, plan);
}

BenchResult BenchWorkload::run(std::size_t position, const SamplingPlan& plan) {
  choose(position);
  Candidate& entry = entries_[position];
  const auto is_sound = [&] { return entry.result.status == BenchResult::Status::measured; };
  if (!is_sound()) return entry.result;
  attempt(entry.result, [&] {
    entry.result.copy_seconds = device_.copy_seconds(bytes_moved(), target_.spec, plan);
  });
  if (!is_sound()) return entry.result;
  const bool is_first = entry.result.measurement.samples == 0;
  if (entry.contender) std::ranges::for_each(entries_, [&](Candidate& other) { check(other); });
  if (!is_sound()) return entry.result;
  attempt(entry.result, [&] {
    sample(entry, plan);
    // Code may go wrong on later launches only.
    if (is_first && entry.contender) sample_in(ask(Request::Action::check, *entry.contender));
  });
  return entry.result;
}

}  // namespace tunewright::inline api
