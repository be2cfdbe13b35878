#include "tuner/backends/cuda/cuda_driver.h"

#include <fmt/format.h>

#include <filesystem>

#include "tuner/support/shared_library.h"

namespace tunewright::inline cuda_backend {
namespace {

const SharedLibrary& driver_library() {
  try {
    // Never unloaded: the driver's threads outlive static destructors.
    static const SharedLibrary& library = *new SharedLibrary("libcuda.so.1");
    return library;
  } catch (const EnvironmentError&) {
    throw EnvironmentError("no CUDA device: the NVIDIA driver (libcuda.so.1) is not installed");
  }
}

#define TUNEWRIGHT_FIND(name) \
  driver_library().function<decltype(::name)>(TUNEWRIGHT_SYMBOL_NAME(name))

std::string with_advice(const std::string& message, CUresult code) {
  const std::string_view advice = advice_for(code);
  return advice.empty() ? message : fmt::format("{}; {}", message, advice);
}

void start_driver() {
  switch (const CUresult code = TUNEWRIGHT_FIND(cuInit)(0)) {
    case CUDA_SUCCESS: return;
    case CUDA_ERROR_STUB_LIBRARY:  // which cannot even name its error
      throw EnvironmentError("no CUDA device: libcuda.so.1 is the toolkit's stub, not a driver");
    case CUDA_ERROR_NO_DEVICE:
      throw EnvironmentError("no CUDA device: the driver sees none (check CUDA_VISIBLE_DEVICES)");
    default:
      throw EnvironmentError(
          with_advice("no CUDA device: the driver fails with " + error_name(code), code));
  }
}

// A driver runs the machine code of every toolkit up to the last of its own major version.
void check_driver_version() {
  int version = 0;
  check_cuda(TUNEWRIGHT_FIND(cuDriverGetVersion)(&version), "cuDriverGetVersion");
  if (version / 1000 >= CUDA_VERSION / 1000) return;
  throw EnvironmentError(fmt::format(
      "no CUDA device: the driver is for CUDA {0}.{1}, but this program was built with CUDA {2}; "
      "update the driver, or build with CUDA {0}",
      version / 1000, version % 1000 / 10, CUDA_VERSION / 1000));
}

Driver load_driver() {
  start_driver();
  check_driver_version();
  Driver loaded;
#define TUNEWRIGHT_LOAD(name) loaded.name = TUNEWRIGHT_FIND(name);
  TUNEWRIGHT_DRIVER_FUNCTIONS(TUNEWRIGHT_LOAD)
#undef TUNEWRIGHT_LOAD
  return loaded;
}

}  // namespace

const Driver& driver() {
  static const Driver loaded = load_driver();
  return loaded;
}

std::string error_name(CUresult code) {
  const char* name = nullptr;
  TUNEWRIGHT_FIND(cuGetErrorName)(code, &name);
  return name != nullptr ? name : fmt::format("CUDA error {}", static_cast<int>(code));
}

std::string_view advice_for(CUresult code) {
  switch (code) {
    case CUDA_ERROR_DEVICE_UNAVAILABLE:
      return "another process holds the device in exclusive mode, or its mode prohibits all use";
    case CUDA_ERROR_SYSTEM_NOT_READY: return "check that nvidia-fabricmanager is running";
    case CUDA_ERROR_SYSTEM_DRIVER_MISMATCH:
    case CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE:
      return "libcuda.so.1 does not fit the kernel's module: reboot after an update of the driver, "
             "or take the toolkit's compat folder off the library path";
    case CUDA_ERROR_ECC_UNCORRECTABLE:
    case CUDA_ERROR_NVLINK_UNCORRECTABLE: return "the hardware has failed: see `nvidia-smi -q`";
    case CUDA_ERROR_MPS_CONNECTION_FAILED:
    case CUDA_ERROR_MPS_RPC_FAILURE:
    case CUDA_ERROR_MPS_SERVER_NOT_READY:
    case CUDA_ERROR_MPS_CLIENT_TERMINATED:
      return "tune without MPS, under which one faulty variant stops every client of the device";
    default: return {};
  }
}

void check_cuda(CUresult code, const char* call, std::source_location where) {
  if (code == CUDA_SUCCESS) return;
  const std::string file = std::filesystem::path(where.file_name()).filename();
  const std::string message =
      fmt::format("{} in {} ({}:{})", error_name(code), call, file, where.line());
  throw CudaError(code, with_advice(message, code));
}

int device_attribute(CUdevice device, CUdevice_attribute attribute) {
  int value = 0;
  TUNEWRIGHT_CUDA(cuDeviceGetAttribute, &value, attribute, device);
  return value;
}

}  // namespace tunewright::inline cuda_backend
