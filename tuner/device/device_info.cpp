#include "tuner/device/device_info.h"

#include <fmt/format.h>

#include "tuner/support/errors.h"

namespace tunewright::inline device {
namespace {

// No driver promises to show which devices are MIG instances, so either word names either kind.
std::string as_card(const std::string& uuid) {
  return uuid.starts_with("MIG-") ? fmt::format("GPU-{}", uuid.substr(4)) : uuid;
}

}  // namespace

DeviceInfo select_device(const std::vector<DeviceInfo>& devices, const std::string& selector) {
  std::vector<const DeviceInfo*> matches;
  for (std::size_t i = 0; i < devices.size(); ++i) {
    if (selector == std::to_string(i) || as_card(devices[i].uuid).starts_with(as_card(selector))) {
      matches.push_back(&devices[i]);
    }
  }
  if (matches.size() == 1) return *matches[0];
  throw InputError("'" + selector + "' names " + (matches.empty() ? "no" : "more than one") +
                   " device; `tunewright devices` lists them");
}

std::string uuid_text(std::string_view kind, std::string_view bytes) {
  std::string text(kind);
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (i == 0 || i == 4 || i == 6 || i == 8 || i == 10) text += '-';
    text += fmt::format("{:02x}", static_cast<unsigned char>(bytes[i]));
  }
  return text;
}

NamedValues model_attributes(const DeviceModel& model) {
  return {{"name", model.name},
          {"architecture", model.architecture},
          {"multiprocessors", model.multiprocessors},
          {"memory_bytes", model.memory_bytes}};
}

}  // namespace tunewright::inline device
