#include <fmt/core.h>

#include <array>

#include "tuner/devices/cuda_driver.h"
#include "tuner/devices/device_info.h"

namespace tunewright {
namespace {

constexpr std::array<std::pair<const char*, CUdevice_attribute>, 13> kAttributes{{
    {"warp_size", CU_DEVICE_ATTRIBUTE_WARP_SIZE},
    {"max_threads_per_block", CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK},
    {"max_threads_per_multiprocessor", CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR},
    {"max_blocks_per_multiprocessor", CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR},
    {"max_shared_bytes", CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN},
    {"max_static_shared_bytes", CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK},
    {"shared_bytes_per_multiprocessor", CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR},
    {"registers_per_multiprocessor", CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR},
    {"constant_bytes", CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY},
    {"l2_bytes", CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE},
    {"clock_khz", CU_DEVICE_ATTRIBUTE_CLOCK_RATE},
    {"memory_clock_khz", CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE},
    {"memory_bus_bits", CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH},
}};

std::vector<CUdevice> visible_devices() {
  int count = 0;
  TUNEWRIGHT_CUDA(cuDeviceGetCount, &count);
  if (count == 0) throw EnvironmentError("no CUDA device: the driver sees none");
  std::vector<CUdevice> devices(count);
  for (int i = 0; i < count; ++i) TUNEWRIGHT_CUDA(cuDeviceGet, &devices[i], i);
  return devices;
}

// As nvidia-smi prints it.
std::string uuid_of(CUdevice device) {
  CUuuid uuid{};
  TUNEWRIGHT_CUDA(cuDeviceGetUuid, &uuid, device);
  std::string text = "GPU";
  for (int i = 0; i < 16; ++i) {
    if (i == 0 || i == 4 || i == 6 || i == 8 || i == 10) text += '-';
    text += fmt::format("{:02x}", static_cast<unsigned char>(uuid.bytes[i]));
  }
  return text;
}

DeviceInfo describe(CUdevice device) {
  std::array<char, 256> name{};
  TUNEWRIGHT_CUDA(cuDeviceGetName, name.data(), static_cast<int>(name.size()), device);
  std::size_t memory = 0;
  TUNEWRIGHT_CUDA(cuDeviceTotalMem, &memory, device);
  int version = 0;
  TUNEWRIGHT_CUDA(cuDriverGetVersion, &version);
  const std::int64_t capability =
      10 * device_attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
      device_attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);

  DeviceInfo info{{"cuda", name.data(), fmt::format("sm_{}", capability),
                   device_attribute(device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
                   static_cast<std::int64_t>(memory)},
                  uuid_of(device),
                  fmt::format("{}.{}", version / 1000, version % 1000 / 10)};
  info.attributes = model_attributes(info.model);
  info.attributes.emplace_back("compute_capability", capability);
  for (const auto& [attribute, id] : kAttributes) {
    info.attributes.emplace_back(attribute, std::int64_t{device_attribute(device, id)});
  }
  return info;
}

}  // namespace

std::vector<DeviceInfo> describe_cuda_devices() {
  std::vector<DeviceInfo> devices;
  for (const CUdevice device : visible_devices()) devices.push_back(describe(device));
  return devices;
}

CUdevice find_cuda_device(const std::string& uuid) {
  for (const CUdevice device : visible_devices()) {
    if (uuid_of(device) == uuid) return device;
  }
  throw EnvironmentError("the CUDA device " + uuid + " is gone");
}

}  // namespace tunewright
