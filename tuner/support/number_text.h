#pragma once

#include <optional>
#include <string_view>

#include "tuner/expression/value.h"

namespace tunewright::inline support {

// The integer or finite float that a cell or a quoted field spells: 16, +0.5, 2e4 or 30_000.
std::optional<Value> parse_number(std::string_view text);

}  // namespace tunewright::inline support
