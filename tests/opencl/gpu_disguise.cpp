// A layer for the loader. It makes each device but a platform's first pass for a card of NVIDIA's,
// and reports a fault as such a driver does, once a grid of 13 work-items was launched.
// Variables named CARDS_ARE_... give them other flaws.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>

namespace {

cl_icd_dispatch below, above;
bool has_faulted = false;

template <class T>
cl_int answer(const T& value, void* to, std::size_t* size) {
  if (to != nullptr) std::memcpy(to, &value, sizeof value);
  if (size != nullptr) *size = sizeof value;
  return CL_SUCCESS;
}

unsigned char position_of(cl_device_id device) {
  cl_platform_id platform = nullptr;
  std::array<cl_device_id, 8> devices{};
  below.clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id),
                        static_cast<void*>(&platform), nullptr);
  below.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, devices.size(), devices.data(), nullptr);
  return std::ranges::find(devices, device) - devices.begin();
}

cl_int describe(cl_device_id device, cl_device_info what, std::size_t room, void* to,
                std::size_t* size) {
  const unsigned char position = position_of(device);
  switch (position == 0 ? 0 : what) {
    case CL_DEVICE_TYPE: return answer(cl_device_type{CL_DEVICE_TYPE_GPU}, to, size);
    case CL_DEVICE_NAME: return answer("Card", to, size);
    case CL_DEVICE_VERSION:
      return answer(std::getenv("CARDS_ARE_OLD") != nullptr ? "OpenCL 1.1 " : "OpenCL 3.0 ", to,
                    size);
    case CL_DEVICE_ENDIAN_LITTLE:
      return answer(cl_bool{std::getenv("CARDS_ARE_BIG_ENDIAN") == nullptr}, to, size);
    case CL_DEVICE_VENDOR_ID: return answer(cl_uint{0x10de}, to, size);
    case CL_DEVICE_GLOBAL_MEM_SIZE: return answer(cl_ulong{32} << 20, to, size);
    case CL_DEVICE_EXTENSIONS: return answer("cl_khr_device_uuid", to, size);
    case CL_DEVICE_UUID_KHR: return answer(std::array<unsigned char, 16>{0xab, position}, to, size);
    case CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV: return answer(cl_uint{8}, to, size);
    case CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV: return answer(cl_uint{6}, to, size);
    default: return below.clGetDeviceInfo(device, what, room, to, size);
  }
}

cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
              const std::size_t* offset, const std::size_t* items, const std::size_t* block,
              cl_uint waits, const cl_event* wait_list, cl_event* event) {
  if (has_faulted) return CL_OUT_OF_RESOURCES;
  if (std::getenv("CARDS_ARE_FULL") != nullptr) return CL_MEM_OBJECT_ALLOCATION_FAILURE;
  has_faulted = items[0] == 13;
  return below.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, items, block, waits,
                                      wait_list, event);
}

cl_int finish(cl_command_queue queue) {
  const cl_int code = below.clFinish(queue);
  return has_faulted ? CL_INVALID_COMMAND_QUEUE : code;
}

cl_int read_clock(cl_event event, cl_profiling_info what, std::size_t room, void* to,
                  std::size_t* size) {
  if (std::getenv("CARDS_ARE_TIMELESS") != nullptr) return answer(cl_ulong{1000}, to, size);
  return below.clGetEventProfilingInfo(event, what, room, to, size);
}

cl_context open_context(const cl_context_properties* properties, cl_uint count,
                        const cl_device_id* devices,
                        void (*notify)(const char*, const void*, std::size_t, void*), void* data,
                        cl_int* code) {
  if (std::getenv("CARDS_ARE_BUSY") == nullptr)
    return below.clCreateContext(properties, count, devices, notify, data, code);
  *code = CL_DEVICE_NOT_AVAILABLE;
  return nullptr;
}

}  // namespace

// NOLINTBEGIN(readability-*): the loader's names
cl_int clGetLayerInfo(cl_layer_info what, std::size_t, void* to, std::size_t* size) {
  if (what != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
  return answer(cl_layer_api_version{CL_LAYER_API_VERSION_100}, to, size);
}

cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch* target, cl_uint* own_entries,
                   const cl_icd_dispatch** own) {
  *own_entries = std::min<cl_uint>(entries, sizeof below / sizeof(void*));
  std::memcpy(&below, target, *own_entries * sizeof(void*));
  above = below;
  above.clGetDeviceInfo = describe;
  above.clEnqueueNDRangeKernel = launch;
  above.clFinish = finish;
  above.clGetEventProfilingInfo = read_clock;
  above.clCreateContext = open_context;
  *own = &above;
  return CL_SUCCESS;
}
// NOLINTEND(readability-*)
