#include "tuner/run/sweep.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <limits>
#include <unordered_set>

#include "tuner/judge/statistics.h"
#include "tuner/support/clock.h"
#include "tuner/support/errors.h"
#include "tuner/support/interrupt.h"
#include "tuner/timing/profiler_range.h"

namespace tunewright {
namespace {

constexpr double kPollSeconds = 0.05;
constexpr double kInfinity = std::numeric_limits<double>::infinity();

class Sweep {
 public:
  Sweep(TestBed& bed, const SweepPlan& plan, CompilePool& pool, TrialLog& log,
        const SweepWatcher& watch)
      : bed_(bed),
        spec_(bed.target().spec),
        workloads_(bed.group().workloads),
        plan_(plan),
        pool_(pool),
        log_(log),
        watch_(watch),
        fastest_(workloads_.size(), kInfinity),
        window_(first_window()) {}

  SweepResult run() {
    measure_incumbent();
    // With nothing to compare them with, no other configuration could be verified.
    const bool verifiable = result_.incumbent.seconds || !bed_.incumbent_is_oracle();
    while (verifiable && now_seconds() < plan_.deadline) {
      const bool may_compile_now = !bed_.target().backend().disturbed_by_compilers;
      if (queue_.empty() || (may_compile_now && queue_.size() <= window_ / 2)) propose();
      if (queue_.empty()) break;
      if (const std::optional<Contender> next = take_ready()) measure_other(*next);
    }
    if (verifiable) collect_stored();
    if (!queue_.empty()) pool_.abandon();
    return std::move(result_);
  }

 private:
  // Under a time limit the first results must come soon.
  std::size_t first_window() const {
    const Toolchain::Description& limits = bed_.toolchain().description();
    return pool_.jobs() *
           (plan_.deadline < kInfinity ? limits.smallest_batch : limits.largest_batch);
  }

  void report(std::string_view phase) const {
    Progress progress{.phase = phase, .done = done_};
    if (result_.incumbent.seconds) progress.default_ms = *result_.incumbent.seconds * 1e3;
    if (best_seconds_ < kInfinity) {
      progress.best = best_;
      progress.best_ms = best_seconds_ * 1e3;
    }
    watch_(progress);
  }

  std::optional<Point> next_point() {
    while (!stored_.empty()) {
      const Point point = stored_.front();
      stored_.pop_front();
      if (!proposed_.contains(point)) return point;
    }
    std::optional<Point> point = plan_.strategy.ask();
    while (point && proposed_.contains(*point)) point = plan_.strategy.ask();
    return point;
  }

  std::vector<Configuration> draw(std::size_t count) {
    std::vector<Configuration> configurations;
    while (configurations.size() < count && proposed_.size() < plan_.budget) {
      const std::optional<Point> point = next_point();
      if (!point) break;
      proposed_.insert(*point);
      configurations.push_back(plan_.space.configuration(*point));
    }
    return configurations;
  }

  void enqueue(const std::vector<Configuration>& configurations) {
    for (Contender& contender : bed_.submit(configurations)) queue_.push_back(std::move(contender));
  }

  void propose() {
    enqueue(draw(window_));
    window_ = std::min(2 * window_, pool_.jobs() * bed_.toolchain().description().largest_batch);
  }

  // Stored trials come first: they count towards the budget, and cost nothing.
  void recall_stored() {
    for (const NamedValues& named :
         log_.database().configurations_tried(bed_.context(workloads_[0]))) {
      Configuration configuration;
      for (const Parameter& parameter : spec_.parameters) {
        if (const Value* value = find_value(named, parameter.name)) configuration.push_back(*value);
      }
      if (configuration.size() != spec_.parameters.size()) continue;
      const std::optional<Point> point = plan_.space.find(configuration);
      if (point && plan_.space.contains(*point)) stored_.push_back(*point);
    }
  }

  // Running out of time must not make a rerun decide on less than the last run knew.
  void collect_stored() {
    std::erase_if(stored_, [&](Point point) { return proposed_.contains(point); });
    enqueue(draw(stored_.size()));
    for (const Contender& contender : queue_) {
      const auto is_stored = [&](const Workload& workload) {
        return log_.database().find_trial(bed_.trial_key(contender, workload)).has_value();
      };
      if (is_ready(contender.build) && std::ranges::all_of(workloads_, is_stored))
        measure_other(contender);
    }
  }

  void measure_incumbent() {
    const Configuration configuration = bed_.incumbent().configuration;
    proposed_.insert(*plan_.space.find(configuration));
    recall_stored();
    std::vector<Configuration> first;
    if (now_seconds() < plan_.deadline) first = draw(window_ - 1);
    if (spec_.baseline) first.insert(first.begin(), configuration);
    enqueue(first);
    while (!bed_.can_run(bed_.incumbent(), kPollSeconds)) {
      throw_if_interrupted();
      report("compiling");
    }
    result_.incumbent = measure(bed_.incumbent());
    done_ += spec_.baseline ? 0 : 1;
    report("timing");
  }

