#include "tuner/tune/dry_run.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "tuner/evaluate/definition.h"
#include "tuner/evaluate/race.h"
#include "tuner/evaluate/wide_evaluation.h"
#include "tuner/support/errors.h"
#include "tuner/tune/compile_forecast.h"
#include "tuner/tune/confirm.h"
#include "tuner/tune/recall.h"

namespace tunewright::inline tune {
namespace {

// Foretells one device group's work, by tuning among a few configurations on its first card.
class Rehearsal {
 public:
  struct Shared {
    const TuneOptions& options;
    const Listener& listener;
    CompilePool& pool;
    TrialLog& log;     // on a database that is thrown away
    Database* stored;  // the user's, if there is one
  };

  Rehearsal(const DeviceGroup& device_group, Peer& peer, const Shared& shared)
      : device_group_(device_group),
        target_(device_group.target),
        shared_(shared),
        lane_(peer.worker(target_.backend(), device_group.slots[0].device.uuid), shared.pool,
              peer.host_info().machine, target_.device.is_cpu,
              device_group.begin_run(device_group.slots[0],
                                     define_kernel(target_.spec, target_.device.attributes),
                                     shared.log)),
        compiles_(device_group, peer, shared.pool) {}

  Forecast foretell(const Task& task) {
    Forecast forecast{target_.spec.name, target_.device.model, task.group.key};
    shared_.listener.progress({.subject = task.subject, .phase = "trying", .total = task.planned});
    const auto opened =
        VariantEvaluator::open(target_, task.group, shared_.pool, &shared_.listener);
    if (!opened) {
      forecast.incumbent = {Status::launch_failed, kNoValidConfiguration};
      return forecast;
    }
    VariantEvaluator& evaluator = *opened;
    forecast.stored = count_stored(task, evaluator);
    forecast.trials = task.planned_trials() - forecast.stored;

    std::vector<Configuration> others;
    if (forecast.trials > 0) {
      compiles_.add_search(
          task, device_group_.plan_sweep(task, shared_.options), evaluator.toolchain(),
          static_cast<double>(forecast.trials) / static_cast<double>(task.planned_trials()));
      others = draw_configurations(task.space, shared_.options.seed);
      std::erase(others, evaluator.incumbent().configuration);
      others.resize(std::min({others.size(), task.planned - 1, kFinalists}));
    }
    lane_.turn_to(&task);
    const SweepResult swept = try_search(evaluator, others, forecast);
    if (forecast.default_ms && forecast.trials > 0)
      try_confirmation(task, evaluator, swept, others, forecast);
    return forecast;
  }

  const CompileForecast& compiles() const { return compiles_; }

 private:
  std::size_t count_stored(const Task& task, VariantEvaluator& evaluator) const {
    if (shared_.stored == nullptr) return 0;
    const std::size_t valid =
        recall_and_sort_out(evaluator, task.space, *shared_.stored).stored.size();
    return std::min(valid, task.planned) * task.group.workloads.size();
  }

  SweepResult try_search(VariantEvaluator& evaluator, const std::vector<Configuration>& others,
                         Forecast& forecast) {
    const std::vector<Contender> contenders = evaluator.submit(others);
    for (const Contender& contender : contenders) await(contender.build);
    evaluator.await_builds(evaluator.incumbent());

    // The first trial also pays for the worker, the buffers and the reference, as each card will.
    TrialRunner runner(evaluator, shared_.log);
    const double started = now_seconds();
    SweepResult swept{runner.measure(lane_, evaluator.incumbent())};
    const double first_ended = now_seconds();
    const Trial& last = swept.incumbent.trials.back();
    forecast.incumbent = {last.status, last.message};
    if (!swept.incumbent.seconds) return swept;
    forecast.default_ms = *swept.incumbent.seconds * 1e3;
    if (forecast.trials > 0) forecast.seconds = first_ended - started;
    if (others.empty()) return swept;

    for (const Contender& contender : contenders)
      swept.others.push_back(runner.measure(lane_, contender));
    const std::size_t trials_tried = others.size() * evaluator.group().workloads.size();
    forecast.seconds += (now_seconds() - first_ended) * static_cast<double>(forecast.trials - 1) /
                        static_cast<double>(trials_tried * device_group_.slots.size());
    return swept;
  }

