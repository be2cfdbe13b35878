#pragma once

#include "tuner/compile/context.h"
#include "tuner/tunings/fallback_cost.h"
#include "tuner/tunings/fewer_variants.h"
#include "tuner/tunings/learn_rules.h"

namespace tunewright::inline api {

// The options of `export`, which docs/production.md describes.
struct ExportRequest {
  std::vector<fs::path> databases, caches, spec_files, checks;
  std::vector<std::string> kernels;
  std::optional<std::size_t> max_variants;
  bool ignore_stale = false, replace = false;
  fs::path output;
  std::optional<fs::path> object, depfile;
  std::vector<std::string> architectures;
};

struct ExportResult {
  enum class Wrote { trials, winners, only_failures, nothing };

  Wrote wrote = Wrote::trials;
  std::size_t kernels = 0, entries = 0, served = 0;
  std::vector<FallbackCost> fallback_costs;
  std::vector<UntunedLoss> untuned_losses;
  std::vector<KernelLoss> losses;  // to `max_variants`
  TuningCache cache;               // as it was written
};

// Throws InputError.
ExportResult export_results(const ExportRequest& request, const Context& context);

}  // namespace tunewright::inline api
