// The processor at hand. Generated headers hold a copy, so that production names it as the tuner
// did.
#ifndef TUNEWRIGHT_THIS_HOST_H
#define TUNEWRIGHT_THIS_HOST_H

#ifdef __linux__
#include <sys/utsname.h>
#include <unistd.h>
#endif

#include <fstream>

#include "tuner/cache/device_model.h"

namespace tunewright::tunings {

// Elsewhere than on Linux, where the tuner does not run, it matches no entry.
inline Device describe_this_host() {
  Device host;
#ifdef __linux__
  utsname system{};
  ::uname(&system);
  // What the kernel leaves of the memory differs a little from one boot to the next.
  const std::int64_t gibibyte = 1 << 30,
                     memory = ::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE);
  host.model = {"host", system.machine, system.machine, ::sysconf(_SC_NPROCESSORS_ONLN),
                (memory + gibibyte - 1) / gibibyte * gibibyte};
  std::ifstream cpuinfo("/proc/cpuinfo");
  for (std::string line; std::getline(cpuinfo, line);) {
    const bool names_it = line.rfind("model name", 0) == 0 || line.rfind("CPU part", 0) == 0;
    if (!names_it || line.find(": ") == std::string::npos) continue;
    host.model.name = line.substr(line.find(": ") + 2);
    break;
  }
#endif
#ifdef _SC_LEVEL1_DCACHE_SIZE
  const std::pair<const char*, int> caches[] = {{"l1_bytes", _SC_LEVEL1_DCACHE_SIZE},
                                                {"l2_bytes", _SC_LEVEL2_CACHE_SIZE},
                                                {"l3_bytes", _SC_LEVEL3_CACHE_SIZE},
                                                {"cache_line_bytes", _SC_LEVEL1_DCACHE_LINESIZE}};
  for (const auto& [name, id] : caches) {
    host.attributes.emplace_back(name, ::sysconf(id) > 0 ? ::sysconf(id) : 0);
  }
#endif
  return host;
}

inline const Device& host_device() {
  static const Device host = describe_this_host();
  return host;
}

}  // namespace tunewright::tunings

#endif
