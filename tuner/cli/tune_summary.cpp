#include "tuner/cli/tune_summary.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "tuner/cli/console.h"
#include "tuner/report/table.h"
#include "tuner/report/units.h"
#include "tuner/support/json.h"

namespace tunewright::inline cli {
namespace {

double total_of(const SecondsByActivity& seconds) {
  return std::accumulate(seconds.begin(), seconds.end(), 0.0);
}

// "Time: 12 s, of which 61% compiling, 30% timing, 9% confirming."
std::string time_text(const SecondsByActivity& seconds) {
  const double total = total_of(seconds);
  std::vector<std::size_t> order(seconds.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return seconds[i]; });
  std::vector<std::string> shares;
  for (const std::size_t i : order) {
    const double percent = 100 * seconds[i] / total;
    if (percent >= 1) shares.push_back(fmt::format("{:.0f}% {}", percent, kActivityNames[i]));
  }
  return fmt::format("Time: {}, of which {}.",
                     total < 10 ? format_milliseconds(total * 1e3) : format_duration(total),
                     fmt::join(shares, ", "));
}

template <class Result>
bool has_several_models(const std::vector<Result>& results) {
  std::set<std::string> kernels;
  std::set<std::pair<std::string, DeviceModel>> pairs;
  for (const Result& result : results) {
    kernels.insert(result.kernel);
    pairs.emplace(result.kernel, result.device);
  }
  return pairs.size() > kernels.size();
}

std::string results_table(const TuneSummary& summary) {
  Table table({"kernel", "device", "workload", ">default", ">best", ">speedup", ">rate", "winner"});
  const bool names_device = has_several_models(summary.results);
  for (const auto& [kernel, model, decision, rates] : summary.results) {
    const std::string device = names_device ? label_of(model) : "",
                      workload = to_text(decision.workload);
    if (!decision.winner) {
      table.add({kernel, device, workload, "-", "-", "-", "", "none: no configuration works"});
      continue;
    }
    const CacheEntry& winner = *decision.winner;
    const bool stays = winner.parameters && winner.default_ms == winner.best_ms;
    table.add({kernel, device, workload, format_milliseconds(winner.default_ms),
               format_milliseconds(winner.best_ms),
               format_speedup(winner.default_ms, winner.best_ms),
               rates.empty() ? "" : format_rate(rates[0].first, rates[0].second),
               describe_parameters(winner.parameters) + (stays ? " (the default)" : "")});
  }
  return table.render();
}

// Nothing where each spec had one card.
std::string cards_text(const TuneSummary& summary) {
  std::set<std::string> kernels, machines;
  std::set<std::pair<std::string, std::string>> cards;
  for (const CardSummary& card : summary.cards) {
    kernels.insert(card.kernel);
    machines.insert(card.machine);
    cards.emplace(card.machine, card.device.uuid);
  }
  if (kernels.size() == summary.cards.size()) return {};
  return fmt::format(
      "Devices: {}. Machines: {}. The coordinator was busy for {:.0f}% of the time.\n",
      cards.size(), machines.size(), 100 * summary.coordinator_seconds / total_of(summary.seconds));
}

}  // namespace

std::string summary_text(const TuneSummary& summary) {
  std::vector<std::string> counts;
  for (std::size_t i = 0; i < kStatusNames.size(); ++i) {
    if (summary.counts[i] > 0)
      counts.push_back(fmt::format("{} {}", summary.counts[i], kStatusNames[i]));
  }
  if (counts.empty()) counts.emplace_back("none");
  const std::string same_code =
      summary.same_code == 0
          ? ""
          : fmt::format(" Timed once for equal machine code: {}.", summary.same_code);
  return fmt::format("{}\nNew trials: {}. Reused: {}.{}\n{}\n{}", results_table(summary),
                     fmt::join(counts, ", "), summary.reused, same_code, time_text(summary.seconds),
                     cards_text(summary));
}

Json::Value summary_json(const DryRun& dry) {
  Json::Value json;
  for (const Forecast& forecast : dry.forecasts) {
    Json::Value& item = json["workloads"].append({});
    item["kernel"] = forecast.kernel;
    item["device"] = to_json(forecast.device);
    item["workload"] = to_json(forecast.workload);
    item["trials"] = forecast.trials;
    item["reused"] = forecast.stored;
    item["status"] = std::string(name_of(forecast.incumbent.status));
    item["message"] = forecast.incumbent.message;
    item["default_ms"] = forecast.default_ms ? Json::Value(*forecast.default_ms) : Json::Value();
  }
  json["variants"] = dry.variants;
  json["estimated_seconds"] = dry.seconds;
  return json;
}

std::string summary_text(const DryRun& dry) {
  Table table({"kernel", "device", "workload", ">default", ">new trials", ">reused", ">estimate"});
  const bool names_device = has_several_models(dry.forecasts);
  std::string failures;
  for (const auto& [kernel, device, workload, trials, stored, incumbent, default_ms, seconds] :
       dry.forecasts) {
    table.add(
        {kernel, names_device ? label_of(device) : "", to_text(workload),
         default_ms ? format_milliseconds(default_ms) : std::string(name_of(incumbent.status)),
         std::to_string(trials), std::to_string(stored),
         default_ms ? format_duration(seconds) : "-"});
    if (!default_ms)
      failures += fmt::format("{}: {}\n", describe_workload(kernel, workload), incumbent.message);
  }
  return fmt::format(
      "{}\n{}Variants to compile: about {}, in {}.\nEstimated time: {}. Nothing was stored.\n",
      table.render(), failures, dry.variants, format_duration(dry.compile_seconds),
      format_duration(dry.seconds));
}

}  // namespace tunewright::inline cli
