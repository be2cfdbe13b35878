#include "tuner/tune/warm_start.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>

#include "tuner/search/source.h"
#include "tuner/support/errors.h"

namespace tunewright::inline tune {
namespace {

// Another device, type or the like counts as much as a size that is 16 times as large.
constexpr double kUnlike = 4;

double doublings_between(const Value& left, const Value* right) {
  if (right == nullptr) return kUnlike;
  if (left == *right) return 0;
  if (is_name(left) || is_name(*right)) return kUnlike;
  const double ratio = to_double(left) / to_double(*right);
  return std::isnormal(ratio) && ratio > 0 ? std::abs(std::log2(ratio)) : kUnlike;
}

// Twice the trials make up for a size that is twice as far.
double remoteness(const PastSweep& sweep, const Circumstances& wanted) {
  double sum = sweep.of.device == wanted.device ? 0 : kUnlike;
  for (const auto& [axis, value] : wanted.workload) {
    sum += doublings_between(value, find_value(sweep.of.workload, axis));
  }
  return sum - std::log2(static_cast<double>(sweep.trials));
}

std::set<std::string> names_of(const std::vector<Parameter>& parameters) {
  std::set<std::string> names;
  for (const Parameter& parameter : parameters) names.insert(parameter.name);
  return names;
}

}  // namespace

PastSweep past_sweep(Database& database, const Database::Context& context) {
  return {{context.kernel, context.device, context.workload},
          context.trials,
          [&database, key = context.key] { return timings_of(database.outcomes(key)); },
          context.key};
}

std::vector<PastSweep> past_sweeps(Database& database, const std::optional<std::string>& kernel) {
  std::vector<PastSweep> sweeps;
  for (const Database::Context& context : database.contexts(kernel))
    sweeps.push_back(past_sweep(database, context));
  return sweeps;
}

Timings timings_of(const std::vector<Database::Outcome>& outcomes) {
  Timings timings;
  if (outcomes.empty()) return timings;
  for (const auto& [name, value] : outcomes.back().configuration)
    timings.parameters.push_back(name);
  std::set<Configuration> seen;
  for (const Database::Outcome& outcome : std::views::reverse(outcomes)) {
    Configuration values;
    for (const std::string& name : timings.parameters) {
      if (const Value* value = find_value(outcome.configuration, name)) values.push_back(*value);
    }
    if (values.size() == timings.parameters.size() && seen.insert(values).second) {
      timings.rows.push_back({std::move(values), outcome.time_ms});
    }
  }
  return timings;
}

std::vector<Timings> closest_sources(const std::vector<PastSweep>& sweeps,
                                     const Circumstances& wanted,
                                     const std::vector<Parameter>& parameters,
                                     const std::set<std::string>& skipped_contexts) {
  constexpr std::size_t kMostSources = 3;
  std::set<std::string> kernels;
  for (const PastSweep& sweep : sweeps) kernels.insert(sweep.of.kernel);
  const bool named = kernels.contains(wanted.kernel);
  std::vector<std::pair<double, const PastSweep*>> closest;
  for (const PastSweep& sweep : sweeps) {
    if ((!named || sweep.of.kernel == wanted.kernel) && !skipped_contexts.contains(sweep.context))
      closest.emplace_back(remoteness(sweep, wanted), &sweep);
  }
  std::ranges::sort(closest);

  std::vector<Timings> sources;
  for (std::size_t i = 0; i < closest.size() && sources.size() < kMostSources; ++i) {
    Timings timings = closest[i].second->load();
    const bool same_kernel =
        named || kernels.size() == 1 ||
        std::set(timings.parameters.begin(), timings.parameters.end()) == names_of(parameters);
    if (same_kernel && informs(timings, parameters)) sources.push_back(std::move(timings));
  }
  return sources;
}

void reject_archive(const Archive& archive, const std::vector<Parameter>& parameters) {
  std::string found = "no trials";
  if (!archive.sweeps.empty()) {
    const PastSweep& first = archive.sweeps[0];
    const Timings timings = first.load();
    const auto has_time = [](const Timings::Row& row) { return row.time.has_value(); };
    found = fmt::format("{} trials{} with {}",
                        std::ranges::any_of(timings.rows, has_time) ? "timed" : "only failed",
                        first.of.kernel.empty() ? "" : " of " + first.of.kernel,
                        fmt::join(timings.parameters, ", "));
  }
  throw InputError(
      fmt::format("--warm-start {}: it says nothing about the parameters {}; it has {}",
                  archive.name, fmt::join(names_of(parameters), ", "), found));
}

}  // namespace tunewright::inline tune
