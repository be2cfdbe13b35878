// How sources tell bench of their entries.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "bench/contender.h"
#include "tuner/cache/device_model.h"

namespace tunewright::bench {

struct Contest {
  Problem problem;
  std::vector<Contender> contenders;
};

// All that is to be timed on one device.
struct Suite {
  DeviceModel device;
  std::vector<Contest> contests;
  std::vector<std::pair<std::string, std::string>> context;  // for the report's head
};

// At namespace scope, has `add` called if there is a device of the back end.
struct Registration {
  Registration(const char* backend, void (*add)(Suite&)) noexcept;
};

Suite collect_suite(const DeviceModel& device);

}  // namespace tunewright::bench
