#include "tuner/evaluate/trial_identity.h"

#include "tuner/store/records.h"
#include "tuner/support/hash.h"
#include "tuner/support/json.h"

namespace tunewright::inline evaluate {
namespace {

template <class T>
void put_unless(Json::Value& json, const char* name, const T& value,
                const std::type_identity_t<T>& usual = {}) {
  if (value != usual) json[name] = value;
}

Json::Value content_settings(const Pattern& pattern) {
  Json::Value json;
  constexpr std::array kKinds{"constant", "iota", "integers", "floats", "sparse_bits"};
  json["kind"] = kKinds[static_cast<std::size_t>(pattern.kind)];
  put_unless(json, "stream", pattern.stream);
  put_unless(json, "first", pattern.first);
  put_unless(json, "span", pattern.span);
  put_unless(json, "low", pattern.low);
  put_unless(json, "high", pattern.high);
  return json;
}

Json::Value argument_settings(const BoundArgument& argument) {
  Json::Value json;
  json["name"] = argument.name;
  json["type"] = std::string(info(argument.type).name);
  json["role"] = std::string(name_of(argument.role));
  if (argument.role == Role::scalar) {
    json["bits"] = argument.bits;
  } else {
    json["count"] = or_null(argument.count);
    json["content"] = argument.file.empty() ? content_settings(argument.content) : "file";
  }
  if (argument.relative_tolerance) json["relative_tolerance"] = *argument.relative_tolerance;
  if (argument.absolute_tolerance) json["absolute_tolerance"] = *argument.absolute_tolerance;
  put_unless(json, "has_expected_file", !argument.expect.empty());
  if (!argument.more_bits.empty()) json["more_bits"] = json_array(argument.more_bits);
  put_unless(json, "lanes", argument.lanes, 1);
  put_unless(json, "complex", argument.is_complex);
  put_unless(json, "captured", !argument.captured.empty());
  put_unless(json, "sized", argument.sized);
  put_unless(json, "constant", argument.constant);
  put_unless(json, "passed", argument.passed, true);
  put_unless(json, "clear", argument.clear);
  put_unless(json, "null_pointer", argument.null_pointer);
  return json;
}

}  // namespace

Json::Value settings_of(const Call& call) {
  Json::Value json(Json::objectValue);
  for (const LaunchShape& shape : call.shapes) {
    Json::Value& launch = json["launches"].append({});
    launch["grid"] = json_array(shape.grid);
    launch["block"] = json_array(shape.block);
    put_unless(launch, "shared_bytes", shape.shared_bytes);
  }
  for (const BoundArgument& argument : call.arguments)
    json["arguments"].append(argument_settings(argument));
  return json;
}

Json::Value to_json(const TrialIdentity& identity) {
  Json::Value json;
  json["identity"] = kTrialIdentityVersion;
  json["kernel"] = identity.kernel;
  json["workload"] = store::to_json(identity.workload);
  json["configuration"] = or_null(identity.configuration);
  json["device"] = store::to_json(identity.device);
  json["build"] = identity.build;
  json["call"] = settings_of(identity.call);
  put_unless(json, "oracle_build", identity.oracle_build);
  put_unless(json, "host_functions", identity.host_functions);
  put_unless(json, "data_files", identity.data_files);
  put_unless(json, "cold_cache", identity.cold_cache, true);
  put_unless(json, "in_graph", identity.in_graph);
  put_unless(json, "time_weight", identity.time_weight, 1);
  put_unless(json, "deterministic", identity.deterministic);
  if (identity.oracle) json["oracle"] = settings_of(*identity.oracle);
  if (identity.setup) json["setup"] = settings_of(*identity.setup);
  if (identity.oracle_setup) json["oracle_setup"] = settings_of(*identity.oracle_setup);
  if (identity.verifier) json["verifier"] = settings_of(*identity.verifier);
  return json;
}

std::string key_of(const TrialIdentity& identity) {
  return digest(compact_json(to_json(identity)));
}

}  // namespace tunewright::inline evaluate
