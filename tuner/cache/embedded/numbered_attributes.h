// The devices at hand with the attributes that a kernel reads by number, and OpenCL's devices.
#ifndef TUNEWRIGHT_NUMBERED_ATTRIBUTES_H
#define TUNEWRIGHT_NUMBERED_ATTRIBUTES_H

#include <map>
#include <mutex>

#include "tuner/cache/device_model.h"
#include "tuner/cache/include/tunewright/attribute_numbers.h"

namespace tunewright::tunings::detail {

// `query(number, value)` says whether the device knows the attribute.
template <class Kernel, class Query>
Device with_numbered_attributes(Device device, const Query& query) {
  for (const char* name : Kernel::kAttributes) {
    std::uint32_t number = 0;
    std::int64_t value = 0;
    if (tw_attribute_number(name, &number) != 0 && query(number, value))
      device.attributes.emplace_back(name, value);
  }
  return device;
}

}  // namespace tunewright::tunings::detail

#endif

#if defined(TUNEWRIGHT_THIS_GPU_H) && !defined(TUNEWRIGHT_NUMBERED_CUDA_ATTRIBUTES)
#define TUNEWRIGHT_NUMBERED_CUDA_ATTRIBUTES

namespace tunewright::tunings::detail {

// One that did not come from cuda_device() stays as it is.
template <class Kernel>
const Device& cuda_device_for(const Device& device) {
  static const std::map<const Device*, Device> devices = [] {
    std::map<const Device*, Device> all;
    for (int i = 0; &cuda_device(i) != &cuda_device(-1); ++i) {
      all[&cuda_device(i)] = with_numbered_attributes<Kernel>(
          cuda_device(i), [i](std::uint32_t number, std::int64_t& value) {
            return query_cuda_device(i, number, value);
          });
    }
    return all;
  }();
  const auto found = devices.find(&device);
  return found != devices.end() ? found->second : device;
}

}  // namespace tunewright::tunings::detail

#endif

#if defined(TUNEWRIGHT_OPENCL_MODEL_H) && !defined(TUNEWRIGHT_THIS_OPENCL_DEVICE)
#define TUNEWRIGHT_THIS_OPENCL_DEVICE

namespace tunewright::tunings::detail {

// Where OpenCL cannot describe it, it matches no entry.
template <class Kernel>
Device describe_opencl_device(cl_device_id id) {
  tw_opencl_model model;
  if (tw_describe_opencl(clGetDeviceInfo, id, &model) == 0) return {};
  Device device(
      {"opencl", model.name, model.architecture, model.multiprocessors, model.memory_bytes});
  const auto query = [id](std::uint32_t number, std::int64_t& value) {
    return tw_opencl_integer(clGetDeviceInfo, id, number, &value) != 0;
  };
#define TUNEWRIGHT_ADD_ATTRIBUTE(name, number) \
  query(number, device.attributes.emplace_back(name, 0).second);
  TW_FOR_EACH_OPENCL_ATTRIBUTE(TUNEWRIGHT_ADD_ATTRIBUTE)
#undef TUNEWRIGHT_ADD_ATTRIBUTE
  return with_numbered_attributes<Kernel>(device, query);
}

template <class Kernel>
const Device& opencl_device_for(cl_device_id id) {
  static std::mutex mutex;
  static std::map<cl_device_id, Device> devices;
  const std::lock_guard<std::mutex> lock(mutex);
  const auto [known, is_new] = devices.try_emplace(id);
  if (is_new) known->second = describe_opencl_device<Kernel>(id);
  return known->second;
}

}  // namespace tunewright::tunings::detail

#endif
