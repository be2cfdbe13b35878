#include "tuner/backends/cuda/cuda_backend.h"
#include "tuner/support/errors.h"

namespace tunewright::inline cuda_backend {
namespace {

[[noreturn]] void refuse() {
  throw EnvironmentError("this tunewright was built without the CUDA toolkit");
}

}  // namespace

std::vector<DeviceInfo> describe_cuda_devices() {
  throw EnvironmentError("no CUDA device: this program was built without the CUDA toolkit");
}
Attribute query_cuda_attribute(const std::string& /*uuid*/, std::uint32_t /*number*/) { refuse(); }
Toolchains cuda_toolchains(const Spec& /*spec*/, const DeviceModel& /*target*/) { refuse(); }
std::unique_ptr<Device> open_cuda_device(const std::string& /*uuid*/) { refuse(); }
int run_nvrtc_job() { refuse(); }

}  // namespace tunewright::inline cuda_backend
