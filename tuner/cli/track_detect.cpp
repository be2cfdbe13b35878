#include <fmt/format.h>

#include <array>

#include "tuner/cli/track_options.h"
#include "tuner/track/readers/series_csv.h"

namespace tunewright::inline cli {
namespace {

struct TrackDetectCommand {
  fs::path file;
  double least_percent = track::kDefaultLeastPercent;
  bool higher_is_better = false;
  SummaryOptions output;

  void declare(Options& options) {
    static constexpr std::array<std::string_view, 2> kDirections{"lower", "higher"};
    options.add("series", file, "CSV with the columns series, index and value").required();
    options.add("--threshold", least_percent, "The least change to report [1]")
        .within(0, 1000)
        .shown_as("PERCENT");
    options.add_choice(
        "--better", "direction", kDirections,
        [this](std::size_t chosen) { higher_is_better = chosen == 1; },
        "Which values are better [lower]");
    output.declare(options);
    options.example("tunewright track detect series.csv --threshold 2",
                    "Find steps and drifts of 2% or more");
  }

  Json::Value describe(const track::Change& change, const track::NamedSeries& series) const {
    Json::Value json = change_to_json(change);
    json["series"] = series.name;
    json["index"] = series.indices[change.index];
    json["earliest"] = series.indices[change.earliest];
    json["latest"] = series.indices[change.latest];
    json["direction"] = (change.after > change.before) == higher_is_better ? "better" : "worse";
    return json;
  }

  ExitStatus run(Console& console) const {
    const std::vector<track::NamedSeries> all = track::read_series_csv(file);
    const std::vector<std::string> headings{"series",  ">index", "between", "kind",
                                            ">before", ">after", ">change", "direction"};
    Summary summary{
        .document = {.sections = {{"Changes", headings}, {"Too recent to have lasted", headings}}}};
    Json::Value& json = summary.json;
    json["series"] = all.size();
    json["changes"] = json["recent"] = Json::arrayValue;
    for (const track::NamedSeries& series : all) {
      for (const track::Change& change : track::detect_changes(series.values, least_percent)) {
        const bool lasted = change.has_lasted(series.values.size());
        const Json::Value& item =
            json[lasted ? "changes" : "recent"].append(describe(change, series));
        summary.document.sections[lasted ? 0 : 1].rows.push_back(
            {series.name, item["index"].asString(),
             change.earliest == change.latest
                 ? ""
                 : item["earliest"].asString() + " and " + item["latest"].asString(),
             item["kind"].asString(), fmt::format("{:.4g}", change.before),
             fmt::format("{:.4g}", change.after),
             format_percent(track::percent_change(change.before, change.after)),
             item["direction"].asString()});
      }
    }
    summary.document.headline =
        fmt::format("{} in {} series", counted(json["changes"].size(), "change"), all.size());
    summary.csv = objects_as_csv(json["changes"], {"series", "index", "earliest", "latest", "kind",
                                                   "before", "after", "percent", "direction"});
    output.print(console, summary, {file});
    return ExitStatus::success;
  }
};

const Subcommand<TrackDetectCommand> kTrackDetect("track detect",
                                                  "Find the changes in series of values");

}  // namespace
}  // namespace tunewright::inline cli
