#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "tuner/cli/subcommand.h"
#include "tuner/cli/sweep_options.h"
#include "tuner/cli/warm_start_files.h"
#include "tuner/report/table.h"
#include "tuner/report/units.h"
#include "tuner/run/tuner.h"
#include "tuner/spec/select.h"
#include "tuner/support/files.h"
#include "tuner/support/interrupt.h"
#include "tuner/support/json.h"

namespace tunewright {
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

Json::Value summary_json(const TuneSummary& summary) {
  Json::Value json;
  json["results"] = Json::arrayValue;
  for (const auto& [kernel, decision, rates] : summary.results) {
    Json::Value& result = json["results"].append(to_json(decision));
    result["kernel"] = kernel;
    result.removeMember("standings");
    result["rates"] = Json::objectValue;
    for (const auto& [metric, rate] : rates) result["rates"][metric] = rate;
  }
  for (std::size_t i = 0; i < kStatusNames.size(); ++i) {
    json["counts"][std::string(kStatusNames[i])] = summary.counts[i];
  }
  json["reused"] = summary.reused;
  json["same_code"] = summary.same_code;
  for (std::size_t i = 0; i < kActivityNames.size(); ++i) {
    json["seconds"][std::string(kActivityNames[i])] = summary.seconds[i];
  }
  json["seconds"]["total"] = total_of(summary.seconds);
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
               describe_parameters(winner.parameters) + (stays ? " (the default)" : "")});
  }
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
  return fmt::format("{}\nNew trials: {}. Reused: {}.{}\n{}\n", table.render(),
                     fmt::join(counts, ", "), summary.reused, same_code,
                     time_text(summary.seconds));
}

struct TuneCommand {
  std::vector<fs::path> files;
  std::vector<std::string> workloads;
  std::vector<fs::path> warm_start;
  TuneOptions settings;

  void declare(Options& options) {
    options.add("specs", files, "YAML specs, or the names of shipped ones")
        .required()
        .names_specs();
    options.add("--db", settings.database, "The results database").required();
    add_strategy_option(options, settings.strategy);
    add_sweep_options(options, workloads, settings);
    options
        .add("--time-limit", settings.time_limit_seconds,
             "Seconds for the whole command; each default is measured all the same")
        .within(0.001);
    add_warm_start_option(options, warm_start);
    options.add("--device", settings.device, "A CUDA device's index or UUID [0]");
  }

  ExitStatus run(Console& console) const {
    std::vector<Spec> specs;
    specs.reserve(files.size());
    for (const fs::path& file : files) specs.push_back(read_spec(file));
    choose_workloads(specs, workloads);
    TuneOptions options = settings;
    options.archives = read_archives(warm_start, console.listener());

    catch_interrupts();
    const TuneSummary summary = tune(std::move(specs), options, console.listener());
    console.print(summary_json(summary), summary_text(summary));
    const auto has_winner = [](const TuneResult& result) {
      return result.decision.winner.has_value();
    };
    return std::ranges::all_of(summary.results, has_winner) ? ExitStatus::success : ExitStatus::no;
  }
};

const Subcommand<TuneCommand> kTune(
    "tune", "Find a verified winner for each workload; run again, it resumes");

}  // namespace
}  // namespace tunewright
