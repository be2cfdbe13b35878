#include "tuner/device/backend.h"

#include <tunewright/attribute_numbers.h>

#include <array>

#include "tuner/backends/cuda/cuda_backend.h"
#include "tuner/backends/host/host_backend.h"
#include "tuner/backends/opencl/opencl_backend.h"

namespace tunewright {

const Toolchain& Toolchains::shipping() const {
  const Spec& spec = host_code->spec();
  return spec.ships_with_nvrtc || spec.backend == BackendKind::opencl ? *variant_code : *host_code;
}

const Backend& backend_for(BackendKind kind) {
  static constexpr Backend kCuda{describe_cuda_devices,
                                 query_cuda_attribute,
                                 [](const Spec& spec, const DeviceInfo& target) {
                                   return cuda_toolchains(spec, target.model);
                                 },
                                 open_cuda_device,
                                 {.relative = 0.01, .seconds = 0.1e-6},
                                 true,
                                 false,
                                 true};
  static constexpr Backend kHost{
      [] { return std::vector{describe_host()}; },
      [](const std::string&, std::uint32_t) { return Attribute{"the host numbers no attributes"}; },
      [](const Spec& spec, const DeviceInfo& target) {
        return host_toolchains(spec, target.model);
      },
      [](const std::string&) { return open_host_device(); },
      {.relative = 0.02, .seconds = 0.25e-6},
      true,
      true,
      false,
      "memcpy"};
  // Its devices include processors, and some stamp events only to the microsecond.
  static constexpr Backend kOpencl{describe_opencl_devices,
                                   query_opencl_attribute,
                                   opencl_toolchains,
                                   open_opencl_device,
                                   {.relative = 0.02, .seconds = 1e-6}};
  static constexpr std::array<const Backend*, kBackendNames.size()> kAll{&kCuda, &kHost, &kOpencl};
  return *kAll.at(static_cast<std::size_t>(kind));
}

void add_numbered_attribute(const Backend& backend, const std::string& name, DeviceInfo& device) {
  std::uint32_t number = 0;
  if (tw_attribute_number(name.c_str(), &number) == 0) return;
  if (const auto value = backend.query(device.uuid, number).integer)
    device.attributes.emplace_back(name, *value);
}

std::vector<DeviceInfo> devices_for(const Spec& spec) {
  const Backend& backend = backend_for(spec.backend);
  std::vector<DeviceInfo> devices = backend.describe();
  for (DeviceInfo& device : devices) {
    for (const DeviceAttributeUse& use : spec.device_attributes)
      add_numbered_attribute(backend, use.name, device);
  }
  return devices;
}

}  // namespace tunewright
