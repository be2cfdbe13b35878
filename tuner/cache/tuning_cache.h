// The content of a tuning cache. docs/tuning-cache.md specifies its file.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "tuner/cache/device_model.h"
#include "tuner/expression/value.h"

namespace tunewright {

struct CachedAxis {
  std::string name;
  std::string match;  // exact or nearest; scored axes are left out
  std::string type;   // bool, integer, float or name
  bool compiled_in = false;

  bool operator==(const CachedAxis&) const = default;
};

struct CachedExpression {
  std::string name;
  std::string text;

  bool operator==(const CachedExpression&) const = default;
};

// What a look-up must know of a kernel's spec.
struct KernelDefinition {
  std::string name;
  std::string backend;
  bool has_baseline = false;
  std::vector<std::string> parameters;
  std::vector<CachedAxis> axes;
  std::vector<CachedExpression> defaults;  // by parameter
  std::vector<CachedExpression> derived;
  std::vector<CachedExpression> launch;  // block.x, grid.x, ..., shared_bytes
  std::vector<std::string> requirements;
  std::vector<std::string> constraints;  // those that read an axis

  bool operator==(const KernelDefinition&) const = default;
};

struct CacheEntry {
  DeviceModel device;
  NamedValues workload;
  std::optional<NamedValues> parameters;  // nothing: the baseline
  double best_ms = 0;
  std::optional<double> default_ms;  // nothing: the default failed
  bool exact_only = false;           // not known to be right on any other workload
  bool cold_cache = true;
  std::string fingerprint;  // of its sources and flags
  std::string code_hash;
  std::string toolkit;

  bool operator==(const CacheEntry&) const = default;
};

struct CachedKernel {
  KernelDefinition definition;
  std::vector<CacheEntry> entries;

  bool operator==(const CachedKernel&) const = default;
};

struct CachedDevice {
  DeviceModel model;
  NamedValues attributes;

  bool operator==(const CachedDevice&) const = default;
};

struct TuningCache {
  std::vector<CachedDevice> devices;  // every entry's is among them
  std::vector<CachedKernel> kernels;

  bool operator==(const TuningCache&) const = default;
};

class CacheError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

inline constexpr unsigned kCacheFormatVersion = 1;

std::string encode_cache(const TuningCache& cache);

// Throws CacheError with the cause.
TuningCache decode_cache(std::string_view bytes);

}  // namespace tunewright
