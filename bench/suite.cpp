#include "bench/suite.h"

#include <map>

namespace tunewright::bench {
namespace {

auto& registered() {
  static std::map<std::string, std::vector<void (*)(Suite&)>> by_backend;
  return by_backend;
}

}  // namespace

Registration::Registration(const char* backend, void (*add)(Suite&)) noexcept {
  registered()[backend].push_back(add);
}

Suite collect_suite(const DeviceModel& device) {
  Suite suite{device};
  for (const auto add : registered()[device.backend]) add(suite);
  return suite;
}

}  // namespace tunewright::bench
