#include "tuner/store/records.h"

#include <algorithm>

#include "tuner/cache/version_1.h"
#include "tuner/support/errors.h"
#include "tuner/support/json.h"

namespace tunewright::inline store {
namespace {

Json::Value expressions_to_json(const std::vector<CachedExpression>& expressions) {
  Json::Value array(Json::arrayValue);
  for (const auto& [name, text] : expressions) {
    Json::Value& item = array.append({});
    item["name"] = name;
    item["expression"] = text;
  }
  return array;
}

std::vector<CachedExpression> expressions_from_json(const Json::Value& array) {
  std::vector<CachedExpression> expressions;
  for (const Json::Value& item : array) {
    expressions.push_back({item["name"].asString(), item["expression"].asString()});
  }
  return expressions;
}

NamedValues configuration_from_json(const Json::Value& json, const KernelDefinition& definition) {
  NamedValues values;
  for (const std::string& name : definition.parameters) {
    values.emplace_back(name, value_from_json(json[name]));
  }
  return values;
}

NamedValues workload_from_json(const Json::Value& json, const KernelDefinition& definition) {
  NamedValues values;
  for (const CachedAxis& axis : definition.axes) {
    values.emplace_back(axis.name, value_from_json(json[axis.name]));
  }
  return values;
}

// JSON has no infinity, so null stands for no bound.
Json::Value bound_to_json(double bound) {
  if (std::isinf(bound)) return {};
  constexpr double kLargestWhole = 0x1p62;
  const bool is_whole = bound == std::trunc(bound) && std::abs(bound) < kLargestWhole;
  return is_whole ? Json::Value(static_cast<Json::Int64>(bound)) : Json::Value(bound);
}

double bound_from_json(const Json::Value& json, double none) {
  return json.isNull() ? none : json.asDouble();
}

Span span_from_json(const Json::Value& json) {
  Span span{.most_growth = bound_from_json(json["most_growth"], HUGE_VAL)};
  for (const std::string& axis : json["axes"].getMemberNames()) {
    const Json::Value& ends = json["axes"][axis];
    span.intervals[axis] = {bound_from_json(ends[0], -HUGE_VAL),
                            bound_from_json(ends[1], HUGE_VAL)};
  }
  return span;
}

bool is_a_point(const Span& span) {
  return !span.intervals.empty() && std::ranges::all_of(span.intervals, [](const auto& axis) {
    return axis.second.low == axis.second.high;
  });
}

CacheEntry entry_from_json(const Json::Value& json, const KernelDefinition& definition) {
  const Json::Value& device = json["device"];
  CacheEntry entry{
      .device = {device["backend"].asString(), device["name"].asString(),
                 device["architecture"].asString(), device["multiprocessors"].asInt64(),
                 device["memory_bytes"].asInt64()},
      .workload = workload_from_json(json["workload"], definition),
      .best_ms = json["best_ms"].asDouble(),
      .cold_cache = json["cache"] == "cold",
      .in_graph = json["mode"] == "graph",
      .fingerprint = json["fingerprint"].asString(),
      .code_hash = json["code_hash"].asString(),
      .toolkit = json["toolkit"].asString(),
      .static_shared_bytes = json["static_shared_bytes"].asUInt(),
      .build_hash = json["build_hash"].asString(),
      .alignments = named_values_from_json(json["alignment"]),
      .no_reference = json["no_reference"].asBool(),
      .doubt = json["doubt"].asString()};
  entry.span = json.isMember("span") ? span_from_json(json["span"])
                                     : span_checked_by_version_1(definition, entry.workload,
                                                                 json["exact_only"].asBool());
  for (const std::string& name : json["sources"].getMemberNames()) {
    entry.sources.push_back({name, json["sources"][name].asString()});
  }
  if (!json["best"].isNull()) entry.parameters = configuration_from_json(json["best"], definition);
  if (!json["default_ms"].isNull()) entry.default_ms = json["default_ms"].asDouble();
  return entry;
}

Failure failure_from_json(const Json::Value& json, const KernelDefinition& definition) {
  Json::Value record = json;
  record["best"] = json["configuration"];
  return {entry_from_json(record, definition), json["reason"].asString(),
          json["of_default"].asBool(), json["wrong_result"].asBool()};
}

}  // namespace

Status status_named(std::string_view name) {
  const auto* found = std::ranges::find(kStatusNames, name);
  if (found == kStatusNames.end()) {
    throw InputError("the database holds the unknown status '" + std::string(name) + "'");
  }
  return static_cast<Status>(found - kStatusNames.begin());
}

Json::Value to_json(const DeviceModel& model) {
  Json::Value json;
  json["backend"] = model.backend;
  json["name"] = model.name;
  json["architecture"] = model.architecture;
  json["multiprocessors"] = model.multiprocessors;
  json["memory_bytes"] = model.memory_bytes;
  return json;
}

Json::Value to_json(const KernelDefinition& definition) {
  Json::Value json;
  json["name"] = definition.name;
  json["backend"] = definition.backend;
  json["has_baseline"] = definition.has_baseline;
  json["parameters"] = json_array(definition.parameters);
  json["axes"] = Json::arrayValue;
  for (const CachedAxis& axis : definition.axes) {
    Json::Value& item = json["axes"].append({});
    item["name"] = axis.name;
    item["match"] = axis.match;
    item["type"] = axis.type;
    item["compiled_in"] = axis.compiled_in;
  }
  json["default"] = expressions_to_json(definition.defaults);
  json["derived"] = expressions_to_json(definition.derived);
  json["launch"] = expressions_to_json(definition.launch);
  json["requires"] = json_array(definition.requirements);
  json["constraints"] = json_array(definition.constraints);
  json["limits"] = json_array(definition.limits);
  return json;
}

KernelDefinition definition_from_json(const Json::Value& json) {
  KernelDefinition definition{.name = json["name"].asString(),
                              .backend = json["backend"].asString(),
                              .has_baseline = json["has_baseline"].asBool(),
                              .parameters = vector_from_json<std::string>(json["parameters"]),
                              .defaults = expressions_from_json(json["default"]),
                              .derived = expressions_from_json(json["derived"]),
                              .launch = expressions_from_json(json["launch"]),
                              .requirements = vector_from_json<std::string>(json["requires"]),
                              .constraints = vector_from_json<std::string>(json["constraints"]),
                              .limits = vector_from_json<std::string>(json["limits"])};
  for (const Json::Value& axis : json["axes"]) {
    definition.axes.push_back({axis["name"].asString(), axis["match"].asString(),
                               axis["type"].asString(), axis["compiled_in"].asBool()});
  }
  return definition;
}

Json::Value to_json(const SpecRecord& spec) {
  Json::Value json;
  json["file"] = spec.file;
  json["source"] = spec.source_digest;
  json["callee"] = spec.callee;
  json["has_reference"] = spec.has_reference;
  if (!spec.baseline.empty()) json["baseline"] = spec.baseline;
  for (const std::vector<Value>& values : spec.values) {
    Json::Value& row = json["values"].append(Json::arrayValue);
    for (const Value& value : values) row.append(to_json(value));
  }
  return json;
}

SpecRecord spec_record_from_json(const Json::Value& json) {
  SpecRecord spec{json["file"].asString(), json["source"].asString(), json["callee"].asString(),
                  json["has_reference"].asBool()};
  spec.baseline = json["baseline"].asString();
  for (const Json::Value& row : json["values"]) {
    std::vector<Value>& values = spec.values.emplace_back();
    for (const Json::Value& value : row) values.push_back(value_from_json(value));
  }
  return spec;
}

Json::Value to_json(const Span& span) {
  Json::Value json;
  json["axes"] = Json::objectValue;
  for (const auto& [axis, interval] : span.intervals) {
    json["axes"][axis].append(bound_to_json(interval.low));
    json["axes"][axis].append(bound_to_json(interval.high));
  }
  json["most_growth"] = bound_to_json(span.most_growth);
  return json;
}

Json::Value to_json(const CacheEntry& entry) {
  Json::Value json;
  json["device"] = to_json(entry.device);
  json["workload"] = to_json(entry.workload);
  json["best"] = or_null(entry.parameters);
  json["best_ms"] = entry.best_ms;
  json["default_ms"] = or_null(entry.default_ms);
  json["speedup"] = entry.default_ms ? *entry.default_ms / entry.best_ms : Json::Value();
  json["span"] = to_json(entry.span);
  json["exact_only"] = is_a_point(entry.span);
  json["cache"] = entry.cold_cache ? "cold" : "warm";
  json["mode"] = entry.in_graph ? "graph" : "single";
  json["fingerprint"] = entry.fingerprint;
  json["code_hash"] = entry.code_hash;
  json["toolkit"] = entry.toolkit;
  json["static_shared_bytes"] = entry.static_shared_bytes;
  json["build_hash"] = entry.build_hash;
  json["alignment"] = to_json(entry.alignments);
  json["no_reference"] = entry.no_reference;
  json["doubt"] = entry.doubt.empty() ? Json::Value() : entry.doubt;
  json["sources"] = Json::objectValue;
  for (const auto& [name, digest] : entry.sources) json["sources"][name] = digest;
  return json;
}

Json::Value to_json(const Failure& failure) {
  const Json::Value record = to_json(failure.record);
  Json::Value json;
  for (const char* key : {"device", "workload", "span", "cache", "fingerprint", "toolkit",
                          "sources", "build_hash", "no_reference"})
    json[key] = record[key];
  json["configuration"] = record["best"];
  json["reason"] = failure.reason;
  json["of_default"] = failure.of_default;
  json["wrong_result"] = failure.is_wrong_result;
  return json;
}

Json::Value to_json(const Rejection& rejection) {
  Json::Value json;
  json["configuration"] = to_json(rejection.configuration);
  json["status"] = std::string(name_of(rejection.status));
  json["message"] = rejection.message;
  return json;
}

Json::Value to_json(const Decision& decision) {
  Json::Value json = decision.winner ? to_json(*decision.winner) : Json::Value();
  if (!decision.winner) {
    for (const char* key : {"best", "best_ms", "default_ms", "speedup"})
      json[key] = Json::nullValue;
  }
  json["workload"] = to_json(decision.workload);
  json["rejected"] = json_array(decision.rejected);
  json["warnings"] = json_array(decision.warnings);
  json["failures"] = json_array(decision.failures);
  json["default_span"] = or_null(decision.default_span);
  json["version"] = decision.version;
  // Without names, since there may be thousands.
  for (const auto& [configuration, time_ms, registers, spill_bytes, is_from_heats] :
       decision.standings) {
    if (registers != 0 || is_from_heats)
      json["standing_details"].append(
          json_array(std::array{static_cast<int>(json["standings"].size()), registers, spill_bytes,
                                static_cast<int>(is_from_heats)}));
    Json::Value& row = json["standings"].append(Json::arrayValue);
    row.append(or_null(time_ms));
    for (const auto& [name, value] : configuration.value_or(NamedValues()))
      row.append(to_json(value));
  }
  return json;
}

Decision decision_from_json(const Json::Value& json, const KernelDefinition& definition,
                            const DeviceModel& device) {
  Decision decision{.workload = workload_from_json(json["workload"], definition),
                    .warnings = vector_from_json<std::string>(json["warnings"]),
                    .version = json["version"].asString()};
  if (!json["best_ms"].isNull()) decision.winner = entry_from_json(json, definition);
  if (!json["default_span"].isNull()) decision.default_span = span_from_json(json["default_span"]);
  for (const Json::Value& item : json["failures"])
    decision.failures.push_back(failure_from_json(item, definition));
  if (!json.isMember("failures") && json["default_ms"].isNull()) {
    decision.failures.push_back(default_failure_of_version_1(
        decision.winner.value_or(CacheEntry{.device = device, .workload = decision.workload})));
  }
  for (const Json::Value& item : json["rejected"]) {
    decision.rejected.push_back({configuration_from_json(item["configuration"], definition),
                                 status_named(item["status"].asString()),
                                 item["message"].asString()});
  }
  for (const Json::Value& row : json["standings"]) {
    Standing& standing = decision.standings.emplace_back();
    if (!row[0].isNull()) standing.time_ms = row[0].asDouble();
    if (row.size() > 1) standing.configuration.emplace();
    for (Json::ArrayIndex i = 1; i < row.size(); ++i)
      standing.configuration->emplace_back(definition.parameters.at(i - 1),
                                           value_from_json(row[i]));
  }
  for (const Json::Value& row : json["standing_details"]) {
    Standing& standing = decision.standings.at(row[0].asUInt());
    standing.registers = row[1].asInt();
    standing.spill_bytes = row[2].asInt();
    standing.is_from_heats = row[3].asBool();
  }
  return decision;
}

}  // namespace tunewright::inline store
