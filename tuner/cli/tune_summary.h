#pragma once

#include <json/value.h>

#include <string>

#include "tuner/tune/dry_run.h"
#include "tuner/tune/tuner.h"

namespace tunewright::inline cli {

std::string summary_text(const TuneSummary& summary);

Json::Value summary_json(const DryRun& dry);
std::string summary_text(const DryRun& dry);

}  // namespace tunewright::inline cli
