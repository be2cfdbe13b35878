// The model of the device at hand. Generated headers hold a copy of this file, so that production
// names a device as the tuner did.
#ifndef TUNEWRIGHT_THIS_DEVICE_H
#define TUNEWRIGHT_THIS_DEVICE_H

#ifdef __linux__
#include <sys/utsname.h>
#include <unistd.h>
#endif

#include <fstream>

#include "tuner/cache/device_model.h"

namespace tunewright {

#ifdef __linux__
// Reads a file: call it once.
inline DeviceModel host_model() {
  utsname system{};
  ::uname(&system);
  // What the kernel leaves of the memory differs a little from one boot to the next.
  const std::int64_t gibibyte = 1 << 30,
                     memory = ::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE);
  DeviceModel model{"host", system.machine, system.machine, ::sysconf(_SC_NPROCESSORS_ONLN),
                    (memory + gibibyte - 1) / gibibyte * gibibyte};
  std::ifstream cpuinfo("/proc/cpuinfo");
  for (std::string line; std::getline(cpuinfo, line);) {
    const bool names_it = line.rfind("model name", 0) == 0 || line.rfind("CPU part", 0) == 0;
    if (!names_it || line.find(": ") == std::string::npos) continue;
    model.name = line.substr(line.find(": ") + 2);
    break;
  }
  return model;
}
#endif

#ifdef __CUDACC__
// Slow: call it once. Where the runtime fails, the model matches no entry.
inline DeviceModel cuda_model(int ordinal = 0) {
  cudaDeviceProp device{};
  if (cudaGetDeviceProperties(&device, ordinal) != cudaSuccess) return {};
  return {"cuda", device.name, "sm_" + std::to_string(10 * device.major + device.minor),
          device.multiProcessorCount, static_cast<std::int64_t>(device.totalGlobalMem)};
}
#endif

}  // namespace tunewright

#endif
