#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "tuner/expression/value.h"

namespace tunewright {

struct Function {
  std::string_view name;
  std::size_t fewest_arguments;
  std::size_t most_arguments;
  Value (*call)(std::span<const Value> arguments);
};

std::span<const Function> functions();
const Function* find_function(std::string_view name);

}  // namespace tunewright
