#pragma once

#include "tuner/device/backend.h"

namespace tunewright::inline opencl_backend {

std::unique_ptr<Backend> make_opencl_backend();

// Its parts that need OpenCL's headers. Without those, no_opencl.cpp stands in for them.
std::vector<DeviceInfo> describe_opencl_devices();
Attribute query_opencl_attribute(const std::string& uuid, std::uint32_t number);
Toolchains opencl_toolchains(const Spec& spec, const DeviceInfo& target);
int run_opencl_job();
std::unique_ptr<Device> open_opencl_device(const std::string& uuid);

}  // namespace tunewright::inline opencl_backend
