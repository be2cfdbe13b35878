// The CUDA devices at hand, named as the tuner names them.
#if (defined(__CUDACC__) || defined(CUDART_VERSION)) && !defined(TUNEWRIGHT_THIS_GPU_H)
#define TUNEWRIGHT_THIS_GPU_H

#include "tuner/cache/device_model.h"
#include "tuner/cache/include/tunewright/cuda_attributes.h"

namespace tunewright::tunings {

// Whether the device knows the attribute.
inline bool query_cuda_device(int ordinal, std::uint32_t number, std::int64_t& value) {
  int answer = 0;
  const bool known =
      cudaDeviceGetAttribute(&answer, static_cast<cudaDeviceAttr>(number), ordinal) == cudaSuccess;
  if (!known) cudaGetLastError();  // or the program's next launch would seem to have failed
  value = answer;
  return known;
}

inline Device describe_cuda_device(int ordinal) {
  cudaDeviceProp properties{};
  if (cudaGetDeviceProperties(&properties, ordinal) != cudaSuccess) return {};
  const int capability = 10 * properties.major + properties.minor;
  Device device({"cuda", properties.name, std::string("sm_").append(std::to_string(capability)),
                 properties.multiProcessorCount,
                 static_cast<std::int64_t>(properties.totalGlobalMem)});
  device.attributes.emplace_back("compute_capability", capability);
  std::int64_t value = 0;
#define TUNEWRIGHT_ADD_ATTRIBUTE(name, number) \
  if (query_cuda_device(ordinal, number, value)) device.attributes.emplace_back(name, value);
  TW_FOR_EACH_CUDA_ATTRIBUTE(TUNEWRIGHT_ADD_ATTRIBUTE)
#undef TUNEWRIGHT_ADD_ATTRIBUTE
  return device;
}

// Where there is no such device, it matches no entry.
inline const Device& cuda_device(int ordinal) {
  static const std::vector<Device> devices = [] {
    int count = 0;
    if (cudaGetDeviceCount(&count) != cudaSuccess) count = 0;
    std::vector<Device> all(static_cast<std::size_t>(count) + 1);
    for (int i = 0; i < count; ++i) all[static_cast<std::size_t>(i)] = describe_cuda_device(i);
    return all;
  }();
  const auto position = static_cast<std::size_t>(ordinal);
  return position < devices.size() ? devices[position] : devices.back();
}

// This thread's current one.
inline const Device& cuda_device() {
  int ordinal = -1;
  return cuda_device(cudaGetDevice(&ordinal) == cudaSuccess ? ordinal : -1);
}

}  // namespace tunewright::tunings

#endif
