// The CUDA driver, loaded at run time so that one binary starts with or without a GPU.
#pragma once

#include <cuda.h>

#include <source_location>
#include <string>
#include <string_view>

#include "tuner/support/errors.h"

// Before CUDA 13 the plain name gives all MIG instances of a card that card's UUID.
#ifndef cuDeviceGetUuid
#define cuDeviceGetUuid cuDeviceGetUuid_v2  // NOLINT(readability-identifier-naming): as in cuda.h
#endif

namespace tunewright::inline cuda_backend {

#define TUNEWRIGHT_DRIVER_FUNCTIONS(X) \
  X(cuCtxGetCurrent)                   \
  X(cuCtxResetPersistingL2Cache)       \
  X(cuCtxSetCurrent)                   \
  X(cuCtxSynchronize)                  \
  X(cuDeviceGet)                       \
  X(cuDeviceGetAttribute)              \
  X(cuDeviceGetCount)                  \
  X(cuDeviceGetName)                   \
  X(cuDeviceGetUuid)                   \
  X(cuDevicePrimaryCtxRelease)         \
  X(cuDevicePrimaryCtxRetain)          \
  X(cuDeviceTotalMem)                  \
  X(cuDriverGetVersion)                \
  X(cuEventCreate)                     \
  X(cuEventDestroy)                    \
  X(cuEventElapsedTime)                \
  X(cuEventRecord)                     \
  X(cuFuncGetAttribute)                \
  X(cuFuncSetAttribute)                \
  X(cuGraphDestroy)                    \
  X(cuGraphExecDestroy)                \
  X(cuGraphInstantiateWithFlags)       \
  X(cuGraphLaunch)                     \
  X(cuGraphUpload)                     \
  X(cuLaunchKernel)                    \
  X(cuMemAlloc)                        \
  X(cuMemFree)                         \
  X(cuMemFreeHost)                     \
  X(cuMemGetInfo)                      \
  X(cuMemHostAlloc)                    \
  X(cuMemcpyAsync)                     \
  X(cuMemsetD8Async)                   \
  X(cuModuleGetFunction)               \
  X(cuModuleGetGlobal)                 \
  X(cuModuleLoadData)                  \
  X(cuModuleUnload)                    \
  X(cuOccupancyMaxPotentialBlockSize)  \
  X(cuStreamBeginCapture)              \
  X(cuStreamCreate)                    \
  X(cuStreamDestroy)                   \
  X(cuStreamEndCapture)                \
  X(cuStreamSetAttribute)              \
  X(cuStreamSynchronize)

struct Driver {
// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a member
#define TUNEWRIGHT_DECLARE(name) decltype(&::name) name = nullptr;
  TUNEWRIGHT_DRIVER_FUNCTIONS(TUNEWRIGHT_DECLARE)
#undef TUNEWRIGHT_DECLARE
};

// Initialised. Throws an EnvironmentError that says what is missing.
const Driver& driver();

class CudaError : public EnvironmentError {
 public:
  CudaError(CUresult code, const std::string& message) : EnvironmentError(message), code_(code) {}

  CUresult code() const { return code_; }

 private:
  CUresult code_;
};

std::string error_name(CUresult code);

// What to do about an error that comes from the machine's state. Empty for any other.
std::string_view advice_for(CUresult code);

void check_cuda(CUresult code, const char* call,
                std::source_location where = std::source_location::current());

#define TUNEWRIGHT_CUDA(name, ...) \
  ::tunewright::check_cuda(::tunewright::driver().name(__VA_ARGS__), #name)

CUdevice find_cuda_device(const std::string& uuid);
int device_attribute(CUdevice device, CUdevice_attribute attribute);

}  // namespace tunewright::inline cuda_backend
