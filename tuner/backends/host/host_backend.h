#pragma once

#include "tuner/device/backend.h"

namespace tunewright::inline host_backend {

std::unique_ptr<Backend> make_host_backend();

// The other back ends run references with these.
Toolchains host_toolchains(const Spec& spec, const DeviceModel& target);
std::unique_ptr<Device> open_host_device();

}  // namespace tunewright::inline host_backend
