#include "tuner/cache/this_host.h"
#include "tuner/device/device_info.h"

namespace tunewright {

DeviceInfo describe_host() {
  const auto& [model, attributes] = tunings::host_device();
  DeviceInfo host{.model = model, .attributes = model_attributes(model), .is_cpu = true};
  host.attributes.insert(host.attributes.end(), attributes.begin(), attributes.end());
  return host;
}

}  // namespace tunewright
