#include "tuner/device/attribute.h"
#include "tuner/device/device_info.h"
#include "tuner/support/errors.h"

namespace tunewright {

std::vector<DeviceInfo> describe_cuda_devices() {
  throw EnvironmentError("no CUDA device: this program was built without the CUDA toolkit");
}

Attribute query_cuda_attribute(const std::string& /*uuid*/, std::uint32_t /*number*/) {
  return {"this program was built without the CUDA toolkit"};
}

}  // namespace tunewright
