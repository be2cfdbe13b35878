#include "tuner/backends/opencl/opencl_backend.h"
#include "tuner/support/errors.h"

namespace tunewright::inline opencl_backend {
namespace {

[[noreturn]] void refuse_opencl() {
  throw EnvironmentError("no OpenCL device: this program was built without OpenCL's headers");
}

}  // namespace

std::vector<DeviceInfo> describe_opencl_devices() { refuse_opencl(); }
Attribute query_opencl_attribute(const std::string& /*uuid*/, std::uint32_t /*number*/) {
  refuse_opencl();
}
Toolchains opencl_toolchains(const Spec& /*spec*/, const DeviceInfo& /*target*/) {
  refuse_opencl();
}
std::unique_ptr<Device> open_opencl_device(const std::string& /*uuid*/) { refuse_opencl(); }
int run_opencl_job() { refuse_opencl(); }

}  // namespace tunewright::inline opencl_backend
