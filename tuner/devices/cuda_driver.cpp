#include "tuner/devices/cuda_driver.h"

#include <fmt/core.h>

#include <filesystem>

#include "tuner/support/shared_library.h"

namespace tunewright {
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

Driver load_driver() {
  const SharedLibrary& library = driver_library();
  Driver loaded;
  try {
#define TUNEWRIGHT_LOAD(name) \
  loaded.name = library.function<decltype(::name)>(TUNEWRIGHT_SYMBOL_NAME(name));
    TUNEWRIGHT_DRIVER_FUNCTIONS(TUNEWRIGHT_LOAD)
#undef TUNEWRIGHT_LOAD
  } catch (const EnvironmentError& error) {
    throw EnvironmentError(fmt::format("no CUDA device: the driver is too old for CUDA {} ({})",
                                       CUDA_VERSION / 1000, error.what()));
  }
  // A stub cannot even name its error.
  switch (const CUresult code = loaded.cuInit(0)) {
    case CUDA_SUCCESS: return loaded;
    case CUDA_ERROR_STUB_LIBRARY:
      throw EnvironmentError("no CUDA device: libcuda.so.1 is the toolkit's stub, not a driver");
    case CUDA_ERROR_NO_DEVICE:
      throw EnvironmentError("no CUDA device: the driver sees none (check CUDA_VISIBLE_DEVICES)");
    default:
      throw EnvironmentError(
          fmt::format("no CUDA device: cuInit failed with error {}", static_cast<int>(code)));
  }
}

}  // namespace

const Driver& driver() {
  static const Driver loaded = load_driver();
  return loaded;
}

std::string error_name(CUresult code) {
  const char* name = nullptr;
  driver().cuGetErrorName(code, &name);
  return name != nullptr ? name : fmt::format("CUDA error {}", static_cast<int>(code));
}

void check_cuda(CUresult code, const char* call, std::source_location where) {
  if (code == CUDA_SUCCESS) return;
  const std::string file = std::filesystem::path(where.file_name()).filename();
  throw CudaError(code,
                  fmt::format("{} in {} ({}:{})", error_name(code), call, file, where.line()));
}

int device_attribute(CUdevice device, CUdevice_attribute attribute) {
  int value = 0;
  TUNEWRIGHT_CUDA(cuDeviceGetAttribute, &value, attribute, device);
  return value;
}

}  // namespace tunewright
