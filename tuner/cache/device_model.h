// Generated headers hold a copy of this file, hence the include guard and C++17.
#ifndef TUNEWRIGHT_DEVICE_MODEL_H
#define TUNEWRIGHT_DEVICE_MODEL_H

#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

namespace tunewright {

// The hardware in an OpenCL device's name, without what changes with the driver's version: PoCL's
// "pthread-haswell-" or "cpu-haswell-", Mesa's " (POLARIS11, DRM 3.26.0, LLVM 6.0.1)", ROCm's
// ":xnack-", and Intel's " [0x3e9b]" after a name that has a number of its own.
constexpr std::string_view hardware_name(std::string_view backend, std::string_view name) {
  constexpr std::size_t kNone = std::string_view::npos;
  if (backend != "opencl") return name;
  if (name.substr(0, 3) == "gfx") return name.substr(0, name.find(':'));
  const std::string_view driver = name.substr(0, name.find('-'));
  if (driver != name && (driver == "pthread" || driver == "cpu" || driver == "basic")) {
    return name.substr(name.rfind('-', name.find_first_of(" ABCDEFGHIJKLMNOPQRSTUVWXYZ")) + 1);
  }
  const std::size_t details = name.rfind(" ("), number = name.rfind(" [0x");
  if (details != kNone &&
      (name.find("LLVM ", details) != kNone || name.find("DRM ", details) != kNone)) {
    return name.substr(0, details);
  }
  return name.find_first_of("0123456789") < number ? name.substr(0, number) : name;
}

// An OpenCL driver chooses such a device's vendor number and its share of the memory.
constexpr bool is_opencl_cpu(std::string_view architecture) {
  return architecture.substr(0, 4) == "cpu_";
}

// Devices of one model share their trials and winners.
struct DeviceModel {
  std::string backend;
  std::string name;
  std::string architecture;
  std::int64_t multiprocessors = 0;
  std::int64_t memory_bytes = 0;

  auto key() const {
    const bool cpu = is_opencl_cpu(architecture);
    return std::tuple(std::string_view(backend), hardware_name(backend, name),
                      cpu ? std::string_view() : architecture, multiprocessors,
                      cpu ? 0 : memory_bytes);
  }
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
