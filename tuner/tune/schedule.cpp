#include "tuner/tune/schedule.h"

#include <algorithm>

#include "tuner/device/profiler_range.h"
#include "tuner/space/probe_sizes.h"
#include "tuner/support/errors.h"
#include "tuner/support/hash.h"
#include "tuner/support/interrupt.h"
#include "tuner/support/json.h"
#include "tuner/tune/confirm.h"
#include "tuner/tune/cross_timing.h"

namespace tunewright::inline tune {
namespace {

// A rerun that has nothing new to go on keeps its answer. `standings` say who is left after a
// confirmation, which is what a rerun will find in the trials.
std::string decision_key(const SweepResult& swept, const VariantEvaluator& evaluator,
                         const KernelDefinition& kernel,
                         const std::vector<Standing>& standings = {}) {
  std::vector<std::string> contenders;
  for (std::size_t i = 0; i <= swept.others.size(); ++i) {
    const Measured& measured = i == 0 ? swept.incumbent : swept.others[i - 1];
    const bool passed =
        standings.empty() ? measured.seconds.has_value() : standings[i].time_ms.has_value();
    if (!measured.machine_failed)
      contenders.push_back(measured.trials[0].key + measured.trials[0].version +
                           (passed ? "+" : "-"));
  }
  std::sort(contenders.begin() + 1, contenders.end());
  Hasher hasher;
  hasher.add_all(contenders).add(compact_json(to_json(kernel))).add(evaluator.audit_rules());
  const Spec& spec = evaluator.target().spec;
  for (const Workload& workload : evaluator.group().workloads)
    hasher.add(to_text(spec.name_workload(workload)));
  for (const Workload& workload : farthest_probes(spec, evaluator.group().workloads[0]))
    hasher.add(to_text(spec.name_workload(workload)));
  return hasher.finish();
}

void add_rates(const Task& task, Configuration configuration, TuneResult& result) {
  const std::optional<CacheEntry>& winner = result.decision.winner;
  if (!winner) return;
  for (std::size_t i = 0; winner->parameters && i < configuration.size(); ++i) {
    configuration[i] = (*winner->parameters)[i].second;
  }
  const Bindings bindings = task.target.bind(configuration, task.group.workloads[0]);
  for (const auto& [name, amount] : task.target.spec.metrics) {
    result.rates.emplace_back(name, amount.number(bindings) / (winner->best_ms * 1e-3));
  }
}

}  // namespace

Schedule::Schedule(const DeviceGroup& device_group, KernelDefinition kernel, const Shared& shared)
    : device_group_(device_group),
      rules_(std::move(kernel)),
      past_(shared.log.database(), device_group.target.spec.name, device_group.target.device.model),
      others_(rules_.kernel(), shared.log.database()),
      shared_(shared) {
  for (Database::DatedDecision& row :
       shared.log.database().decisions_on(device_group.target.spec.name)) {
    if (row.device.model != device_group.target.device.model ||
        row.definition.parameters != rules_.kernel().parameters)
      continue;
    const auto role = [](const CachedAxis& axis) { return std::tie(axis.name, axis.match); };
    if (std::ranges::equal(row.definition.axes, rules_.kernel().axes, {}, role, role))
      others_.add_decision(row.decision);
    stored_.push_back(std::move(row.decision));
  }
  items_.reserve(device_group.tasks.size());
  for (const Task& task : device_group.tasks) {
    items_.push_back({task,
                      {device_group.target.spec.name,
                       device_group.target.device.model,
                       {.workload = task.group.key}}});
  }
}

std::size_t Schedule::work(Lane& lane) {
  std::size_t decided = 0;
  for (Item& item : items_) {
    const ProfilerRange range(item.task.subject);
    // On processors, the compiles of this task would hold up the samples that confirm the last.
    if (device_group_.target.device.is_cpu) await_tasks_before(item);
    begin(item);
    while (item.phase == Phase::beginning) wait(Activity::compiling);
    if (item.phase == Phase::faulty) {
      await_tasks_before(item);
      std::rethrow_exception(item.fault);
    }
    lane.turn_to(&item);
    if (!search(item, lane)) continue;
    // So that the device need not wait for compilers after the confirmation.
    if (&item != &items_.back() && !device_group_.target.device.is_cpu) begin(*std::next(&item));
    decide(item, lane);
    ++decided;
  }
  return decided;
}

void Schedule::await_tasks_before(const Item& item) const {
  const auto is_decided = [](const Item& other) { return other.phase == Phase::decided; };
  while (!std::all_of(items_.data(), &item, is_decided)) wait(Activity::idle);
}

void Schedule::wait(Activity activity) const {
  const TimeSheet::Scope booking(activity);
  shared_.turns.sleep(kInterruptSeconds);
  throw_if_interrupted();
}

std::optional<Holder> Schedule::holder_of(const Item& item) const {
  const Spec& spec = device_group_.target.spec;
  const auto latest =
      std::ranges::find(stored_.rbegin(), stored_.rend(), item.task.group.key, &Decision::workload);
  if (latest == stored_.rend() || !latest->winner || !latest->winner->parameters)
    return std::nullopt;
  const Configuration configuration = values_of(*latest->winner->parameters);
  const std::optional<Point> point = item.task.space.find_valid(configuration);
  if (!point || (!spec.baseline && configuration == item.evaluator->incumbent().configuration))
    return std::nullopt;
  return Holder{
      item.task.space.configuration(*point),
      latest->winner->cold_cache == spec.cold_cache && latest->winner->in_graph == spec.in_graph
          ? latest->version
          : ""};
}

// Across a range, a size that is slow to time tries what did well at its neighbours.
bool Schedule::tries_only_shortlist(const Task& task) const {
  constexpr double kSlowMilliseconds = 50;
  return shared_.options.places_crossovers ||
         (task.target.spec.has_range() && others_.expected_ms(task.group.key) > kSlowMilliseconds);
}

// Sets the compilers to work on a task, unless another lane has.
void Schedule::begin(Item& item) {
  if (item.phase != Phase::waiting) return;
  item.phase = Phase::beginning;
  const Task& task = item.task;

  const TimeSheet::Scope booking(Activity::compiling);
  try {
    const bool out_of_time = now_seconds() >= shared_.time_budget.search_deadline(task);
    item.evaluator =
        VariantEvaluator::open(task.target, task.group, shared_.pool, &shared_.listener);
    if (!item.evaluator) {
      item.result.decision.warnings.emplace_back(kNoValidConfiguration);
      finish(item);
      return;
    }
    SweepPlan plan = device_group_.plan_sweep(task, shared_.options);
    plan.holder = holder_of(item);
    plan.others = &others_;
    if (tries_only_shortlist(task)) plan.shortlist = others_.shortlist_for(task.group.key);
    item.sweep = std::make_unique<Sweep>(*item.evaluator, task.space, plan, shared_.pool,
                                         shared_.log, out_of_time);
    item.phase = Phase::searching;
  } catch (const std::runtime_error&) {
    item.fault = std::current_exception();
    item.phase = Phase::faulty;
  }
  shared_.turns.wake_all();
}

// Whether this lane has ended the search, and so is to confirm it.
bool Schedule::search(Item& item, Lane& lane) {
  const ProfilerRange range("search");
  while (item.phase == Phase::searching) {
    throw_if_interrupted();
    Sweep& sweep = *item.sweep;
    sweep.set_first_deadline(shared_.time_budget.search_deadline(item.task));
    switch (sweep.step(lane)) {
      case Sweep::Step::measured:
        shared_.time_budget.report(item.task, sweep.progress("timing"));
        shared_.turns.wake_all();
        break;
      case Sweep::Step::awaits_compilers:
        shared_.time_budget.report(item.task, sweep.progress("compiling"));
        wait(Activity::compiling);
        break;
      case Sweep::Step::awaits_other_lanes: wait(Activity::idle); break;
      case Sweep::Step::left_to_other_lanes: return false;
      case Sweep::Step::ended:
        others_.add_search(*item.evaluator, sweep.tried());
        item.phase = Phase::confirming;
        return true;
    }
  }
  return false;
}

void Schedule::decide(Item& item, Lane& lane) {
  const Task& task = item.task;
  const SweepResult swept = item.sweep->conclude(lane);
  const KernelDefinition& kernel = rules_.kernel();
  std::optional<Decision> decision = shared_.log.database().find_decision(
      decision_key(swept, *item.evaluator, kernel), {kernel, {device_group_.target.device.model}});
  if (!decision) {
    const TimeSheet::Scope booking(Activity::confirming);
    shared_.time_budget.report(task, item.sweep->progress("confirming"));
    const auto shipping = VariantEvaluator::open(task.target, task.group, shared_.pool);
    decision = confirm(swept, *item.evaluator, *shipping, rules_, past_, lane, shared_.log);
    decision->key = decision_key(swept, *item.evaluator, kernel, decision->standings);
  }
  shared_.log.database().put_decision(lane.run(), *decision);
  others_.add_decision(*decision);
  item.result.decision = std::move(*decision);
  add_rates(task, item.evaluator->incumbent().configuration, item.result);
  finish(item);
}

void Schedule::finish(Item& item) {
  warn_of(item.result.decision, item.task.subject, shared_.listener);
  item.sweep.reset();
  item.evaluator.reset();
  item.phase = Phase::decided;
  shared_.time_budget.finish(item.task);
  shared_.turns.wake_all();
}

bool Schedule::plan_cross_timing() {
  bool has_work = false;
  for (Item& item : items_) {
    const Decision& decision = item.result.decision;
    const bool has_tried_all = !item.task.budget && decision.standings.size() >= item.task.planned;
    if (has_tried_all && !item.task.target.spec.has_range()) continue;
    item.untimed_winners =
        untimed_winners(item.task, decision, others_.winners_near(decision.workload));
    has_work |= !item.untimed_winners.empty();
  }
  return has_work;
}

void Schedule::cross_time(Lane& lane) {
  const TimeSheet::Scope booking(Activity::confirming);
  for (Item& item : items_) {
    const std::vector<CacheEntry> winners = std::exchange(item.untimed_winners, {});
    if (winners.empty() || shared_.time_budget.is_used_up()) continue;
    lane.turn_to(&item);
    try {
      time_other_winners(rules_.kernel(), item.task, winners, shared_.pool, lane, shared_.listener,
                         item.result.decision);
    } catch (const EnvironmentError& error) {
      shared_.listener.warn(std::string("the winners of other sizes were not timed on ") +
                            error.what());
    }
    shared_.log.database().put_decision(lane.run(), item.result.decision);
  }
}

std::vector<TuneResult> Schedule::take_results() {
  std::vector<TuneResult> results;
  results.reserve(items_.size());
  for (Item& item : items_) results.push_back(std::move(item.result));
  return results;
}

}  // namespace tunewright::inline tune
