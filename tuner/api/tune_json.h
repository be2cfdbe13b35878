#pragma once

#include "tuner/support/json.h"
#include "tuner/tune/tuner.h"

namespace tunewright::inline api {

// As `tune --json` prints it.
Json::Value summary_json(const TuneSummary& summary);

}  // namespace tunewright::inline api
