#include "tuner/evaluate/race.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "tuner/judge/statistics.h"
#include "tuner/support/clock.h"
#include "tuner/support/errors.h"

namespace tunewright::inline evaluate {
namespace {

Reply run_or_disqualify(const VariantEvaluator& evaluator, Lane& lane, Request::Action action,
                        const Contender& contender, const Workload& workload) {
  Reply reply = evaluator.run(lane, action, contender, workload);
  require_ok(evaluator, contender, workload, reply);
  return reply;
}

// Adds a time to each contender's list: the geometric mean over the group's workloads.
void run_round(const VariantEvaluator& evaluator, Lane& lane,
               std::span<const Contender* const> contenders,
               std::vector<std::vector<double>>& seconds) {
  const std::uint64_t round = seconds[0].size();
  std::vector<std::size_t> order(contenders.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) { return random_bits(round, i); });

  std::vector<std::vector<double>> by_workload(contenders.size());
  for (const Workload& workload : evaluator.group().workloads) {
    for (const std::size_t i : order) {
      by_workload[i].push_back(run_or_disqualify(evaluator, lane, Request::Action::checked_sample,
                                                 *contenders[i], workload)
                                   .seconds *
                               evaluator.time_weight(*contenders[i], workload));
    }
  }
  for (const std::size_t i : order) seconds[i].push_back(geometric_mean(by_workload[i]));
}

// The clock's error is scaled with the times, and the larger of the two sides' counts.
Margin margin_between(const VariantEvaluator& evaluator,
                      std::span<const Contender* const> contenders) {
  double largest = 0;
  for (const Contender* contender : contenders) {
    std::vector<double> weights;
    for (const Workload& workload : evaluator.group().workloads)
      weights.push_back(evaluator.time_weight(*contender, workload));
    largest = std::max(largest, geometric_mean(weights));
  }
  Margin margin = evaluator.target().backend().margin;
  margin.seconds *= largest;
  return margin;
}

}  // namespace

void require_ok(const VariantEvaluator& evaluator, const Contender& contender,
                const Workload& workload, Reply reply) {
  if (reply.status == Status::ok) return;
  const Target& target = evaluator.target();
  const std::string where = target.describe(target.spec.name_workload(workload));
  if (reply.machine_failed) {
    throw EnvironmentError(
        fmt::format("{}: this machine could not confirm {}, so the stored winner stays: {}", where,
                    evaluator.describe(contender), reply.message));
  }
  if (reply.oracle_failed && !evaluator.incumbent_is_oracle())
    throw InputError(fmt::format("{}: the reference failed on {}: {}", target.spec.file.string(),
                                 where, reply.message));
  const Contender& faulty = reply.oracle_failed ? evaluator.incumbent() : contender;
  throw Disqualified(faulty, workload, std::move(reply));
}

void require_right_results(const VariantEvaluator& evaluator, Lane& lane,
                           const Contender& contender) {
  for (const Workload& workload : evaluator.group().workloads) {
    run_or_disqualify(evaluator, lane, Request::Action::check, contender, workload);
  }
}

std::vector<double> run_heats(const VariantEvaluator& evaluator, Lane& lane,
                              std::span<const Contender* const> contenders) {
  constexpr std::size_t kFewestRounds = 3, kMostRounds = 25;
  constexpr double kEnoughSeconds = 1;
  std::vector<std::vector<double>> seconds(contenders.size());
  const double started = now_seconds();
  while (seconds[0].size() < kFewestRounds ||
         (seconds[0].size() < kMostRounds && now_seconds() - started < kEnoughSeconds)) {
    run_round(evaluator, lane, contenders, seconds);
  }
  std::vector<double> medians;
  medians.reserve(seconds.size());
  for (const std::vector<double>& samples : seconds) medians.push_back(median(samples));
  return medians;
}

Duel run_duel(const VariantEvaluator& evaluator, Lane& lane, const Contender& challenger,
              const Contender& defender) {
  const std::array pair{&challenger, &defender};
  std::vector<std::vector<double>> seconds(pair.size());
  const double started = now_seconds();
  const Margin margin = margin_between(evaluator, pair);
  Verdict verdict = Verdict::undecided;
  while (verdict == Verdict::undecided) {
    run_round(evaluator, lane, pair, seconds);
    verdict = judge_duel(seconds[0], seconds[1], margin, now_seconds() - started);
  }
  return {verdict == Verdict::beaten, median(seconds[0]), median(seconds[1])};
}

}  // namespace tunewright::inline evaluate
