#include "tuner/tune/tuner.h"

#include <algorithm>
#include <cmath>
#include <future>
#include <numeric>

#include "tuner/evaluate/definition.h"
#include "tuner/support/interrupt.h"
#include "tuner/tune/crossovers.h"
#include "tuner/tune/schedule.h"
#include "tuner/tune/spec_record.h"

namespace tunewright::inline tune {
namespace {

template <class Numbers>
void add_to(Numbers& sums, const Numbers& more) {
  std::ranges::transform(sums, more, sums.begin(), std::plus());
}

void add_round(TuneSummary& all, TuneSummary round) {
  std::ranges::move(round.results, std::back_inserter(all.results));
  for (const CardSummary& card : round.cards) {
    const auto identity = [](const CardSummary& one) {
      return std::tie(one.kernel, one.rank, one.device.uuid);
    };
    const auto known = std::ranges::find(all.cards, identity(card), identity);
    if (known == all.cards.end()) continue;
    known->new_trials += card.new_trials;
    known->decisions += card.decisions;
  }
  add_to(all.counts, round.counts);
  add_to(all.seconds, round.seconds);
  all.reused += round.reused;
  all.same_code += round.same_code;
  all.coordinator_seconds += round.coordinator_seconds;
}

class Tuner {
 public:
  Tuner(const std::vector<Spec>& specs, const Peers& peers, const TuneOptions& options,
        const Context& context)
      : context_(context),
        peers_(peers),
        stages_(plan_stages(specs, peers, options, context)),
        database_(options.database, Database::Mode::create),
        log_(database_, context.listener),
        time_budget_(stages_, log_, started_, options.time_limit_seconds, context.listener),
        pool_(context.compile_settings(), plan_compilers(stages_, peers, options.jobs),
              [this] { turns_.wake_all(); }),
        shared_{options, context.listener, turns_, pool_, log_, time_budget_} {}

  TuneSummary run() {
    for (const Stage& stage : stages_)
      require_own_name(stage.front().target.spec, database_, context_);
    for (const Stage& stage : stages_) run_stage(stage);
    summary_.counts = log_.counts();
    summary_.reused = log_.reused();
    summary_.same_code = log_.same_code();
    summary_.coordinator_seconds = turns_.busy_seconds();
    SecondsByActivity& seconds = summary_.seconds;
    seconds[static_cast<std::size_t>(Activity::other)] +=
        now_seconds() - started_ - std::accumulate(seconds.begin(), seconds.end(), 0.0);
    return std::move(summary_);
  }

 private:
  struct Assignment {
    const DeviceGroup& device_group;
    const DeviceSlot& slot;
    Schedule& schedule;
    std::int64_t run;
    std::size_t decisions = 0;
    SecondsByActivity seconds{};
  };

  using Work = void (*)(Assignment&, Lane&);

  const std::string& machine_of(const DeviceSlot& slot) const {
    return peers_[slot.rank]->host_info().machine;
  }

  void run_stage(const Stage& stage) {
    std::list<Schedule> schedules;
    std::vector<Assignment> assignments;
    for (const DeviceGroup& device_group : stage) {
      const Target& target = device_group.target;
      const KernelDefinition kernel = define_kernel(target.spec, target.device.attributes);
      Schedule& schedule = schedules.emplace_back(device_group, kernel, shared_);
      for (const DeviceSlot& slot : device_group.slots)
        assignments.push_back(
            {device_group, slot, schedule, device_group.begin_run(slot, kernel, log_)});
    }
    drive_all(assignments, [](Assignment& assignment, Lane& lane) {
      assignment.decisions = assignment.schedule.work(lane);
    });
    bool has_untimed = false;
    for (Schedule& schedule : schedules) has_untimed |= schedule.plan_cross_timing();
    if (has_untimed)
      drive_all(assignments,
                [](Assignment& assignment, Lane& lane) { assignment.schedule.cross_time(lane); });

    for (Schedule& schedule : schedules) {
      std::ranges::move(schedule.take_results(), std::back_inserter(summary_.results));
    }
    for (const auto& [device_group, slot, schedule, run, decisions, seconds] : assignments) {
      summary_.cards.push_back({device_group.target.spec.name, slot.rank, machine_of(slot),
                                slot.device, log_.new_trials_of(run), decisions});
      for (std::size_t i = 0; i < seconds.size(); ++i) {
        summary_.seconds[i] += seconds[i] / static_cast<double>(assignments.size());
      }
    }
  }

  void drive_all(std::vector<Assignment>& assignments, Work work) {
    std::vector<std::future<void>> lanes;
    stop_all_on_error([&] {
      for (Assignment& assignment : assignments) {
        lanes.push_back(std::async(std::launch::async,
                                   [&] { stop_all_on_error([&] { drive(assignment, work); }); }));
      }
      const std::chrono::duration<double> patience(kInterruptSeconds);
      for (const std::future<void>& lane : lanes) {
        while (lane.wait_for(patience) != std::future_status::ready) {
          throw_if_interrupted();
          for (const std::unique_ptr<Peer>& peer : peers_) peer->throw_if_lost();
        }
      }
    });
    lanes.clear();
    if (first_error_) std::rethrow_exception(first_error_);
  }

  void stop_all_on_error(const std::function<void()>& work) {
    try {
      work();
    } catch (const std::exception&) {
      if (stop_.request_stop()) first_error_ = std::current_exception();
    }
  }

  // The lane is made here, since a worker dies with the thread that started it.
  void drive(Assignment& assignment, Work work) {
    const InterruptScope interruptible(context_.stop, stop_.get_token());
    const DeviceSlot& slot = assignment.slot;
    Lane lane(peers_[slot.rank]->worker(assignment.device_group.target.backend(), slot.device.uuid),
              pool_, machine_of(slot), slot.device.is_cpu, assignment.run);
    const Turns::Member member(turns_);
    work(assignment, lane);
    add_to(assignment.seconds, TimeSheet::of_this_thread().seconds());
  }

  double started_ = now_seconds();
  const Context& context_;
  const Peers& peers_;
  std::list<Stage> stages_;
  Database database_;
  TrialLog log_;
  TimeBudget time_budget_;
  Turns turns_;
  CompilePool pool_;
  Schedule::Shared shared_;
  std::stop_source stop_;
  std::exception_ptr first_error_;
  TuneSummary summary_;
};

}  // namespace

TuneSummary tune_specs(const std::vector<Spec>& specs, const Peers& peers,
                       const TuneOptions& options, const Context& context) {
  const InterruptScope interruptible(context.stop);
  if (std::ranges::none_of(specs, &Spec::has_range))
    return Tuner(specs, peers, options, context).run();

  // The first round searches. Later ones try its winners where they change.
  constexpr double kShareOfSearch = 0.75;
  const double end = now_seconds() + options.time_limit_seconds.value_or(HUGE_VAL);
  TuneOptions round = options;
  if (round.time_limit_seconds) *round.time_limit_seconds *= kShareOfSearch;
  TuneSummary summary = Tuner(specs, peers, round, context).run();
  round.places_crossovers = true;
  round.archives.clear();
  while (now_seconds() < end) {
    const std::vector<Spec> next = at_crossovers(specs, summary.results);
    if (next.empty()) break;
    if (round.time_limit_seconds) round.time_limit_seconds = end - now_seconds();
    add_round(summary, Tuner(next, peers, round, context).run());
  }
  std::ranges::stable_sort(summary.results, {}, [&](const TuneResult& result) {
    return std::tuple(std::ranges::find(specs, result.kernel, &Spec::name), result.device,
                      result.decision.workload);
  });
  return summary;
}

}  // namespace tunewright::inline tune
