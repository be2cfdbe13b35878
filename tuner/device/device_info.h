#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tuner/cache/device_model.h"
#include "tuner/expression/value.h"

namespace tunewright::inline device {

struct DeviceInfo {
  DeviceModel model;
  std::string uuid;  // says which card; a position can differ between processes and tools
  std::string driver;
  NamedValues attributes;        // what expressions read as `device.<name>`
  bool is_cpu = false;           // so that all else on its machine disturbs it, compilers above all
  bool has_global_uuid = false;  // no card of another machine has the same
};

// A card's 16 bytes, as nvidia-smi prints them after "GPU" or "MIG".
std::string uuid_text(std::string_view kind, std::string_view bytes);

// `selector` is a position in `devices`, or the start of a UUID. Throws InputError.
DeviceInfo select_device(const std::vector<DeviceInfo>& devices, const std::string& selector);

// The model's own attributes, which every back end has.
NamedValues model_attributes(const DeviceModel& model);

}  // namespace tunewright::inline device
