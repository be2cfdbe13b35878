#include "tuner/device/backend.h"

#include <tunewright/attribute_numbers.h>

#include "tuner/support/errors.h"

namespace tunewright::inline device {

void add_numbered_attribute(const Backend& backend, const std::string& name, DeviceInfo& device) {
  std::uint32_t number = 0;
  if (tw_attribute_number(name.c_str(), &number) == 0) return;
  if (const auto value = backend.query(device.uuid, number).integer)
    device.attributes.emplace_back(name, *value);
}

std::vector<DeviceInfo> devices_for(const Spec& spec) {
  const Backend& backend = backend_of(spec);
  std::vector<DeviceInfo> devices = backend.describe();
  for (DeviceInfo& device : devices) {
    for (const DeviceAttributeUse& use : spec.device_attributes)
      add_numbered_attribute(backend, use.name, device);
  }
  return devices;
}

DeviceInfo compile_target(const Spec& spec, const DeviceModel& model,
                          const NamedValues& attributes) {
  if (!backend_of(spec).compiles_on_device) return {.model = model, .attributes = attributes};
  for (const DeviceInfo& device : devices_for(spec)) {
    if (device.model == model) return device;
  }
  throw EnvironmentError("no " + spec.backend->title + " device '" + model.name + "' here");
}

}  // namespace tunewright::inline device
