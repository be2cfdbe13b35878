// Reads configurations back from the names of a program's symbols.
#pragma once

#include <optional>

#include "tuner/expression/value.h"

namespace tunewright::inline codegen {

// A flag reads as 0 or 1.
struct HeldSymbol {
  std::string kernel;  // as a C++ name
  std::vector<Value> compiled_axes;
  std::vector<Value> parameters;
};

std::vector<HeldSymbol> held_symbols_in(std::string_view binary);

}  // namespace tunewright::inline codegen
