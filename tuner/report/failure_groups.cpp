#include "tuner/report/failure_groups.h"

#include <functional>

namespace tunewright::inline report {
namespace {

constexpr std::size_t kMostExamples = 8;
constexpr std::size_t kLongestMessage = 20'000;

}  // namespace

void FailureGroups::add(Status status, const std::string& message, const std::string& example) {
  const std::string cause = first_error(message);
  std::string key = cause;
  std::erase_if(key, [](char c) { return c >= '0' && c <= '9'; });
  Json::Value& group = groups_[{status, key}];
  if (group.isNull()) {
    group["status"] = std::string(name_of(status));
    group["cause"] = cause;
    group["message"] = message.substr(0, kLongestMessage);
  }
  group["count"] = group["count"].asUInt() + 1;
  if (group["examples"].size() < kMostExamples) group["examples"].append(example);
}

Json::Value FailureGroups::to_list() const {
  std::multimap<unsigned, const Json::Value*, std::greater<>> by_count;
  for (const auto& entry : groups_) by_count.emplace(entry.second["count"].asUInt(), &entry.second);
  Json::Value list(Json::arrayValue);
  for (const auto& entry : by_count) list.append(*entry.second);
  return list;
}

}  // namespace tunewright::inline report
