#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "tuner/backends/opencl/opencl_api.h"
#include "tuner/backends/opencl/opencl_backend.h"
#include "tuner/support/hash.h"

namespace tunewright::inline opencl_backend {
namespace {

using NumberedName = std::pair<const char*, cl_device_info>;

#define TUNEWRIGHT_NUMBERED(name, number) NumberedName{name, number},
constexpr std::array kOpenclAttributes{TW_FOR_EACH_OPENCL_ATTRIBUTE(TUNEWRIGHT_NUMBERED)};

constexpr std::array<cl_device_info, 7> kOpenclTexts{
    CL_DEVICE_NAME,    CL_DEVICE_VENDOR,     CL_DRIVER_VERSION,         CL_DEVICE_PROFILE,
    CL_DEVICE_VERSION, CL_DEVICE_EXTENSIONS, CL_DEVICE_OPENCL_C_VERSION};

// Empty unless the device has the extension.
std::string extension_bytes(cl_device_id device, const char* extension, cl_device_info what) {
  std::string bytes;
  const std::string all = opencl_text(opencl().clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS);
  if (all.find(extension) != std::string::npos)
    opencl_bytes(bytes, opencl().clGetDeviceInfo, device, what);
  return bytes;
}

// It stays the same where a process sees only some of the cards. Empty if it is not known.
std::string pci_address(cl_device_id device) {
  constexpr cl_device_info kKhronos = 0x410f, kNvidiaBus = 0x4008, kNvidiaSlot = 0x4009,
                           kAmdTopology = 0x4037;
  constexpr std::size_t kAmdPadding = 21;
  const std::string amd = extension_bytes(device, "cl_amd_device_attribute_query", kAmdTopology);
  return extension_bytes(device, "cl_khr_pci_bus_info", kKhronos) +
         extension_bytes(device, "cl_nv_device_attribute_query", kNvidiaBus) +
         extension_bytes(device, "cl_nv_device_attribute_query", kNvidiaSlot) +
         amd.substr(std::min(amd.size(), kAmdPadding));
}

// The driver's, unless it has none or gives it to one of the platform's `earlier` devices too. What
// it gives a processor names only the model.
std::string identify(const OpenclDeviceEntry& device, const std::string& platform,
                     const std::vector<OpenclDeviceEntry>& earlier) {
  constexpr cl_device_info kUuid = 0x106a;
  const std::string bytes = extension_bytes(device.id, "cl_khr_device_uuid", kUuid);
  const bool is_real = !device.info.is_cpu && bytes.size() == 16 && bytes != std::string(16, '\0');
  std::string uuid = is_real ? uuid_text("GPU", bytes) : "";
  const auto is_taken = [&](const OpenclDeviceEntry& other) { return other.info.uuid == uuid; };
  for (int twin = 0; uuid.empty() || std::ranges::any_of(earlier, is_taken); ++twin) {
    Hasher hasher;
    hasher.add(platform)
        .add(hardware_name("opencl", device.info.model.name))
        .add(pci_address(device.id));
    uuid = "OCL-" + hasher.add(std::to_string(twin)).finish().substr(0, 16);
  }
  return uuid;
}

DeviceInfo describe_opencl(cl_device_id device, const std::string& platform) {
  const auto ask = opencl().clGetDeviceInfo;
  tw_opencl_model model;
  tw_describe_opencl(ask, device, &model);
  DeviceInfo info{.model = {"opencl", model.name, model.architecture, model.multiprocessors,
                            model.memory_bytes},
                  .driver = platform + " " + opencl_text(ask, device, CL_DRIVER_VERSION),
                  .is_cpu = (opencl_device_value<cl_device_type>(device, CL_DEVICE_TYPE) &
                             CL_DEVICE_TYPE_CPU) != 0};
  info.attributes = model_attributes(info.model);
  for (const auto& [name, number] : kOpenclAttributes) {
    std::int64_t value = 0;
    tw_opencl_integer(ask, device, number, &value);
    info.attributes.emplace_back(name, value);
  }
  return info;
}

// The loader would call 1.2's functions in an older driver too, which has none. Buffers are filled
// and compared in the host's byte order.
bool can_be_tuned(cl_device_id device) {
  const std::string version = opencl_text(opencl().clGetDeviceInfo, device, CL_DEVICE_VERSION);
  return !version.starts_with("OpenCL 1.0") && !version.starts_with("OpenCL 1.1") &&
         opencl_device_value<cl_bool>(device, CL_DEVICE_ENDIAN_LITTLE) == CL_TRUE;
}

// An installed driver whose hardware is absent fails here, in a way of its own.
std::vector<OpenclDeviceEntry> devices_of(cl_platform_id platform) {
  cl_uint count = 0;
  if (opencl().clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS ||
      count == 0) {
    return {};
  }
  std::vector<cl_device_id> ids(count);
  TUNEWRIGHT_CL(clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL, count, ids.data(), nullptr);
  const std::string name = opencl_text(opencl().clGetPlatformInfo, platform, CL_PLATFORM_NAME);
  std::vector<OpenclDeviceEntry> devices;
  for (cl_device_id id : ids) {
    if (!can_be_tuned(id)) continue;
    OpenclDeviceEntry device{id, describe_opencl(id, name)};
    device.info.uuid = identify(device, name, devices);
    devices.push_back(std::move(device));
  }
  return devices;
}

std::vector<OpenclDeviceEntry> list_opencl_devices() {
  cl_uint count = 0;
  if (opencl().clGetPlatformIDs(0, nullptr, &count) != CL_SUCCESS || count == 0) {
    throw EnvironmentError(
        "no OpenCL device: the loader finds no platform; install the device's driver, or PoCL for "
        "the processor");
  }
  std::vector<cl_platform_id> platforms(count);
  TUNEWRIGHT_CL(clGetPlatformIDs, count, platforms.data(), nullptr);
  std::vector<OpenclDeviceEntry> devices;
  for (cl_platform_id platform : platforms) {
    for (OpenclDeviceEntry& device : devices_of(platform)) {
      // A card that two platforms drive is still one card.
      const auto is_same = [&](const auto& other) { return other.info.uuid == device.info.uuid; };
      if (std::ranges::none_of(devices, is_same)) devices.push_back(std::move(device));
    }
  }
  if (devices.empty()) {
    throw EnvironmentError(
        "no OpenCL device: no installed platform sees a little-endian one with OpenCL 1.2 or "
        "later");
  }
  std::ranges::stable_sort(devices, {}, [](const OpenclDeviceEntry& device) {
    const auto type = opencl_device_value<cl_device_type>(device.id, CL_DEVICE_TYPE);
    return std::pair(device.info.is_cpu, (type & CL_DEVICE_TYPE_GPU) == 0);
  });
  return devices;
}

}  // namespace

const std::vector<OpenclDeviceEntry>& opencl_devices() {
  static const std::vector<OpenclDeviceEntry> devices = list_opencl_devices();
  return devices;
}

const OpenclDeviceEntry& find_opencl_device(const std::string& uuid) {
  for (const OpenclDeviceEntry& device : opencl_devices()) {
    if (device.info.uuid == uuid) return device;
  }
  throw EnvironmentError("the OpenCL device " + uuid + " is gone");
}

std::vector<DeviceInfo> describe_opencl_devices() {
  std::vector<DeviceInfo> devices;
  for (const OpenclDeviceEntry& device : opencl_devices()) devices.push_back(device.info);
  return devices;
}

Attribute query_opencl_attribute(const std::string& uuid, std::uint32_t number) {
  cl_device_id device = find_opencl_device(uuid).id;
  const auto ask = opencl().clGetDeviceInfo;
  Attribute attribute;
  if (const cl_int code = opencl_bytes(attribute.bytes, ask, device, number))
    return {"the driver answers " + opencl_error_name(code)};
  if (std::int64_t value = 0; tw_opencl_integer(ask, device, number, &value) != 0)
    attribute.integer = value;
  if (std::ranges::count(kOpenclTexts, number) != 0)
    attribute.value = opencl_text(ask, device, number);
  for (const auto& [name, known] : kOpenclAttributes) {
    if (known != number) continue;
    attribute.name = name;
    attribute.value = attribute.integer;
  }
  return attribute;
}

}  // namespace tunewright::inline opencl_backend
