#include <fmt/format.h>

#include <algorithm>

#include "tuner/cli/commands.h"
#include "tuner/cli/console.h"
#include "tuner/report/table.h"
#include "tuner/report/units.h"
#include "tuner/spec/select.h"
#include "tuner/support/interrupt.h"
#include "tuner/support/json.h"

namespace tunewright {
namespace {

Json::Value summary_json(const TuneSummary& summary) {
  Json::Value json;
  json["results"] = Json::arrayValue;
  for (const auto& [kernel, decision, rates] : summary.results) {
    Json::Value& result = json["results"].append(to_json(decision));
    result["kernel"] = kernel;
    result["rates"] = Json::objectValue;
    for (const auto& [metric, rate] : rates) result["rates"][metric] = rate;
  }
  for (std::size_t i = 0; i < kStatusNames.size(); ++i) {
    json["counts"][std::string(kStatusNames[i])] = summary.counts[i];
  }
  json["reused"] = summary.reused;
  return json;
}

std::string summary_text(const TuneSummary& summary) {
  Table table({"kernel", "workload", ">default", ">best", ">speedup", ">rate", "winner"});
  for (const auto& [kernel, decision, rates] : summary.results) {
    const std::string workload = to_text(decision.workload);
    if (!decision.winner) {
      table.add({kernel, workload, "-", "-", "-", "", "none: no configuration works"});
      continue;
    }
    const CacheEntry& winner = *decision.winner;
    const bool stays = winner.parameters && winner.default_ms == winner.best_ms;
    table.add({kernel, workload, format_milliseconds(winner.default_ms),
               format_milliseconds(winner.best_ms),
               format_speedup(winner.default_ms, winner.best_ms),
               rates.empty() ? "" : format_rate(rates[0].first, rates[0].second),
               describe_winner(winner) + (stays ? " (the default)" : "")});
  }
  std::vector<std::string> counts;
  for (std::size_t i = 0; i < kStatusNames.size(); ++i) {
    if (summary.counts[i] > 0)
      counts.push_back(fmt::format("{} {}", summary.counts[i], kStatusNames[i]));
  }
  if (counts.empty()) counts.emplace_back("none");
  return fmt::format("{}\nNew trials: {}. Reused: {}.\n", table.render(), fmt::join(counts, ", "),
                     summary.reused);
}

}  // namespace

ExitStatus run(const TuneCommand& command) {
  std::vector<Spec> specs;
  specs.reserve(command.specs.size());
  for (const std::filesystem::path& file : command.specs) specs.push_back(read_spec(file));
  choose_workloads(specs, command.workloads);

  catch_interrupts();
  Console console(command.json);
  const TuneSummary summary = tune(std::move(specs), command.options, console.listener());
  console.print(summary_json(summary), summary_text(summary));
  const auto has_winner = [](const TuneResult& result) {
    return result.decision.winner.has_value();
  };
  return std::ranges::all_of(summary.results, has_winner) ? ExitStatus::success : ExitStatus::no;
}

}  // namespace tunewright
