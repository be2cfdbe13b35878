// The `cache` commands that need more than one call. They throw InputError.
#pragma once

#include "tuner/tunings/query.h"
#include "tuner/tunings/staleness.h"

namespace tunewright::inline api {

struct CacheCheckRequest {
  fs::path file;
  std::vector<fs::path> specs;  // or folders that hold them
  std::vector<std::string> kernels;
  bool ignore_toolkit = false, strict = false;
};

struct CheckedCache : CacheCheck {
  std::shared_ptr<const TuningCache> cache;  // which the stale entries point into
  std::vector<std::string> unchecked;        // kernels whose spec was not found
};

CheckedCache check_cache(const CacheCheckRequest& request, const Context& context);
std::string describe_staleness(const CacheCheck& check);
// Its kernel, device and workload, whether it is served, and why it is stale.
std::vector<std::string> staleness_row(const Staleness& staleness);

struct CacheQuery {
  fs::path file;
  std::string kernel, device;
  std::vector<std::string> workload;  // AXIS=VALUE
};

Answer query_cache(const CacheQuery& request, const Context& context);

struct LookUpCounts {
  std::size_t total = 0, exact = 0;
  std::vector<Json::Value> lines;  // each distinct one with its `count`, the most frequent first
};

// Of the files that programs wrote to $TUNEWRIGHT_LOOKUP_LOG.
LookUpCounts count_look_ups(const std::vector<fs::path>& logs, const Listener& listener);

}  // namespace tunewright::inline api
