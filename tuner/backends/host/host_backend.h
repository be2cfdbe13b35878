#pragma once

#include "tuner/device/backend.h"

namespace tunewright {

Toolchains host_toolchains(const Spec& spec, const DeviceModel& target);
std::unique_ptr<Device> open_host_device();

}  // namespace tunewright