  void try_confirmation(const Task& task, const VariantEvaluator& searched, SweepResult swept,
                        const std::vector<Configuration>& others, Forecast& forecast) {
    const auto shipping = VariantEvaluator::open(target_, task.group, shared_.pool);
    if (&shipping->toolchain() != &searched.toolchain())
      forecast.seconds += compiles_.seconds_for_finalists(task, others);
    const std::vector<Contender> finalists = shipping->submit(others);
    for (const Contender& finalist : finalists) await(finalist.build);

    // A whole search finds four that are worth racing, so these count as such.
    swept.races_all = true;
    const LookUpRules rules(define_kernel(target_.spec, target_.device.attributes));
    const double started = now_seconds();
    const Decision decision = confirm(swept, searched, *shipping, rules, {}, lane_, shared_.log);
    forecast.seconds += now_seconds() - started;
    warn_of(decision, task.subject, shared_.listener);
    if (decision.winner && decision.winner->default_ms) return;
    try {
      require_right_results(*shipping, lane_, shipping->incumbent());
    } catch (const Disqualified& fault) {
      forecast.incumbent = fault.reply;
      forecast.default_ms.reset();
    }
  }

  const DeviceGroup& device_group_;
  const Target& target_;
  const Shared& shared_;
  Lane lane_;
  CompileForecast compiles_;
};

std::unique_ptr<Database> open_if_present(const fs::path& file) {
  if (file.empty()) return nullptr;
  const fs::path folder = fs::absolute(file).parent_path();
  if (!fs::exists(folder)) throw InputError("there is no folder " + folder.string());
  if (::access(folder.c_str(), W_OK) != 0) throw_errno("cannot write " + file.string());
  return fs::exists(file) ? std::make_unique<Database>(file, Database::Mode::existing) : nullptr;
}

}  // namespace

DryRun dry_run(const std::vector<Spec>& specs, const Peers& peers, const TuneOptions& options,
               const Context& context) {
  const InterruptScope interruptible(context.stop);
  const Listener& listener = context.listener;
  for (const Spec& spec : specs) {
    check_spec(spec, {}, listener);
    if (spec.device_attributes.empty()) evaluate_widely(spec, {}, options.seed);
  }
  const double started = now_seconds();
  const std::unique_ptr<Database> database = open_if_present(options.database);
  std::list<Stage> stages;
  try {
    stages = plan_stages(specs, peers, options, context);
  } catch (const EnvironmentError& error) {
    throw EnvironmentError(
        fmt::format("{}\nNo mistake was found in what can be checked without it. `tunewright "
                    "compile` needs no device",
                    error.what()));
  }
  CompilePool pool(context.compile_settings(), plan_compilers(stages, peers, options.jobs), [] {});
  const TemporaryFolder scratch;
  Database thrown_away(scratch.path() / "trials.db", Database::Mode::create);
  TrialLog log(thrown_away, listener);
  const Rehearsal::Shared shared{options, listener, pool, log, database.get()};
  DryRun result{.seconds = now_seconds() - started};
  for (const Stage& stage : stages) {
    double longest = 0;
    for (const DeviceGroup& device_group : stage) {
      const Target& target = device_group.target;
      if (!target.spec.device_attributes.empty())
        evaluate_widely(target.spec, target.device.attributes, options.seed);
      Rehearsal rehearsal(device_group, *peers[device_group.slots[0].rank], shared);
      double running = 0;
      for (const Task& task : device_group.tasks)
        running += result.forecasts.emplace_back(rehearsal.foretell(task)).seconds;
      const CompileForecast& compiles = rehearsal.compiles();
      result.variants += std::lround(compiles.variants());
      result.compile_seconds += compiles.seconds();
      // Beside a GPU, compilers work while it does.
      const double waiting =
          target.device.is_cpu ? compiles.seconds() : compiles.first_batch_seconds();
      longest = std::max({longest, running + waiting, compiles.seconds()});
    }
    result.seconds += longest;
  }
  result.seconds = std::min(result.seconds, options.time_limit_seconds.value_or(result.seconds));
  return result;
}

}  // namespace tunewright::inline tune
