#include "tuner/expression/functions.h"

#include <algorithm>
#include <array>
#include <cstdint>

#include "tuner/expression/scalar_functions.h"

namespace tunewright {
namespace {

constexpr std::size_t kAny = SIZE_MAX;

constexpr std::array<Function, 14> kFunctions{{
    {"min", 2, kAny, TUNEWRIGHT_OPERATION(smaller)},
    {"max", 2, kAny, TUNEWRIGHT_OPERATION(larger)},
    {"abs", 1, 1, TUNEWRIGHT_OPERATION(absolute)},
    {"ceil_div", 2, 2, TUNEWRIGHT_OPERATION(ceil_div)},
    {"round_up", 2, 2, TUNEWRIGHT_OPERATION(round_up)},
    {"int", 1, 1, TUNEWRIGHT_OPERATION(to_int)},
    {"floor", 1, 1, TUNEWRIGHT_OPERATION(to_floor)},
    {"ceil", 1, 1, TUNEWRIGHT_OPERATION(to_ceil)},
    {"round", 1, 1, TUNEWRIGHT_OPERATION(to_nearest)},
    {"float", 1, 1, TUNEWRIGHT_OPERATION(to_float)},
    {"pow", 2, 2, TUNEWRIGHT_OPERATION(power)},
    {"log2", 1, 1, TUNEWRIGHT_OPERATION(binary_logarithm)},
    {"sqrt", 1, 1, TUNEWRIGHT_OPERATION(square_root)},
    {"sizeof", 1, 1, TUNEWRIGHT_OPERATION(size_of)},
}};

}  // namespace

Value Function::call(std::span<const Value> arguments) const {
  if (operation.arity == 1) return operation(arguments[0], arguments[0]);
  Value result = arguments[0];
  for (const Value& argument : arguments.subspan(1)) result = operation(result, argument);
  return result;
}

std::span<const Function> functions() { return kFunctions; }

const Function* find_function(std::string_view name) {
  const auto* found = std::ranges::find(kFunctions, name, &Function::name);
  return found == kFunctions.end() ? nullptr : found;
}

}  // namespace tunewright
