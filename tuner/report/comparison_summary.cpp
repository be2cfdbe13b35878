#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "tuner/report/summaries.h"
#include "tuner/report/units.h"

namespace tunewright::inline report {
namespace {

using track::Comparison;
using track::Verdict;

std::string verdict_name(Verdict verdict) {
  return std::string(track::kVerdictNames[static_cast<std::size_t>(verdict)]);
}

Json::Value comparison_to_json(const Comparison& comparison) {
  Json::Value json;
  json["name"] = comparison.name;
  json["old_ns"] = comparison.old_ns;
  json["new_ns"] = comparison.new_ns;
  json["percent"] = comparison.percent;
  json["low_percent"] = comparison.low_percent;
  json["high_percent"] = comparison.high_percent;
  json["noise_assumed"] = comparison.noise_assumed;
  json["verdict"] = verdict_name(comparison.verdict);
  return json;
}

Document::Section verdict_section(std::vector<Comparison> comparisons, Verdict verdict,
                                  const std::string& title) {
  std::erase_if(comparisons, [&](const Comparison& one) { return one.verdict != verdict; });
  std::ranges::stable_sort(comparisons, std::greater(),
                           [](const Comparison& one) { return std::abs(one.percent); });
  Document::Section section{.title = title,
                            .headings = {"benchmark", ">old", ">new", ">change", "99% interval"},
                            .minor = verdict == Verdict::same || verdict == Verdict::unclear};
  for (const Comparison& one : comparisons) {
    section.rows.push_back(
        {one.name, format_milliseconds(one.old_ns / 1e6), format_milliseconds(one.new_ns / 1e6),
         format_percent(one.percent),
         format_percent(one.low_percent) + " to " + format_percent(one.high_percent)});
  }
  return section;
}

}  // namespace

Summary summarise_comparison(const track::RunComparison& comparison, double threshold_percent) {
  Summary summary;
  Json::Value& json = summary.json;
  json["passed"] = comparison.passed();
  json["threshold_percent"] = threshold_percent;
  json["benchmarks"] = Json::arrayValue;
  for (const Comparison& one : comparison.benchmarks)
    json["benchmarks"].append(comparison_to_json(one));

  Json::Value rows = json["benchmarks"];
  std::vector<std::string> counts;
  std::vector<Document::Section>& sections = summary.document.sections;
  const auto add_compared = [&](Verdict verdict, const std::string& title) {
    sections.push_back(verdict_section(comparison.benchmarks, verdict, title));
    counts.push_back(fmt::format("{} {}", comparison.count(verdict), verdict_name(verdict)));
  };
  const auto add_others = [&](const std::vector<track::Uncompared>& others, const std::string& key,
                              const std::string& title, bool minor) {
    sections.push_back({title, {"benchmark", "message"}, {}, minor});
    json[key] = Json::arrayValue;
    for (const auto& [name, message] : others) {
      sections.back().rows.push_back({name, message});
      Json::Value& item = json[key].append({});
      item["name"] = name;
      item["message"] = message;
      rows.append(item)["verdict"] = key;
    }
    if (!others.empty()) counts.push_back(fmt::format("{} {}", others.size(), key));
  };
  add_compared(Verdict::slower, "Slower");
  add_others(comparison.failed, "failed", "Failed", false);
  add_others(comparison.missing, "missing", "Missing", false);
  add_compared(Verdict::faster, "Faster");
  add_compared(Verdict::unclear, "Unclear");
  add_compared(Verdict::same, "Same");
  add_others(comparison.added, "added", "Added", true);
  add_others(comparison.skipped, "skipped", "Skipped", true);

  summary.document.headline =
      fmt::format("{}{}", comparison.benchmarks.empty() ? "Nothing could be compared: " : "",
                  fmt::join(counts, ", "));
  if (const std::size_t assumed =
          std::ranges::count(comparison.benchmarks, true, &Comparison::noise_assumed)) {
    summary.document.notes.push_back(fmt::format(
        "For {} with too few repetitions, 5% of noise is assumed. Use --benchmark_repetitions=9.",
        counted(assumed, "benchmark")));
  }
  if (const std::size_t empty =
          std::ranges::count(comparison.benchmarks, true, &Comparison::below_clock)) {
    summary.document.notes.push_back(
        fmt::format("No clock can measure {}: the compiler has probably removed the loop's body.",
                    counted(empty, "benchmark")));
  }
  summary.csv = objects_as_csv(rows, {"name", "verdict", "old_ns", "new_ns", "percent",
                                      "low_percent", "high_percent", "message"});
  return summary;
}

}  // namespace tunewright::inline report
