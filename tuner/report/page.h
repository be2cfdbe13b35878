// The HTML report: one file, which draws itself from the data that it holds.
#pragma once

#include <json/value.h>

#include <string>

#include "tuner/store/database.h"
#include "tuner/track/check.h"

namespace tunewright::inline report {

// Each is null if there is nothing to show.
Json::Value tracking_page_data(const History& history, const track::Check& check);
Json::Value tuning_page_data(const std::vector<Database::TrialOnDevice>& trials,
                             const std::vector<Database::DatedDecision>& decisions,
                             const std::map<std::string, SpecRecord>& specs);

// `data` holds `title`, `warnings`, `tracking` and `tuning`.
std::string render_page(const Json::Value& data);

}  // namespace tunewright::inline report
