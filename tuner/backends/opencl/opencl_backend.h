#pragma once

#include "tuner/device/backend.h"

namespace tunewright {

Toolchains opencl_toolchains(const Spec& spec, const DeviceInfo& target);
std::unique_ptr<Device> open_opencl_device(const std::string& uuid);

}  // namespace tunewright
