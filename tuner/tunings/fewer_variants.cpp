#include "tuner/tunings/fewer_variants.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "tuner/evaluate/spans.h"
#include "tuner/expression/syntax.h"
#include "tuner/support/errors.h"
#include "tuner/tunings/cheapest_subset.h"
#include "tuner/tunings/kernel_code.h"
#include "tuner/tunings/query.h"

namespace tunewright::inline tuning {
namespace {

// Times from the search are less sure than a confirmation's: a stand-in must beat the default by
// this much.
constexpr double kMargin = 1.05;
// Of being left with a default that fails.
constexpr double kRuinous = 1e6;

class VariantLimit {
 public:
  VariantLimit(const Winners& winners, const CachedKernel& kernel)
      : winners_(winners), kernel_(kernel) {
    const std::string& name = kernel.definition.name;
    std::map<DeviceModel, KernelQueries> defaults;
    for (const CachedDevice& device : winners.cache.devices)
      defaults.try_emplace(device.model, TuningCache{{}, {{kernel.definition}}}, name, device);
    for (const CacheEntry& entry : kernel.entries) {
      if (entry.parameters && entry.doubt.empty())
        confirmations_[code_of(entry)].emplace(*entry.parameters, &entry);
    }
    for (const CacheEntry& entry : kernel.entries) {
      if (entry.doubt.empty())
        add_need(entry, defaults.at(entry.device).ask(entry.workload).parameters);
    }
  }

  // Gives the entries that are left.
  std::vector<CacheEntry> apply(std::size_t count, KernelLoss& loss) const {
    std::set<NamedValues> before, after;
    for (const Need& need : needs_) {
      if (need.entry.parameters != need.incumbent) before.insert(*need.entry.parameters);
    }
    const std::set<NamedValues> kept = before.size() <= count ? before : choose(count);
    std::vector<CacheEntry> entries;
    for (const Need& need : needs_) {
      const NamedValues* best = nullptr;
      for (const NamedValues& configuration : kept) {
        if (cost(need, configuration) <
            (best != nullptr ? cost(need, *best) : need.fallback_cost()))
          best = &configuration;
      }
      if (best == nullptr && !need.default_slowdown) throw_uncovered(need, count);
      const double slowdown = best != nullptr ? need.slowdowns.at(*best) : *need.default_slowdown;
      entries.push_back(replace_winner(need, best != nullptr ? *best : need.incumbent, slowdown));
      loss.entries.push_back({{kernel_.definition.name, need.entry.device, need.entry.workload},
                              entries.back().parameters,
                              slowdown});
      if (best != nullptr) after.insert(*best);
    }
    std::ranges::copy_if(kernel_.entries, std::back_inserter(entries),
                         [](const CacheEntry& entry) { return !entry.doubt.empty(); });
    loss.variants_before = before.size();
    loss.variants_after = after.size();
    return entries;
  }

 private:
  using Confirmations = std::map<NamedValues, const CacheEntry*>;

  struct Need {
    const CacheEntry& entry;
    const Confirmations& confirmations;
    std::optional<NamedValues> incumbent;
    std::optional<double> default_slowdown;
    std::map<NamedValues, double> slowdowns;  // of what may stand in, and of the winner

    double fallback_cost() const {
      return default_slowdown ? std::log(*default_slowdown) : kRuinous;
    }
  };

  // What, beside its configuration, decides an entry's machine code.
  using Code = std::tuple<DeviceModel, std::string, std::string, NamedValues>;

  Code code_of(const CacheEntry& entry) const {
    return {entry.device, entry.fingerprint, entry.toolkit,
            compiled_axes_of(kernel_.definition, entry.workload)};
  }

  void add_need(const CacheEntry& entry, const std::optional<NamedValues>& default_parameters) {
    Need& need =
        needs_.emplace_back(Need{entry, confirmations_[code_of(entry)], default_parameters});

    const std::vector<Standing> standings = winners_.standings_of(kernel_.definition.name, entry);
    if (entry.default_ms == entry.best_ms) need.incumbent = entry.parameters;
    // A default that the spec leaves open is another workload's, and may be invalid for this one.
    if (entry.default_ms && (need.incumbent || kernel_.definition.has_baseline))
      need.default_slowdown = *entry.default_ms / entry.best_ms;
    if (entry.parameters == need.incumbent) return;
    const auto winner = std::ranges::find(standings, entry.parameters, &Standing::configuration);
    for (const auto& [configuration, time_ms, registers, spill_bytes, is_from_heats] : standings) {
      if (!time_ms || configuration == need.incumbent || !configuration ||
          winner == standings.end() || confirmation_of(need, *configuration) == nullptr)
        continue;
      // No stand-in is reckoned as good as the winner, which was confirmed here.
      const double slowdown = std::max(*time_ms / *winner->time_ms, 1.0001);
      if (slowdown * kMargin < need.default_slowdown.value_or(INFINITY))
        need.slowdowns[*configuration] = slowdown;
    }
    need.slowdowns[*entry.parameters] = 1;
  }

