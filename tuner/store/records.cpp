#include "tuner/store/records.h"

#include <algorithm>

#include "tuner/support/errors.h"
#include "tuner/support/json.h"

namespace tunewright {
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

CacheEntry entry_from_json(const Json::Value& json, const KernelDefinition& definition) {
  const Json::Value& device = json["device"];
  CacheEntry entry{
      .device = {device["backend"].asString(), device["name"].asString(),
                 device["architecture"].asString(), device["multiprocessors"].asInt64(),
                 device["memory_bytes"].asInt64()},
      .workload = workload_from_json(json["workload"], definition),
      .best_ms = json["best_ms"].asDouble(),
      .exact_only = json["exact_only"].asBool(),
      .cold_cache = json["cache"] == "cold",
      .fingerprint = json["fingerprint"].asString(),
      .code_hash = json["code_hash"].asString(),
      .toolkit = json["toolkit"].asString(),
      .static_shared_bytes = json["static_shared_bytes"].asUInt()};
  for (const std::string& name : json["sources"].getMemberNames()) {
    entry.sources.push_back({name, json["sources"][name].asString()});
  }
  if (!json["best"].isNull()) entry.parameters = configuration_from_json(json["best"], definition);
  if (!json["default_ms"].isNull()) entry.default_ms = json["default_ms"].asDouble();
  return entry;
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
                              .constraints = vector_from_json<std::string>(json["constraints"])};
  for (const Json::Value& axis : json["axes"]) {
    definition.axes.push_back({axis["name"].asString(), axis["match"].asString(),
                               axis["type"].asString(), axis["compiled_in"].asBool()});
  }
  return definition;
}

Json::Value to_json(const CacheEntry& entry) {
  Json::Value json;
  json["device"] = to_json(entry.device);
  json["workload"] = to_json(entry.workload);
  json["best"] = or_null(entry.parameters);
  json["best_ms"] = entry.best_ms;
  json["default_ms"] = or_null(entry.default_ms);
  json["speedup"] = entry.default_ms ? *entry.default_ms / entry.best_ms : Json::Value();
  json["exact_only"] = entry.exact_only;
  json["cache"] = entry.cold_cache ? "cold" : "warm";
  json["fingerprint"] = entry.fingerprint;
  json["code_hash"] = entry.code_hash;
  json["toolkit"] = entry.toolkit;
  json["static_shared_bytes"] = entry.static_shared_bytes;
  json["sources"] = Json::objectValue;
  for (const auto& [name, digest] : entry.sources) json["sources"][name] = digest;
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
  // Without names, since there may be thousands.
  for (const auto& [configuration, time_ms] : decision.standings) {
    Json::Value& row = json["standings"].append(Json::arrayValue);
    row.append(or_null(time_ms));
    for (const auto& [name, value] : configuration.value_or(NamedValues()))
      row.append(to_json(value));
  }
  return json;
}

Decision decision_from_json(const Json::Value& json, const KernelDefinition& definition) {
  Decision decision{.workload = workload_from_json(json["workload"], definition),
                    .warnings = vector_from_json<std::string>(json["warnings"])};
  if (!json["best_ms"].isNull()) decision.winner = entry_from_json(json, definition);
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
  return decision;
}

}  // namespace tunewright
