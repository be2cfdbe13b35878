#include "tuner/device/attribute.h"
#include "tuner/device/device_info.h"
#include "tuner/support/errors.h"

namespace tunewright {

std::vector<DeviceInfo> describe_opencl_devices() {
  throw EnvironmentError("no OpenCL device: this program was built without OpenCL's headers");
}

Attribute query_opencl_attribute(const std::string& /*uuid*/, std::uint32_t /*number*/) {
  return {"this program was built without OpenCL's headers"};
}

}  // namespace tunewright