  // An entry where the same code won, and so passed all of a winner's checks.
  static const CacheEntry* confirmation_of(const Need& need, const NamedValues& configuration) {
    const auto found = need.confirmations.find(configuration);
    return found != need.confirmations.end() ? found->second : nullptr;
  }

  static double cost(const Need& need, const NamedValues& configuration) {
    const auto found = need.slowdowns.find(configuration);
    if (found == need.slowdowns.end()) return kRuinous;
    return std::log(found->second);
  }

  std::set<NamedValues> choose(std::size_t count) const {
    std::set<NamedValues> distinct;
    std::vector<double> otherwise;
    for (const Need& need : needs_) {
      for (const auto& [configuration, slowdown] : need.slowdowns) distinct.insert(configuration);
      otherwise.push_back(need.fallback_cost());
    }
    const std::vector<NamedValues> options(distinct.begin(), distinct.end());
    std::vector<std::vector<double>> costs(options.size());
    for (std::size_t i = 0; i < options.size(); ++i) {
      for (const Need& need : needs_) costs[i].push_back(cost(need, options[i]));
    }
    std::set<NamedValues> chosen;
    for (const std::size_t i : cheapest_subset(costs, otherwise, count)) chosen.insert(options[i]);
    return chosen;
  }

  // The part of the entry's span in which the stand-in was checked too.
  Span shared_span(const CacheEntry& entry, const CacheEntry& confirmed) const {
    const KernelDefinition& kernel = kernel_.definition;
    if (!covers(kernel, confirmed.workload, confirmed.span, entry.workload))
      return point_span(kernel, entry.workload);
    Span span{.most_growth = std::min(entry.span.most_growth,
                                      confirmed.span.most_growth /
                                          growth_from(kernel, confirmed.workload, entry.workload))};
    for (const auto& [axis, interval] : entry.span.intervals) {
      const auto [low, high] = interval_of(confirmed.span, axis);
      span.intervals[axis] = {std::max(interval.low, low), std::min(interval.high, high)};
    }
    return span;
  }

  // Whether a look-up with no entry would give this default on every size.
  bool is_default_everywhere(const CacheEntry& entry) const {
    const auto is_constant = [](const CachedExpression& value) {
      return parse_expression(value.text).kind == Node::Kind::constant;
    };
    const auto applies = [&](const Failure& failure) {
      return failure.of_default &&
             share_exact_axes(kernel_.definition, entry.workload, failure.record.workload);
    };
    return std::ranges::all_of(kernel_.definition.defaults, is_constant) &&
           std::ranges::none_of(kernel_.failures, applies);
  }

  CacheEntry replace_winner(const Need& need, const std::optional<NamedValues>& parameters,
                            double slowdown) const {
    CacheEntry entry = need.entry;
    if (parameters == entry.parameters) return entry;
    entry.parameters = parameters;
    entry.best_ms = parameters == need.incumbent ? *entry.default_ms : entry.best_ms * slowdown;
    entry.code_hash.clear();
    entry.build_hash.clear();
    entry.static_shared_bytes = 0;
    if (const CacheEntry* confirmed = parameters ? confirmation_of(need, *parameters) : nullptr) {
      entry.code_hash = confirmed->code_hash;
      entry.static_shared_bytes = confirmed->static_shared_bytes;
      entry.build_hash = confirmed->build_hash;
      entry.alignments = confirmed->alignments;
      entry.span = shared_span(entry, *confirmed);
    } else if (!is_default_everywhere(entry)) {
      entry.span = point_span(kernel_.definition, entry.workload);
    }
    return entry;
  }

  [[noreturn]] void throw_uncovered(const Need& need, std::size_t count) const {
    throw InputError(
        fmt::format("{}: {} variants are too few: the default fails on {}, and none of them is "
                    "known to work there",
                    kernel_.definition.name, count, to_text(need.entry.workload)));
  }

  const Winners& winners_;
  const CachedKernel& kernel_;
  std::map<Code, Confirmations> confirmations_;
  std::vector<Need> needs_;
};

}  // namespace

std::vector<KernelLoss> limit_variants(Winners& winners, std::size_t count,
                                       const std::vector<std::string>& kernels) {
  std::vector<KernelLoss> losses;
  for (CachedKernel& kernel : winners.cache.kernels) {
    if (std::ranges::count(kernel.entries, "", &CacheEntry::doubt) == 0 ||
        std::ranges::count(kernels, kernel.definition.name) == 0)
      continue;
    kernel.entries = VariantLimit(winners, kernel)
                         .apply(count, losses.emplace_back(KernelLoss{kernel.definition.name}));
  }
  sort_cache(winners.cache);
  return losses;
}

}  // namespace tunewright::inline tuning
