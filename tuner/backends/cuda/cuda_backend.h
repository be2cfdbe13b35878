#pragma once

#include "tuner/device/backend.h"

namespace tunewright {

// For a target with no architecture, any that nvcc knows will do.
Toolchains cuda_toolchains(const Spec& spec, const DeviceModel& target);
std::unique_ptr<Device> open_cuda_device(const std::string& uuid);

// NVRTC runs in a process of its own, where it can be stopped and cannot crash the sweep. This is
// that process: it compiles the job in the working directory, and returns an exit status.
inline constexpr const char* kNvrtcCommand = "internal-nvrtc";
int run_nvrtc_job();

}  // namespace tunewright
