// The content of a tuning cache. docs/tuning-cache.md specifies its file.
#pragma once

#include <cmath>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "tuner/cache/device_model.h"
#include "tuner/cache/size_rule.h"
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
  // That each integer scalar fits its type. Only the default needs them: an entry's span was
  // checked.
  std::vector<std::string> limits;

  bool operator==(const KernelDefinition&) const = default;
};

// One of the user's files that the compiler read.
struct SourceFile {
  std::string name;  // relative to the source's folder, or to one of `include_dirs`
  std::string digest;

  auto operator<=>(const SourceFile&) const = default;
};

// Both ends belong to it.
struct Interval {
  double low = -HUGE_VAL;
  double high = HUGE_VAL;

  bool operator==(const Interval&) const = default;
};

// The workloads around a given one that have the same values on its exact axes.
struct Span {
  std::map<std::string, Interval> intervals;  // by nearest axis; one that is left out has no bounds
  // Limits the product of the factors by which the axes exceed those of the given workload. Two
  // sizes that were each checked at four times their value were not checked at 16 times the area.
  double most_growth = HUGE_VAL;

  bool operator==(const Span&) const = default;
};

struct CacheEntry {
  DeviceModel device;
  NamedValues workload;
  std::optional<NamedValues> parameters;  // nothing: the baseline
  double best_ms = 0;
  std::optional<double> default_ms;  // nothing: the default failed
  Span span;                         // where it was checked, and so may be served
  bool cold_cache = true;
  bool in_graph = false;    // timed back to back in a CUDA graph
  std::string fingerprint;  // of `sources`, and of how the spec builds and calls them
  std::string code_hash;    // of each kernel, between '+'; empty if it was never built as it ships
  std::string toolkit;
  std::vector<SourceFile> sources;  // of the winner, and of what it was compared with
  std::uint32_t static_shared_bytes =
      0;                      // of a `kernel:`, which leaves that much less for a launch
  std::string build_hash;     // of its machine code and all the data that this reads
  NamedValues alignments;     // the bytes that the checks assumed, by buffer, if over an element's
  bool no_reference = false;  // its outputs were compared with the default's
  std::string doubt;          // why it is kept but not served; empty if it is served

  bool operator==(const CacheEntry&) const = default;
};

// A configuration that was seen to fail.
struct Failure {
  // Its code and the workload that it failed on. The span is what lies around that workload, up to
  // the nearest checks that passed.
  CacheEntry record;
  std::string reason;
  bool of_default = false;  // it is what would run there if no entry fits
  bool is_wrong_result = false;

  bool operator==(const Failure&) const = default;
};

struct CachedKernel {
  KernelDefinition definition;
  std::vector<CacheEntry> entries;
  std::vector<Failure> failures;

  bool operator==(const CachedKernel&) const = default;
};

struct CachedDevice {
  DeviceModel model;
  NamedValues attributes;

  bool operator==(const CachedDevice&) const = default;
};

// Where one of its entries is the nearest to an untuned workload, it chooses whose winner is
// served.
struct SizeRule {
  struct Member {
    NamedValues workload;
    std::optional<NamedValues> parameters;

    bool operator==(const Member&) const = default;
  };

  std::string kernel;
  DeviceModel device;
  std::vector<Member> members;                   // the entries that it was learned from
  std::vector<tunings::detail::RuleNode> nodes;  // a leaf's choice is a position in `members`
  // In cross-validation, the geometric mean of the served time over the best: with this rule, and
  // with the nearest entry.
  double slowdown = 1, nearest_slowdown = 1;

  // Of its members among `entries`. Nothing if one is not served or has another winner, which ends
  // the rule.
  std::optional<std::vector<std::uint32_t>> positions_in(
      const std::vector<CacheEntry>& entries) const;

  // With each leaf's choice replaced by that member's position.
  static std::vector<tunings::detail::RuleNode> placed(std::vector<tunings::detail::RuleNode> nodes,
                                                       const std::vector<std::uint32_t>& positions);

  bool operator==(const SizeRule&) const = default;
};

struct TuningCache {
  std::vector<CachedDevice> devices;  // every entry's is among them
  std::vector<CachedKernel> kernels;
  std::vector<SizeRule> rules;  // no entry is a member of two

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

inline constexpr unsigned kCacheFormatVersion = 2;

// Into the order of a file, which depends on nothing but the content.
void sort_cache(TuningCache& cache);

std::string encode_cache(const TuningCache& cache);

// Throws CacheError with the cause.
TuningCache decode_cache(std::string_view bytes);

}  // namespace tunewright
