#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "tuner/expression/operation.h"

namespace tunewright {

struct Function {
  std::string_view name;
  std::size_t fewest_arguments;
  std::size_t most_arguments;
  Operation operation;  // folded over the arguments, if it takes two

  Value call(std::span<const Value> arguments) const;
};

std::span<const Function> functions();
const Function* find_function(std::string_view name);

}  // namespace tunewright
