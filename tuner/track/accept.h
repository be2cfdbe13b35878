#pragma once

#include <filesystem>

#include "tuner/store/history.h"
#include "tuner/track/metric.h"

namespace tunewright::track {

struct AcceptRequest {
  std::vector<std::string> patterns;  // of benchmarks' names
  std::string note;
  std::string device = "*";
  std::optional<std::string> new_name;  // under which the one benchmark's history goes on
};

struct Accepted {
  std::string name, device, status;
  std::optional<std::string> metric;
};

// Records in the database that what `track check` lists for these benchmarks is in order. Throws
// InputError.
std::vector<Accepted> accept_findings(const AcceptRequest& request,
                                      const std::filesystem::path& database, const History& history,
                                      const std::vector<Metric>& metrics);

}  // namespace tunewright::track
