#include <fmt/format.h>

#include "tuner/cli/subcommand.h"
#include "tuner/evaluate/spans.h"
#include "tuner/report/table.h"
#include "tuner/report/units.h"
#include "tuner/store/records.h"
#include "tuner/support/json.h"
#include "tuner/tunings/collect.h"

namespace tunewright::inline cli {
namespace {

Json::Value cache_json(const TuningCache& cache) {
  Json::Value json;
  json["devices"] = json["kernels"] = json["entries"] = json["failures"] = json["rules"] =
      Json::arrayValue;
  for (const auto& [model, attributes] : cache.devices) {
    json["devices"].append(to_json(model))["attributes"] = to_json(attributes);
  }
  for (const auto& [definition, entries, failures] : cache.kernels) {
    json["kernels"].append(to_json(definition));
    for (const CacheEntry& entry : entries) {
      json["entries"].append(to_json(entry))["kernel"] = definition.name;
    }
    for (const Failure& failure : failures)
      json["failures"].append(to_json(failure))["kernel"] = definition.name;
  }
  for (const SizeRule& rule : cache.rules) {
    Json::Value& item = json["rules"].append({});
    item["kernel"] = rule.kernel;
    item["device"] = to_json(rule.device);
    for (const SizeRule::Member& member : rule.members)
      item["workloads"].append(to_json(member.workload));
    item["rule_slowdown"] = rule.slowdown;
    item["nearest_slowdown"] = rule.nearest_slowdown;
  }
  return json;
}

std::string cache_text(const TuningCache& cache) {
  std::string text;
  for (const auto& [model, attributes] : cache.devices) {
    Table table({"kernel", "workload", ">default", ">best", ">speedup", "served for", "winner"});
    std::string notes;
    for (const auto& [definition, entries, failures] : cache.kernels) {
      for (const CacheEntry& entry : entries) {
        if (entry.device != model) continue;
        table.add({definition.name, to_text(entry.workload), format_milliseconds(entry.default_ms),
                   format_milliseconds(entry.best_ms),
                   format_speedup(entry.default_ms, entry.best_ms),
                   entry.doubt.empty() ? to_text(entry.span) : "nothing (stale)",
                   describe_parameters(entry.parameters)});
      }
      for (const Failure& failure : failures) {
        if (failure.of_default && failure.record.device == model)
          notes += fmt::format("{} has no default for {}: {}\n", definition.name,
                               to_text(failure.record.span), failure.reason);
      }
    }
    for (const SizeRule& rule : cache.rules) {
      if (rule.device != model) continue;
      notes += fmt::format(
          "{} has a rule for untuned sizes, from {} entries starting at {}. Expect it to lose "
          "{:.1f}%\n",
          rule.kernel, rule.members.size(), to_text(rule.members[0].workload),
          100 * (rule.slowdown - 1));
    }
    text += fmt::format("{}{} ({}, {} multiprocessors)\n{}", text.empty() ? "" : "\n", model.name,
                        model.architecture, model.multiprocessors, table.render() + notes);
  }
  return text.empty() ? "The cache has no entries.\n" : text;
}

struct CacheShowCommand {
  std::filesystem::path file;

  void declare(Options& options) {
    options.add("file", file, "A .twc file").required();
    options.example("tunewright cache show tunings.twc",
                    "The winners and their speedups, for each device model");
  }

  ExitStatus run(Console& console) const {
    const TuningCache cache = read_cache(file);
    console.print(cache_json(cache), cache_text(cache));
    return ExitStatus::success;
  }
};

const SubcommandGroup kCache("cache", "Read and maintain tuning caches", [](Options& options) {
  options.example("tunewright cache show tunings.twc", "List the winners");
  options.example("tunewright cache check tunings.twc kernel.yaml", "Fail if they are stale");
});
const Subcommand<CacheShowCommand> kCacheShow("cache show", "List a cache's entries");

}  // namespace
}  // namespace tunewright::inline cli
