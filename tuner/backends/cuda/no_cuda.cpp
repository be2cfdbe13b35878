#include "tuner/backends/cuda/cuda_backend.h"
#include "tuner/support/errors.h"

namespace tunewright {
namespace {

[[noreturn]] void refuse() {
  throw EnvironmentError("this tunewright was built without the CUDA toolkit");
}

}  // namespace

Toolchains cuda_toolchains(const Spec& /*spec*/, const DeviceModel& /*target*/) { refuse(); }
std::unique_ptr<Device> open_cuda_device(const std::string& /*uuid*/) { refuse(); }
int run_nvrtc_job() { refuse(); }

}  // namespace tunewright
