#pragma once

#include <json/value.h>

#include <map>
#include <string>

#include "tuner/judge/status.h"

namespace tunewright::inline report {

// Thousands of failures mostly have a few causes. Those whose first error differs only in its
// numbers are told once.
class FailureGroups {
 public:
  void add(Status status, const std::string& message, const std::string& example);

  // A list of {status, cause, message, count, examples}, the largest first.
  Json::Value to_list() const;

 private:
  std::map<std::pair<Status, std::string>, Json::Value> groups_;
};

}  // namespace tunewright::inline report
