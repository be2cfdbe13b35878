#include "tuner/backends/opencl/opencl_backend.h"

#include "tuner/backends/host/host_backend.h"

namespace tunewright::inline opencl_backend {
namespace {

class OpenclBackend : public Backend {
 public:
  OpenclBackend() {
    name = "opencl";
    title = "OpenCL";
    launches_kernels = source_is_opencl_c = compiles_on_device = true;
    is_usually_present = false;
    // Its devices include processors, and some stamp events only to the microsecond.
    margin = {.relative = 0.02, .seconds = 1e-6};
    header = {.macro = "TUNEWRIGHT_THIS_OPENCL_DEVICE",
              .device_parameter = "cl_device_id device, ",
              .device = "detail::opencl_device_for<generated::Kernel>(device)",
              .always_queries_attributes = true};
  }

  std::vector<DeviceInfo> describe() const override { return describe_opencl_devices(); }
  Attribute query(const std::string& uuid, std::uint32_t number) const override {
    return query_opencl_attribute(uuid, number);
  }
  Toolchains toolchains(const Spec& spec, const DeviceInfo& target) const override {
    return opencl_toolchains(spec, target);
  }
  int run_compiler_job() const override { return run_opencl_job(); }
  std::unique_ptr<Device> open(const std::string& uuid) const override {
    return open_opencl_device(uuid);
  }
  std::unique_ptr<Device> open_host() const override { return open_host_device(); }
};

}  // namespace

std::unique_ptr<Backend> make_opencl_backend() { return std::make_unique<OpenclBackend>(); }

}  // namespace tunewright::inline opencl_backend
