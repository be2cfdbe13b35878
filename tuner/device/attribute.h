// Asking a device for an attribute by the driver's number, so that a new one needs no name of ours.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "tuner/expression/value.h"

namespace tunewright::inline device {

struct Attribute {
  std::string error;                    // if the device does not know it; all else is then empty
  std::string bytes;                    // as the driver gave them
  std::string name;                     // ours, if it has one
  std::optional<Value> value;           // where its type is known
  std::optional<std::int64_t> integer;  // what expressions read, where its size is an integer's
};

}  // namespace tunewright::inline device
