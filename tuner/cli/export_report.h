// What `export` says of the cache that it wrote. Each adds to `json`, and returns its text.
#pragma once

#include <json/value.h>

#include "tuner/tunings/fallback_cost.h"
#include "tuner/tunings/fewer_variants.h"
#include "tuner/tunings/learn_rules.h"

namespace tunewright::inline cli {

std::string report_fallback(const std::vector<FallbackCost>& costs, Json::Value& json);
std::string report_loss(const std::vector<KernelLoss>& losses, Json::Value& json);

std::string report_untuned(const std::vector<UntunedLoss>& losses, Json::Value& json);

}  // namespace tunewright::inline cli
