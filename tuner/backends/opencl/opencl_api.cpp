#include "tuner/backends/opencl/opencl_api.h"

#include <fmt/format.h>

#include <array>

#include "tuner/support/shared_library.h"

namespace tunewright::inline opencl_backend {

const OpenclApi& opencl() {
  static const OpenclApi api = [] {
    try {
      // Never closed: a driver's threads may outlast main().
      static const auto& loader = *new SharedLibrary("libOpenCL.so.1");
      OpenclApi found;
#define TUNEWRIGHT_FIND_OPENCL(name) found.name = loader.function<decltype(::name)>(#name);
      TUNEWRIGHT_OPENCL_FUNCTIONS(TUNEWRIGHT_FIND_OPENCL)
#undef TUNEWRIGHT_FIND_OPENCL
      return found;
    } catch (const EnvironmentError& error) {
      throw EnvironmentError(
          fmt::format("no OpenCL device: the OpenCL 1.2 loader is missing ({})", error.what()));
    }
  }();
  return api;
}

std::string opencl_error_name(cl_int code) {
#define TUNEWRIGHT_NAME(name) \
  case name: return #name
  switch (code) {
    TUNEWRIGHT_NAME(CL_DEVICE_NOT_AVAILABLE);
    TUNEWRIGHT_NAME(CL_COMPILER_NOT_AVAILABLE);
    TUNEWRIGHT_NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE);
    TUNEWRIGHT_NAME(CL_OUT_OF_RESOURCES);
    TUNEWRIGHT_NAME(CL_OUT_OF_HOST_MEMORY);
    TUNEWRIGHT_NAME(CL_PROFILING_INFO_NOT_AVAILABLE);
    TUNEWRIGHT_NAME(CL_BUILD_PROGRAM_FAILURE);
    TUNEWRIGHT_NAME(CL_MAP_FAILURE);
    TUNEWRIGHT_NAME(CL_MISALIGNED_SUB_BUFFER_OFFSET);
    TUNEWRIGHT_NAME(CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
    TUNEWRIGHT_NAME(CL_INVALID_VALUE);
    TUNEWRIGHT_NAME(CL_INVALID_DEVICE);
    TUNEWRIGHT_NAME(CL_INVALID_COMMAND_QUEUE);
    TUNEWRIGHT_NAME(CL_INVALID_MEM_OBJECT);
    TUNEWRIGHT_NAME(CL_INVALID_BINARY);
    TUNEWRIGHT_NAME(CL_INVALID_BUILD_OPTIONS);
    TUNEWRIGHT_NAME(CL_INVALID_ARG_VALUE);
    TUNEWRIGHT_NAME(CL_INVALID_ARG_SIZE);
    TUNEWRIGHT_NAME(CL_INVALID_KERNEL_ARGS);
    TUNEWRIGHT_NAME(CL_INVALID_WORK_GROUP_SIZE);
    TUNEWRIGHT_NAME(CL_INVALID_WORK_ITEM_SIZE);
    TUNEWRIGHT_NAME(CL_INVALID_OPERATION);
    TUNEWRIGHT_NAME(CL_INVALID_GLOBAL_WORK_SIZE);
    default: return fmt::format("OpenCL error {}", code);
  }
#undef TUNEWRIGHT_NAME
}

void check_opencl(cl_int code, const char* call) {
  if (code == CL_SUCCESS) return;
  throw EnvironmentError(fmt::format("OpenCL: {} failed with {}", call, opencl_error_name(code)));
}

OpenclOwned<cl_context> create_opencl_context(cl_device_id device) {
  auto* const platform = opencl_device_value<cl_platform_id>(device, CL_DEVICE_PLATFORM);
  const std::array<cl_context_properties, 3> properties{
      CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(platform), 0};
  return TUNEWRIGHT_CL_CREATE(clCreateContext, properties.data(), 1, &device, nullptr, nullptr);
}

}  // namespace tunewright::inline opencl_backend
