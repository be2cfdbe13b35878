#include <unistd.h>

#include <algorithm>

#include "tuner/cache/this_device.h"
#include "tuner/devices/device_info.h"

namespace tunewright {

DeviceInfo describe_host() {
  DeviceInfo host{host_model()};
  host.attributes = model_attributes(host.model);
  for (const auto& [name, id] : {std::pair{"l1_bytes", _SC_LEVEL1_DCACHE_SIZE},
                                 {"l2_bytes", _SC_LEVEL2_CACHE_SIZE},
                                 {"l3_bytes", _SC_LEVEL3_CACHE_SIZE},
                                 {"cache_line_bytes", _SC_LEVEL1_DCACHE_LINESIZE}}) {
    host.attributes.emplace_back(name, std::max<std::int64_t>(::sysconf(id), 0));
  }
  return host;
}

}  // namespace tunewright
