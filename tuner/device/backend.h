// The one place that knows which back ends there are.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "tuner/device/device.h"
#include "tuner/device/toolchain.h"
#include "tuner/device/attribute.h"
#include "tuner/device/device_info.h"
#include "tuner/judge/stopping.h"

namespace tunewright {

struct Toolchains {
  std::unique_ptr<Toolchain> host_code;  // functions and references
  // NVRTC or copies of a macro kernel, which may serve just the search; or OpenCL's compiler.
  std::unique_ptr<Toolchain> variant_code;

  // What production builds the spec's variants with.
  const Toolchain& shipping() const;
};

struct Backend {
  // All throw an EnvironmentError that says what is missing.
  std::vector<DeviceInfo> (*describe)();
  Attribute (*query)(const std::string& uuid, std::uint32_t number);
  // The target need not be present: only the commands that compile may need one of its model.
  Toolchains (*toolchains)(const Spec& spec, const DeviceInfo& target);
  std::unique_ptr<Device> (*open)(const std::string& uuid);

  Margin margin;

  // What a winner's checks can vary.
  bool takes_any_address = false;
  bool has_unmapped_pages = false;
  bool has_streams = false;

  const char* copy_name = "copy";  // of the entry of `bench` that times a plain copy
};

const Backend& backend_for(BackendKind kind);

// The OpenCL driver's compiler runs in a process of its own, where it can be stopped and cannot
// crash the sweep. This is that process: it compiles the job in the working directory, and returns
// an exit status.
inline constexpr const char* kOpenclCommand = "internal-opencl";
int run_opencl_job();

// Does nothing unless `name` is such as attribute_97, and the device has that integer.
void add_numbered_attribute(const Backend& backend, const std::string& name, DeviceInfo& device);

// This process's devices of the spec's back end, with the attributes that the spec reads.
std::vector<DeviceInfo> devices_for(const Spec& spec);

}  // namespace tunewright
