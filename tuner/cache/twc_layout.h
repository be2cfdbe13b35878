// What the reader and the writer of a .twc file agree on. docs/tuning-cache.md specifies it.
#pragma once

#include <algorithm>
#include <tuple>

#include "tuner/cache/bytes.h"
#include "tuner/cache/tuning_cache.h"

namespace tunewright::twc {

// As in PNG: a transfer in text mode changes these bytes.
inline constexpr std::string_view kMagic = "\x89TWC\r\n\x1a\n";
inline constexpr std::string_view kValues = "VALU", kDevice = "DEVI", kKernel = "KERN",
                                  kSources = "FILE", kAlignments = "ALGN", kRules = "RULE";
inline constexpr std::uint32_t kRequired = 1;

// The row of an entry or a failure: these offsets, the position of each value of its workload and
// its configuration, and then its tail.
enum RowOffset : std::size_t {
  kDeviceAt = 0,
  kFlagsAt = 4,
  kBestAt = 8,
  kDefaultAt = 16,
  kSourcesAt = 24,
  kStaticSharedAt = 28,
  kFingerprintAt = 32,
  kCodeHashAt = 36,
  kToolkitAt = 40,
  kValuesAt = 44,
};
// From the start of the tail, which version 1 lacks. It ends with an interval for each nearest
// axis.
enum TailOffset : std::size_t {
  kReasonAt = 0,
  kBuildHashAt = 4,
  kAlignmentsAt = 8,
  kMostGrowthAt = 12,
  kIntervalsAt = 20,
};
enum RowFlag : std::uint32_t {
  kBaseline = 1,
  kDefaultFailed = 2,
  kExactOnly = 4,  // only in version 1
  kWarmCache = 8,
  kNoReference = 16,
  kInDoubt = 32,
  kFailure = 64,
  kOfDefault = 128,
  kWrongResult = 256,
  kInGraph = 512,
};

inline std::size_t tail_offset(const KernelDefinition& kernel) {
  return kValuesAt + 4 * (kernel.axes.size() + kernel.parameters.size());
}

inline std::size_t row_bytes(const KernelDefinition& kernel) {
  const std::size_t nearest = std::ranges::count(kernel.axes, "nearest", &CachedAxis::match);
  return tail_offset(kernel) + kIntervalsAt + 16 * nearest;
}

// A SizeRule whose members are rows of its kernel.
struct StoredRule {
  std::string kernel;
  std::vector<std::uint32_t> rows;
  std::vector<tunings::detail::RuleNode> nodes;
  double slowdown = 1, nearest_slowdown = 1;
};

inline auto fields(tunings::detail::RuleNode& x) {
  return std::tie(x.over, x.under, x.next, x.threshold);
}
inline auto fields(StoredRule& x) {
  return std::tie(x.kernel, x.rows, x.nodes, x.slowdown, x.nearest_slowdown);
}
inline auto fields(DeviceModel& x) {
  return std::tie(x.backend, x.name, x.architecture, x.multiprocessors, x.memory_bytes);
}
inline auto fields(CachedDevice& x) { return std::tie(x.model, x.attributes); }
inline auto fields(NamedValues::value_type& x) { return std::tie(x.first, x.second); }
inline auto fields(CachedAxis& x) { return std::tie(x.name, x.match, x.type, x.compiled_in); }
inline auto fields(CachedExpression& x) { return std::tie(x.name, x.text); }
inline auto fields(SourceFile& x) { return std::tie(x.name, x.digest); }
inline auto fields(KernelDefinition& x) {
  return std::tie(x.name, x.backend, x.has_baseline, x.parameters, x.axes, x.defaults, x.derived,
                  x.launch, x.requirements, x.constraints);
}

template <class Stream, class T>
void transfer(Stream& stream, T& value) {
  if constexpr (requires { twc::fields(value); }) {
    std::apply([&](auto&... field) { (transfer(stream, field), ...); }, twc::fields(value));
  } else if constexpr (requires { value.emplace_back(); }) {
    auto count = static_cast<std::uint32_t>(value.size());
    stream(count);
    // One at a time, so that a false count runs out of bytes before it runs out of memory.
    for (std::size_t i = 0; i < count; ++i) {
      transfer(stream, i < value.size() ? value[i] : value.emplace_back());
    }
  } else {
    stream(value);
  }
}

}  // namespace tunewright::twc
