#include <fmt/format.h>
#include <tunewright/cuda_attributes.h>

#include <array>
#include <bit>

#include "tuner/backends/cuda/cuda_backend.h"
#include "tuner/backends/cuda/cuda_driver.h"

namespace tunewright::inline cuda_backend {
namespace {

#define TUNEWRIGHT_ATTRIBUTE(name, number) std::pair{name, static_cast<CUdevice_attribute>(number)},
constexpr std::array kAttributes{TW_FOR_EACH_CUDA_ATTRIBUTE(TUNEWRIGHT_ATTRIBUTE)};

std::vector<CUdevice> visible_devices() {
  int count = 0;
  TUNEWRIGHT_CUDA(cuDeviceGetCount, &count);
  if (count == 0) throw EnvironmentError("no CUDA device: the driver sees none");
  std::vector<CUdevice> devices(count);
  for (int i = 0; i < count; ++i) TUNEWRIGHT_CUDA(cuDeviceGet, &devices[i], i);
  return devices;
}

std::string model_name_of(CUdevice device) {
  std::array<char, 256> name{};
  TUNEWRIGHT_CUDA(cuDeviceGetName, name.data(), static_cast<int>(name.size()), device);
  return name.data();
}

// The driver gives bytes alone. Only its name shows a MIG instance, as in "NVIDIA A30 MIG 1g.6gb".
std::string uuid_of(CUdevice device) {
  CUuuid uuid{};
  TUNEWRIGHT_CUDA(cuDeviceGetUuid, &uuid, device);
  const bool is_instance = model_name_of(device).find(" MIG ") != std::string::npos;
  return uuid_text(is_instance ? "MIG" : "GPU", {uuid.bytes, sizeof uuid.bytes});
}

DeviceInfo describe(CUdevice device) {
  std::size_t memory = 0;
  TUNEWRIGHT_CUDA(cuDeviceTotalMem, &memory, device);
  int version = 0;
  TUNEWRIGHT_CUDA(cuDriverGetVersion, &version);
  const std::int64_t capability =
      10 * device_attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
      device_attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);

  DeviceInfo info{{"cuda", model_name_of(device), fmt::format("sm_{}", capability),
                   device_attribute(device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
                   static_cast<std::int64_t>(memory)},
                  uuid_of(device),
                  fmt::format("{}.{}", version / 1000, version % 1000 / 10)};
  info.has_global_uuid = true;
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

// Each of CUDA's is an int.
Attribute query_cuda_attribute(const std::string& uuid, std::uint32_t number) {
  // The driver may know numbers that the toolkit's enumeration cannot hold.
  const auto ask =
      std::bit_cast<CUresult (*)(int*, std::uint32_t, CUdevice)>(driver().cuDeviceGetAttribute);
  int value = 0;
  if (const CUresult code = ask(&value, number, find_cuda_device(uuid)))
    return {"the driver answers " + error_name(code)};
  Attribute attribute{.bytes = {reinterpret_cast<const char*>(&value), sizeof value},
                      .value = std::int64_t{value},
                      .integer = value};
  for (const auto& [name, id] : kAttributes) {
    if (static_cast<std::uint32_t>(id) == number) attribute.name = name;
  }
  return attribute;
}

CUdevice find_cuda_device(const std::string& uuid) {
  for (const CUdevice device : visible_devices()) {
    if (uuid_of(device) == uuid) return device;
  }
  throw EnvironmentError("the CUDA device " + uuid + " is gone");
}

}  // namespace tunewright::inline cuda_backend
