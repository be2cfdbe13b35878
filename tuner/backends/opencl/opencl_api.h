// OpenCL 1.2, loaded at run time so that one binary starts with or without it.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <tunewright/opencl_model.h>

#include <memory>
#include <string>
#include <type_traits>
#include <vector>

#include "tuner/device/device_info.h"
#include "tuner/support/errors.h"

namespace tunewright::inline opencl_backend {

// clang-format off
#define TUNEWRIGHT_OPENCL_FUNCTIONS(X) \
  X(clBuildProgram)                    \
  X(clCreateBuffer)                    \
  X(clCreateCommandQueue)              \
  X(clCreateContext)                   \
  X(clCreateKernel)                    \
  X(clCreateProgramWithBinary)         \
  X(clCreateProgramWithSource)         \
  X(clCreateSubBuffer)                 \
  X(clEnqueueCopyBuffer)               \
  X(clEnqueueFillBuffer)               \
  X(clEnqueueMapBuffer)                \
  X(clEnqueueNDRangeKernel)            \
  X(clEnqueueReadBuffer)               \
  X(clEnqueueUnmapMemObject)           \
  X(clEnqueueWriteBuffer)              \
  X(clFinish)                          \
  X(clGetDeviceIDs)                    \
  X(clGetDeviceInfo)                   \
  X(clGetEventInfo)                    \
  X(clGetEventProfilingInfo)           \
  X(clGetKernelArgInfo)                \
  X(clGetKernelInfo)                   \
  X(clGetKernelWorkGroupInfo)          \
  X(clGetPlatformIDs)                  \
  X(clGetPlatformInfo)                 \
  X(clGetProgramBuildInfo)             \
  X(clGetProgramInfo)                  \
  X(clReleaseCommandQueue)             \
  X(clReleaseContext)                  \
  X(clReleaseEvent)                    \
  X(clReleaseKernel)                   \
  X(clReleaseMemObject)                \
  X(clReleaseProgram)                  \
  X(clSetKernelArg)
// clang-format on

struct OpenclApi {
// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a member
#define TUNEWRIGHT_DECLARE(name) decltype(&::name) name = nullptr;
  TUNEWRIGHT_OPENCL_FUNCTIONS(TUNEWRIGHT_DECLARE)
#undef TUNEWRIGHT_DECLARE
};

// Throws an EnvironmentError that says what is missing.
const OpenclApi& opencl();

std::string opencl_error_name(cl_int code);

// Throws EnvironmentError.
void check_opencl(cl_int code, const char* call);

#define TUNEWRIGHT_CL(name, ...) \
  ::tunewright::check_opencl(::tunewright::opencl().name(__VA_ARGS__), #name)

struct OpenclRelease {
  void operator()(cl_command_queue queue) const { opencl().clReleaseCommandQueue(queue); }
  void operator()(cl_context context) const { opencl().clReleaseContext(context); }
  void operator()(cl_event event) const { opencl().clReleaseEvent(event); }
  void operator()(cl_kernel kernel) const { opencl().clReleaseKernel(kernel); }
  void operator()(cl_mem memory) const { opencl().clReleaseMemObject(memory); }
  void operator()(cl_program program) const { opencl().clReleaseProgram(program); }
};

template <class Handle>
using OpenclOwned = std::unique_ptr<std::remove_pointer_t<Handle>, OpenclRelease>;

// For the clCreate... functions, which give their status last.
template <class Create>
auto create_opencl(const char* call, const Create& create) {
  cl_int code = CL_SUCCESS;
  OpenclOwned<decltype(create(&code))> made(create(&code));
  check_opencl(code, call);
  return made;
}

#define TUNEWRIGHT_CL_CREATE(name, ...) \
  ::tunewright::create_opencl(          \
      #name, [&](cl_int* code_) { return ::tunewright::opencl().name(__VA_ARGS__, code_); })

// These three are for the clGet...Info functions. `subject` is all that goes before the size.
template <class T, class Function, class... Subject>
T opencl_value(Function function, Subject... subject) {
  T value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): some values are handles
  check_opencl(function(subject..., sizeof(T), static_cast<void*>(&value), nullptr), "a query");
  return value;
}

template <class Function, class... Subject>
cl_int opencl_bytes(std::string& bytes, Function function, Subject... subject) {
  std::size_t size = 0;
  const cl_int code = function(subject..., 0, nullptr, &size);
  bytes.assign(code == CL_SUCCESS ? size : 0, '\0');
  return bytes.empty() ? code : function(subject..., size, bytes.data(), nullptr);
}

// Empty if the driver has none.
template <class Function, class... Subject>
std::string opencl_text(Function function, Subject... subject) {
  std::string bytes;
  opencl_bytes(bytes, function, subject...);
  return bytes.substr(0, bytes.find('\0'));
}

template <class T>
T opencl_device_value(cl_device_id device, cl_device_info what) {
  return opencl_value<T>(opencl().clGetDeviceInfo, device, what);
}

struct OpenclDeviceEntry {
  cl_device_id id;
  DeviceInfo info;
};

// GPUs first and CPUs last. Never empty: throws an EnvironmentError that says what is missing.
const std::vector<OpenclDeviceEntry>& opencl_devices();

const OpenclDeviceEntry& find_opencl_device(const std::string& uuid);

OpenclOwned<cl_context> create_opencl_context(cl_device_id device);

}  // namespace tunewright::inline opencl_backend
