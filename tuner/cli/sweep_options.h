// The options that `tune`, `compile` and `replay` share.
#pragma once

#include <cstdint>
#include <vector>

#include "tuner/cli/options.h"
#include "tuner/spec/vocabulary.h"
#include "tuner/support/progress.h"

namespace tunewright::inline cli {

// `strategy` is a StrategyKind, or an optional one.
template <class Kind>
void add_strategy_option(Options& options, Kind& strategy) {
  options.add_choice(
      "--strategy", "strategy", kStrategyNames,
      [&strategy](std::size_t i) { strategy = static_cast<StrategyKind>(i); },
      "How configurations are chosen [auto]");
}

inline void add_seed_option(Options& options, std::uint64_t& seed) {
  options.add("--seed", seed, "Of the search [0]");
}

inline void add_warm_start_option(Options& options, std::vector<std::filesystem::path>& files) {
  options
      .add("--warm-start", files,
           "Results from another device, size or version to guide `auto`: a results database or a "
           "recorded sweep; may be repeated")
      .one_at_a_time();
}

inline void warn_if_unguided(const std::vector<std::filesystem::path>& files, StrategyKind strategy,
                             const Listener& listener) {
  if (files.empty() || strategy == StrategyKind::automatic) return;
  listener.warn("--warm-start guides only the strategy `auto`, not `" +
                std::string(kStrategyNames.at(static_cast<std::size_t>(strategy))) + "`");
}

template <class Settings>
void add_sweep_options(Options& options, std::vector<std::string>& workloads, Settings& settings) {
  options
      .add("--workload", workloads,
           "Use these values of an axis in place of the spec's; may be repeated")
      .shown_as("AXIS=VALUE,...")
      .one_at_a_time();
  options.add("--budget", settings.budget, "Configurations for each workload, the default included")
      .within(1);
  add_seed_option(options, settings.seed);
  options.add("-j,--jobs", settings.jobs, "Compilers at a time [all cores]").within(1, 4096);
}

}  // namespace tunewright::inline cli
