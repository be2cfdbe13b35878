// What a results database holds, and its form in JSON, which the commands print as well.
#pragma once

#include <json/value.h>

#include <optional>
#include <string>
#include <vector>

#include "tuner/cache/tuning_cache.h"
#include "tuner/judge/conditions.h"
#include "tuner/judge/status.h"
#include "tuner/support/json.h"

namespace tunewright::inline store {

struct Trial {
  std::string key;      // of everything that shaped it
  std::string context;  // of its kernel, workload, device and source file
  std::string kernel;
  NamedValues workload;
  std::optional<NamedValues> configuration;  // nothing: the baseline
  Status status = Status::ok;
  std::string message;
  std::optional<double> time_ms;  // the median of the samples, if ok
  std::vector<double> samples_ms;
  bool cold_cache = true;
  bool throttled = false;
  double run_limit_seconds = 0;  // a time-out holds only until this is raised
  std::string code_hash;
  Conditions conditions;  // of its samples; imported and older trials have only `throttled`
  // Of the code, its reference, the device and the toolkit. Trials on other workloads share it.
  std::string version;
  // If it passed here but failed a winner's further checks: a digest of what these assumed.
  std::string rejected_under;
};

// What a run notes of its spec, besides the kernel's definition.
struct SpecRecord {
  std::string file;  // absolute
  std::string source_digest;
  std::string callee;
  bool has_reference = false;
  std::vector<std::vector<Value>> values;  // by parameter
  std::string baseline;                    // its `name`, or else that of its function
};

// A finalist that was fast but did not pass confirmation.
struct Rejection {
  NamedValues configuration;
  Status status = Status::ok;
  std::string message;
};

// How a configuration did in the search, over all scored axes.
struct Standing {
  std::optional<NamedValues> configuration;  // nothing: the baseline
  std::optional<double> time_ms;             // nothing: it failed, or was rejected
  int registers = 0, spill_bytes = 0;        // as in Resources
  bool is_from_heats = false;                // timed in turns with the winner, after the search
};

// How the tuning of one workload ended.
struct Decision {
  std::string key;  // of the trials and checks that it rests on
  NamedValues workload;
  std::optional<CacheEntry> winner;  // nothing where no configuration works
  std::vector<Rejection> rejected;
  std::vector<std::string> warnings;
  std::vector<Standing> standings;   // the baseline or the default first
  std::vector<Failure> failures;     // of the default, on this workload and around it
  std::optional<Span> default_span;  // where the default passed
  std::string version;               // of the winner, as in its trials
};

using support::to_json;
Json::Value to_json(const DeviceModel& model);
Json::Value to_json(const KernelDefinition& definition);
Json::Value to_json(const CacheEntry& entry);
Json::Value to_json(const Span& span);
Json::Value to_json(const Failure& failure);
Json::Value to_json(const SpecRecord& spec);
Json::Value to_json(const Rejection& rejection);
Json::Value to_json(const Decision& decision);

KernelDefinition definition_from_json(const Json::Value& json);
SpecRecord spec_record_from_json(const Json::Value& json);

// JSON does not keep the order of names, so `definition` gives it.
Decision decision_from_json(const Json::Value& json, const KernelDefinition& definition,
                            const DeviceModel& device);

Status status_named(std::string_view name);

}  // namespace tunewright::inline store