  std::optional<Contender> take_ready() {
    throw_if_interrupted();
    const auto can_run = [&](const Contender& contender) { return bed_.can_run(contender); };
    const auto ready = std::ranges::find_if(queue_, can_run);
    if (ready == queue_.end()) {
      if (!bed_.can_run(queue_.front(), kPollSeconds)) report("compiling");
      return std::nullopt;
    }
    Contender contender = std::move(*ready);
    queue_.erase(ready);
    return contender;
  }

  void measure_other(const Contender& contender) {
    const Measured& measured = result_.others.emplace_back(measure(contender));
    plan_.strategy.tell(*plan_.space.find(contender.configuration), measured.seconds);
    ++done_;
    report("timing");
  }

  Measured measure(const Contender& contender) {
    Measured measured{contender};
    std::vector<double> seconds;
    for (std::size_t i = 0; i < workloads_.size(); ++i) {
      const Trial& trial = measured.trials.emplace_back(trial_on(contender, i));
      if (!trial.time_ms) return measured;
      seconds.push_back(*trial.time_ms * 1e-3);
      fastest_[i] = std::min(fastest_[i], seconds.back());
    }
    measured.seconds = geometric_mean(seconds);
    if (*measured.seconds < best_seconds_) {
      best_seconds_ = *measured.seconds;
      best_ = bed_.describe(contender);
    }
    return measured;
  }

  Trial trial_on(const Contender& contender, std::size_t workload) {
    const Build& build = await(contender.build);
    Trial trial{.key = bed_.trial_key(contender, workloads_[workload]),
                .context = bed_.context(workloads_[workload]),
                .kernel = spec_.name,
                .workload = spec_.name_workload(workloads_[workload]),
                .cold_cache = spec_.cold_cache,
                .run_limit_seconds = spec_.timeouts.run_seconds,
                .code_hash = build.compiled.code_hash};
    if (!contender.is_baseline)
      trial.configuration = spec_.name_configuration(contender.configuration);

    if (auto stored = log_.reuse(trial.key, trial.run_limit_seconds)) return *stored;
    const Reply outcome = verify_and_time(contender, workload, trial);
    const bool own_fault = bed_.incumbent_is_oracle() && bed_.is_incumbent(contender);
    if (outcome.oracle_failed && !own_fault) {
      throw InputError(fmt::format("{}: {} failed on {}: {}", spec_.file.string(),
                                   spec_.reference ? "the reference" : "the default",
                                   bed_.target().describe(trial.workload), outcome.message));
    }
    trial.status = outcome.status;
    trial.message = outcome.message;
    if (trial.status == Status::ok) trial.time_ms = median(trial.samples_ms);
    log_.add(trial);
    return trial;
  }

  // Verified after the samples too: code may go wrong, or skip its work, on later launches only.
  Reply verify_and_time(const Contender& contender, std::size_t index, Trial& trial) {
    const Workload& workload = workloads_[index];
    Reply reply = bed_.run(Request::Action::check, contender, workload);
    std::vector<double> seconds;
    const double started = now_seconds();
    while (reply.status == Status::ok) {
      if (has_enough_samples(seconds, now_seconds() - started, fastest_[index])) {
        return bed_.run(Request::Action::check, contender, workload);
      }
      reply = bed_.run(Request::Action::sample, contender, workload);
      if (reply.status != Status::ok) break;
      seconds.push_back(reply.seconds);
      trial.samples_ms.push_back(reply.seconds * 1e3);
      trial.throttled |= reply.throttled;
    }
    return reply;
  }

  TestBed& bed_;
  const Spec& spec_;
  const std::vector<Workload>& workloads_;
  const SweepPlan& plan_;
  CompilePool& pool_;
  TrialLog& log_;
  const SweepWatcher& watch_;

  std::vector<double> fastest_;  // by workload
  std::size_t window_;           // how many to compile at a time
  std::deque<Point> stored_;
  std::unordered_set<Point> proposed_;
  std::deque<Contender> queue_;
  SweepResult result_;
  std::size_t done_ = 0;
  double best_seconds_ = kInfinity;
  std::string best_;
};

}  // namespace

SweepResult sweep(TestBed& bed, const SweepPlan& plan, CompilePool& pool, TrialLog& log,
                  const SweepWatcher& watch) {
  const ProfilerRange range("search");
  return Sweep(bed, plan, pool, log, watch).run();
}

}  // namespace tunewright
