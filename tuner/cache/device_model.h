// Generated headers hold a copy of this file, hence the include guard and C++17.
#ifndef TUNEWRIGHT_DEVICE_MODEL_H
#define TUNEWRIGHT_DEVICE_MODEL_H

#include <cstdint>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

namespace tunewright {

// Devices of one model share their trials and winners.
struct DeviceModel {
  std::string backend;
  std::string name;
  std::string architecture;
  std::int64_t multiprocessors = 0;
  std::int64_t memory_bytes = 0;

  auto key() const { return std::tie(backend, name, architecture, multiprocessors, memory_bytes); }
  bool operator==(const DeviceModel& other) const { return key() == other.key(); }
  bool operator<(const DeviceModel& other) const { return key() < other.key(); }
};

namespace tunings {

// The device that a look-up is for.
struct Device {
  Device(DeviceModel of = {}) : model(std::move(of)) {}

  DeviceModel model;
  // What is left out is taken from the nearest model that was tuned.
  std::vector<std::pair<std::string, std::int64_t>> attributes;
};

}  // namespace tunings
}  // namespace tunewright

#endif
