// What shaped a trial's result. Its digest is the trial's key in the database, so a trial is reused
// exactly when all of this is the same.
#pragma once

#include <json/value.h>

#include <optional>
#include <string>

#include "tuner/cache/device_model.h"
#include "tuner/device/call.h"
#include "tuner/expression/value.h"

namespace tunewright::inline evaluate {

// Raise it when a check changes so that old trials no longer count.
inline constexpr int kTrialIdentityVersion = 1;

struct TrialIdentity {
  std::string kernel;
  NamedValues workload;
  std::optional<NamedValues> configuration;  // nothing: the baseline
  DeviceModel device;
  std::string build;           // the fingerprint of the variant's build, and how that ended
  std::string oracle_build;    // of the default, where that gives the expected outputs
  std::string host_functions;  // the fingerprint of the reference, the setup and the verifier
  std::string data_files;      // the digest of the .npy files
  bool cold_cache = true;
  bool in_graph = false;
  double time_weight = 1;
  bool deterministic = false;
  Call call;
  std::optional<Call> oracle;
  std::optional<Call> setup;
  std::optional<Call> oracle_setup;
  std::optional<Call> verifier;
};

// Every field has a name, and one at its usual value is left out. So a new field changes the keys
// only of the trials that use it. Paths are left out, since checkouts and compile caches move.
Json::Value to_json(const TrialIdentity& identity);
Json::Value settings_of(const Call& call);

std::string key_of(const TrialIdentity& identity);

}  // namespace tunewright::inline evaluate
