// What `compare` and `track check` say.
#pragma once

#include <json/value.h>

#include "tuner/report/document.h"
#include "tuner/track/check.h"
#include "tuner/track/compare.h"

namespace tunewright::inline report {

struct Summary {
  Json::Value json;
  Document document;
  std::string csv;
};

Summary summarise_comparison(const track::RunComparison& comparison, double threshold_percent);
// Of the entries of `bench`. It has no CSV.
Summary summarise_speedups(const std::vector<BenchmarkResult>& results);
Summary summarise_check(const History& history, const track::Check& check);

// Its kind, levels and size, and the odds in its favour.
Json::Value change_to_json(const track::Change& change);

// The same, with the commits and dates between which it came, and what else changed there.
Json::Value change_to_json(const track::Change& change, const History& history,
                           const track::JudgedSeries& judged);

// Such as "driver 550.54 -> 560.28", joined by "; ".
std::string describe_setup_changes(const DeviceSetup& before, const DeviceSetup& after);
std::string describe_library_change(const RunSource& before, const RunSource& after);

}  // namespace tunewright::inline report
