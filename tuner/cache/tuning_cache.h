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
  std::vector<std::string> constraints;

  bool operator==(const KernelDefinition&) const = default;
};

// One of the user's files that the compiler read.
struct SourceFile {
  std::string name;  // relative to the source's folder, or to one of `include_dirs`
  std::string digest;

  auto operator<=>(const SourceFile&) const = default;
};

struct CacheEntry {
  DeviceModel device;
  NamedValues workload;
  std::optional<NamedValues> parameters;  // nothing: the baseline
  double best_ms = 0;
  std::optional<double> default_ms;  // nothing: the default failed
  bool exact_only = false;           // not known to be right on any other workload
  bool cold_cache = true;
  std::string fingerprint;  // of `sources`, and of how the spec builds and calls them
  std::string code_hash;    // of each kernel, between '+'; empty if it was never built as it ships
  std::string toolkit;
  std::vector<SourceFile> sources;  // of the winner, and of what it was compared with
  std::uint32_t static_shared_bytes =
      0;  // of a `kernel:`, which leaves that much less for a launch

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
  // The numbers are those of tw_status.
  enum class Kind { bad_argument = 1, file, damaged, too_new, not_found };

  explicit CacheError(const std::string& cause, Kind of = Kind::damaged)
      : std::runtime_error(cause), kind(of) {}

  Kind kind;
};

inline constexpr unsigned kCacheFormatVersion = 1;

// Into the order of a file, which depends on nothing but the content.
void sort_cache(TuningCache& cache);

std::string encode_cache(const TuningCache& cache);

// Throws CacheError with the cause.
TuningCache decode_cache(std::string_view bytes);

}  // namespace tunewright
