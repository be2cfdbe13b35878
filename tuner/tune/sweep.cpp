#include "tuner/tune/sweep.h"

#include <algorithm>

#include "tuner/evaluate/responsive_data.h"
#include "tuner/evaluate/time_sheet.h"
#include "tuner/tune/recall.h"

namespace tunewright::inline tune {

PoolSize pool_size(const CompilePool& pool, const Toolchain& toolchain, std::size_t lanes) {
  const Toolchain::Description& batches = toolchain.description();
  return {pool.jobs(), pool.jobs() * batches.smallest_batch, pool.jobs() * batches.largest_batch,
          lanes};
}

Sweep::Sweep(VariantEvaluator& evaluator, const Space& space, const SweepPlan& plan,
             CompilePool& pool, TrialLog& log, bool out_of_time)
    : evaluator_(evaluator),
      space_(space),
      domain_(evaluator.target().spec, space),
      pool_(pool),
      log_(log),
      runner_(evaluator, log),
      proposals_(plan_proposals(plan)),
      result_{.lanes = plan.lanes, .holder = plan.holder} {
  std::vector<Point> first =
      out_of_time ? std::vector<Point>() : next_batch(proposals_.batch_size());
  // Beside a baseline, the default is a contender like any other.
  if (evaluator_.incumbent().is_baseline) {
    first.insert(first.begin(), *space_.find(evaluator_.incumbent().configuration));
  }
  enqueue(first);
}

Proposals Sweep::plan_proposals(const SweepPlan& plan) {
  const TimeSheet::Scope entry(Activity::searching);
  if (plan.shortlist) return propose_shortlist(plan);
  Recollection recalled;
  std::vector<Timings> sources;
  std::vector<Point> compiled;
  if (uses_model(plan.strategy, domain_, plan.limits)) {
    sources = gather_sources(plan);
    for (const Configuration& configuration : plan.others->compiled_for(evaluator_.group().key)) {
      if (const auto point = space_.find_valid(configuration)) compiled.push_back(*point);
    }
    const TimeSheet::Scope probing(Activity::compiling);
    recalled = recall_and_sort_out(evaluator_, space_, log_.database());
    sources.insert(sources.begin(), std::move(recalled.stale));
  } else {
    recalled = recall_all(evaluator_, space_, log_.database());
  }
  if (plan.holder)
    recalled.stored.insert(recalled.stored.begin(), *space_.find(plan.holder->configuration));

  return {make_strategy(plan.strategy, domain_, plan.limits, plan.seed, sources, compiled),
          *space_.find(evaluator_.incumbent().configuration), recalled.stored, plan.limits,
          pool_size(pool_, evaluator_.toolchain(), plan.lanes)};
}

Proposals Sweep::propose_shortlist(const SweepPlan& plan) {
  const Point default_point = *space_.find(evaluator_.incumbent().configuration);
  std::vector<Point> points;
  for (const Configuration& configuration : *plan.shortlist) {
    const auto point = space_.find_valid(configuration);
    if (point && point != default_point && std::ranges::count(points, *point) == 0)
      points.push_back(*point);
  }
  const SearchLimits limits{std::min(1 + points.size(), plan.limits.budget.value_or(SIZE_MAX))};
  return {make_strategy(StrategyKind::exhaustive, domain_, limits, plan.seed), default_point,
          points, limits, pool_size(pool_, evaluator_.toolchain(), plan.lanes)};
}

std::vector<Timings> Sweep::gather_sources(const SweepPlan& plan) const {
  const Spec& spec = evaluator_.target().spec;
  const std::vector<Workload>& workloads = evaluator_.group().workloads;
  const Circumstances here{spec.name, evaluator_.target().device.model.name,
                           spec.name_workload(workloads[0])};
  std::set<std::string> own_contexts;
  for (const Workload& workload : workloads) own_contexts.insert(evaluator_.context(workload));
  std::vector<Timings> sources =
      closest_sources(plan.others->sweeps(), here, spec.parameters, own_contexts);
  for (const Archive& archive : plan.archives) {
    std::ranges::move(closest_sources(archive.sweeps, here, spec.parameters),
                      std::back_inserter(sources));
  }
  return sources;
}

// With nothing to compare them with, no other configuration could be verified.
bool Sweep::is_verifiable() const {
  return result_.incumbent.seconds || !evaluator_.incumbent_is_oracle();
}

// On a GPU, the next batch compiles while the rest of this one is timed.
void Sweep::refill() {
  const std::size_t reserve =
      evaluator_.target().device.is_cpu ? 0 : std::max(proposals_.batch_size() / 2, result_.lanes);
  if (queue_.size() <= reserve) enqueue(next_batch(proposals_.batch_size()));
}

// For when a GPU has nothing to run. The limit on the queue keeps a search from running blind where
// its proposals need no compiler of their own, as when they differ only in their launch.
void Sweep::employ_idle_compilers() {
  const std::size_t batch = proposals_.batch_size(), limit = batch + batch / 2;
  if (evaluator_.target().device.is_cpu || queue_.size() >= limit) return;
  const std::size_t each = std::max<std::size_t>(batch / pool_.jobs(), 1);
  const std::size_t wanted =
      std::min(each * pool_.idle(evaluator_.toolchain()), limit - queue_.size());
  if (wanted > 0) enqueue(next_batch(wanted));
}

Sweep::Step Sweep::step(Lane& lane) {
  if (incumbent_ == Incumbent::waiting) {
    if (!evaluator_.is_built(evaluator_.incumbent()) || !lane.would_start_at_once())
      return Step::awaits_compilers;
    incumbent_ = Incumbent::running;
    result_.incumbent = measure(lane, evaluator_.incumbent());
    // So that a spec whose checks cannot fail is refused before the search, and not after it.
    if (result_.incumbent.seconds && runner_.has_run_anything()) {
      const TimeSheet::Scope entry(Activity::verifying);
      ++running_;
      result_.needs_outliers = needs_outliers(evaluator_, lane, evaluator_.incumbent());
      --running_;
    }
    incumbent_ = Incumbent::measured;
    return Step::measured;
  }
  if (incumbent_ == Incumbent::running && evaluator_.incumbent_is_oracle())
    return Step::awaits_other_lanes;

  const bool goes_on = is_verifiable() && now_seconds() < *deadline_;
  if (goes_on) refill();
  if (!goes_on || queue_.empty()) {
    if (running_ == 0) return Step::ended;
    return goes_on && proposals_.awaits_stored() ? Step::awaits_other_lanes
                                                 : Step::left_to_other_lanes;
  }
  const auto ready = std::ranges::find_if(
      queue_, [&](const Contender& contender) { return evaluator_.is_built(contender); });
  if (ready == queue_.end()) {
    employ_idle_compilers();
    return Step::awaits_compilers;
  }
  if (!lane.would_start_at_once()) return Step::awaits_compilers;
  const Contender contender = std::move(*ready);
  queue_.erase(ready);
  Measured measured = measure(lane, contender);
  result_.others.push_back(std::move(measured));
  return Step::measured;
}

std::vector<Configuration> Sweep::tried() const {
  std::vector<Configuration> configurations{evaluator_.incumbent().configuration};
  for (const Measured& measured : result_.others)
    configurations.push_back(measured.contender.configuration);
  return configurations;
}

// Running out of time must not make a rerun decide on less than the last run knew.
SweepResult Sweep::conclude(Lane& lane) {
  if (is_verifiable()) {
    enqueue(proposals_.remaining_stored());
    for (const Contender& contender : queue_) {
      if (evaluator_.is_built(contender) && runner_.is_stored(contender)) {
        result_.others.push_back(measure(lane, contender));
      }
    }
    if (result_.holder) measure_holder(lane);
  }
  queue_.clear();
  pool_.drop_unwanted();
  return std::move(result_);
}

void Sweep::measure_holder(Lane& lane) {
  const Configuration& holder = result_.holder->configuration;
  const auto is_holder = [&](const Measured& measured) {
    return measured.contender.configuration == holder;
  };
  if (std::ranges::none_of(result_.others, is_holder))
    result_.others.push_back(runner_.measure(lane, evaluator_.submit({holder})[0]));
}

std::vector<Point> Sweep::next_batch(std::size_t size) {
  const TimeSheet::Scope entry(Activity::searching);
  return proposals_.next_batch(size);
}

void Sweep::enqueue(const std::vector<Point>& points) {
  const TimeSheet::Scope entry(Activity::compiling);
  std::vector<Configuration> configurations;
  configurations.reserve(points.size());
  for (const Point point : points) configurations.push_back(space_.configuration(point));
  std::ranges::move(evaluator_.submit(configurations, proposals_.fewest_per_file()),
                    std::back_inserter(queue_));
}

Measured Sweep::measure(Lane& lane, const Contender& contender) {
  ++running_;
  Measured measured = runner_.measure(lane, contender);
  --running_;
  if (!contender.is_baseline) {
    proposals_.tell(*space_.find(contender.configuration), measured.seconds);
    ++progress_.done;
  }
  if (measured.seconds) {
    const double milliseconds = *measured.seconds * 1e3;
    if (evaluator_.is_incumbent(contender)) progress_.default_ms = milliseconds;
    if (!progress_.best_ms || milliseconds < *progress_.best_ms) {
      progress_.best_ms = milliseconds;
      progress_.best = evaluator_.describe(contender);
    }
  }
  return measured;
}

Progress Sweep::progress(std::string_view phase) const {
  Progress progress = progress_;
  progress.phase = phase;
  return progress;
}

}  // namespace tunewright::inline tune
