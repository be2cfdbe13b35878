#include "tuner/backends/opencl/opencl_backend.h"
#include "tuner/support/errors.h"

namespace tunewright {
namespace {

[[noreturn]] void refuse_opencl() {
  throw EnvironmentError("this tunewright was built without OpenCL's headers");
}

}  // namespace

Toolchains opencl_toolchains(const Spec& /*spec*/, const DeviceInfo& /*target*/) {
  refuse_opencl();
}
std::unique_ptr<Device> open_opencl_device(const std::string& /*uuid*/) { refuse_opencl(); }
int run_opencl_job() { refuse_opencl(); }

}  // namespace tunewright
