#include <fmt/format.h>
#include <algorithm>

#include "tuner/api/ask_recorded.h"
#include "tuner/api/recorded_sweeps.h"
#include "tuner/cli/export_report.h"
#include "tuner/cli/subcommand.h"
#include "tuner/cli/sweep_options.h"
#include "tuner/report/table.h"
#include "tuner/report/units.h"
#include "tuner/support/errors.h"

namespace tunewright::inline cli {
namespace {

NamedValues named_row(const Timings& table, Point row) {
  NamedValues named;
  for (std::size_t i = 0; i < table.parameters.size(); ++i) {
    named.emplace_back(table.parameters[i], table.rows[row].configuration[i]);
  }
  return named;
}

// Prints the rows that improved on all before them. Returns whether there is one.
bool print_path(const Timings& table, const std::vector<Point>& rows, double cpu_seconds,
                Console& console) {
  std::optional<double> optimum;
  for (const Timings::Row& row : table.rows) {
    if (row.time && (!optimum || row.time < optimum)) optimum = row.time;
  }
  Json::Value json;
  json["rows"] = json_array(rows);
  json["optimum_ms"] = or_null(optimum);
  json["cpu_seconds"] = cpu_seconds;
  json["best"] = json["best_row"] = json["best_ms"] = Json::nullValue;
  json["fraction_of_optimum"] = 0.0;
  Table steps({">evaluation", ">row", ">time", ">of optimum", "configuration"});
  std::optional<double> best;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::optional<double> time = table.rows[rows[i]].time;
    if (!time || (best && time >= best)) continue;
    best = time;
    json["best"] = to_json(named_row(table, rows[i]));
    json["best_row"] = rows[i];
    json["best_ms"] = *best;
    json["fraction_of_optimum"] = *optimum / *best;
    steps.add({std::to_string(i + 1), std::to_string(rows[i]), format_milliseconds(best),
               fmt::format("{:.3f}", *optimum / *best), to_text(named_row(table, rows[i]))});
  }
  const auto failed = std::ranges::count_if(rows, [&](Point row) { return !table.rows[row].time; });
  console.print(
      json, fmt::format("{}Evaluated {} of {} rows, of which {} failed.\n",
                        best ? steps.render() + "\n" : "", rows.size(), table.rows.size(), failed));
  return best.has_value();
}

void print_answers(const RecordedAnswers& answers, Console& console) {
  Json::Value json;
  json["choices"] = Json::arrayValue;
  Table table({"workload", "choice"});
  for (std::size_t i = 0; i < answers.choices.size(); ++i) {
    const std::optional<NamedValues>& choice = answers.choices[i];
    json["choices"].append(or_null(choice));
    table.add({to_text(answers.workloads[i]), choice ? to_text(*choice) : "no entry fits"});
  }
  const std::string text = table.render() + report_untuned(answers.losses, json);
  console.print(json, text);
}

struct ReplayCommand {
  std::filesystem::path file;
  std::vector<std::filesystem::path> warm_start;
  ReplayPlan plan;
  std::optional<std::filesystem::path> ask;

  void declare(Options& options) {
    options.add("table", file, "A recorded sweep: CSV, T4 results or a Kernel Tuner cache")
        .required();
    add_strategy_option(options, plan.strategy);
    options.add("--budget", plan.budget, "Rows to evaluate").within(1);
    add_seed_option(options, plan.seed);
    add_warm_start_option(options, warm_start);
    options.add("--batch", plan.batch, "Proposals to make before any is answered [1]").within(1);
    options.add(
        "--ask", ask,
        "In place of a search: a CSV file of workloads to look up among the table's winners");
    options.example("tunewright replay gemm.csv --budget 100",
                    "How near the optimum 100 trials come");
    options.example("tunewright replay h100.csv --budget 50 --warm-start a100.csv",
                    "The same, guided by another device's results");
    options.example("tunewright replay tuned.csv --ask workloads.csv",
                    "What untuned workloads would be served");
  }

  ExitStatus run(Console& console) const {
    if ((plan.budget != 0) == ask.has_value() || (ask && !warm_start.empty()))
      throw InputError("give --budget to replay a search, or only --ask to look workloads up");
    if (ask) {
      print_answers(ask_recorded(file, *ask, console.listener()), console);
      return ExitStatus::success;
    }
    warn_if_unguided(warm_start, plan.strategy, console.listener());
    const auto [table, rows, cpu_seconds] =
        replay_file(file, plan, read_archives(warm_start, console.listener()), console.listener());
    return print_path(table, rows, cpu_seconds, console) ? ExitStatus::success : ExitStatus::no;
  }
};

const Subcommand<ReplayCommand> kReplay("replay", "Run a search strategy on a recorded sweep");

}  // namespace
}  // namespace tunewright::inline cli
