#pragma once

#include "tuner/device/backend.h"

namespace tunewright::inline cuda_backend {

std::unique_ptr<Backend> make_cuda_backend();

// Its parts that need the toolkit. Without that, no_cuda.cpp stands in for them.
std::vector<DeviceInfo> describe_cuda_devices();
Attribute query_cuda_attribute(const std::string& uuid, std::uint32_t number);
// For a target with no architecture, any that nvcc knows will do.
Toolchains cuda_toolchains(const Spec& spec, const DeviceModel& target);
int run_nvrtc_job();
std::unique_ptr<Device> open_cuda_device(const std::string& uuid);

}  // namespace tunewright::inline cuda_backend
