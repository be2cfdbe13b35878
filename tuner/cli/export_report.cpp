#include "tuner/cli/export_report.h"

#include <fmt/format.h>

#include <algorithm>

#include "tuner/judge/statistics.h"
#include "tuner/report/table.h"
#include "tuner/support/json.h"
#include "tuner/tunings/collect.h"

namespace tunewright::inline cli {
namespace {

std::string percent_slower(double slowdown) { return fmt::format("{:.1f}%", 100 * (slowdown - 1)); }

struct FallbackSummary {
  std::vector<double> slowdowns;
  const FallbackCost* worst = nullptr;
  std::size_t not_tried = 0, fails = 0;
};

}  // namespace

std::string report_fallback(const std::vector<FallbackCost>& costs, Json::Value& json) {
  using enum FallbackCost::Outcome;
  constexpr std::array kOutcomes{"measured", "not_tried", "fails"};
  std::map<std::pair<std::string, DeviceModel>, FallbackSummary> summaries;
  json["fallback"] = Json::arrayValue;
  for (const FallbackCost& cost : costs) {
    Json::Value& item = json["fallback"].append(to_json(cost.key));
    item["neighbour"] = or_null(cost.neighbour);
    item["configuration"] = or_null(cost.parameters);
    item["outcome"] = kOutcomes.at(static_cast<std::size_t>(cost.outcome));
    item["slowdown"] = cost.outcome == measured ? cost.slowdown : Json::Value();
    FallbackSummary& summary = summaries[{cost.key.kernel, cost.key.device}];
    if (cost.outcome != measured) {
      ++(cost.outcome == fails ? summary.fails : summary.not_tried);
      continue;
    }
    summary.slowdowns.push_back(cost.slowdown);
    if (summary.worst == nullptr || cost.slowdown > summary.worst->slowdown) summary.worst = &cost;
  }
  if (costs.empty()) return {};

  Table table(
      {"kernel", "device", ">measured", ">mean", ">worst", "at", ">not tried", ">would fail"});
  const auto count = [](std::size_t n) { return n > 0 ? std::to_string(n) : ""; };
  for (const auto& [subject, summary] : summaries) {
    const FallbackCost* worst = summary.worst;
    table.add({subject.first, subject.second.name, std::to_string(summary.slowdowns.size()),
               worst != nullptr ? percent_slower(geometric_mean(summary.slowdowns)) : "-",
               worst != nullptr ? percent_slower(worst->slowdown) : "-",
               worst != nullptr ? to_text(worst->key.workload) : "", count(summary.not_tried),
               count(summary.fails)});
  }
  return "\nHow much slower a size would run on the nearest other size's winner:\n" +
         table.render();
}

std::string report_untuned(const std::vector<UntunedLoss>& losses, Json::Value& json) {
  Table table(
      {"kernel", "device", "workloads", ">sizes", ">nearest entry", ">learned rule", "served by"});
  json["rules"] = Json::arrayValue;
  for (const auto& [group, sizes, of_nearest, of_rule, keeps_rule] : losses) {
    Json::Value& item = json["rules"].append(to_json(group));
    item["sizes"] = sizes;
    item["nearest_slowdown"] = of_nearest;
    item["rule_slowdown"] = of_rule;
    item["kept"] = keeps_rule;
    table.add({group.kernel, group.device.name, to_text(group.workload), std::to_string(sizes),
               percent_slower(of_nearest), percent_slower(of_rule),
               keeps_rule ? "the rule" : "the nearest entry"});
  }
  return losses.empty()
             ? ""
             : "\nHow much slower to expect an untuned size to run than with its own winner:\n" +
                   table.render();
}

std::string report_loss(const std::vector<KernelLoss>& losses, Json::Value& json) {
  Table table({"kernel", ">variants", ">of", ">mean loss", ">worst", "at"});
  json["max_variants"] = Json::arrayValue;
  for (const auto& [kernel, before, after, entries] : losses) {
    Json::Value& item = json["max_variants"].append({});
    std::vector<double> slowdowns;
    for (const VariantLoss& entry : entries) {
      Json::Value& row = item["entries"].append(to_json(entry.key));
      row["configuration"] = or_null(entry.parameters);
      row["slowdown"] = slowdowns.emplace_back(entry.slowdown);
      row["confirmed"] = true;
    }
    const VariantLoss& worst = *std::ranges::max_element(entries, {}, &VariantLoss::slowdown);
    item["kernel"] = kernel;
    item["variants"] = after;
    item["variants_before"] = before;
    item["mean_slowdown"] = geometric_mean(slowdowns);
    item["worst_slowdown"] = worst.slowdown;
    table.add({kernel, std::to_string(after), std::to_string(before),
               percent_slower(geometric_mean(slowdowns)), percent_slower(worst.slowdown),
               worst.slowdown > 1 ? to_text(worst.key.workload) : ""});
  }
  return "\nWith fewer variants, beside the default:\n" + table.render();
}

}  // namespace tunewright::inline cli
