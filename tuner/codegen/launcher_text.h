#pragma once

#include "tuner/codegen/shipped_variants.h"

namespace tunewright::inline codegen {

// Gives `code` the functions `launch` and `set_<name>`, and the derived values that they need.
// Throws InputError.
void add_launcher(KernelCode& code, const ShippedKernel& shipped);

}  // namespace tunewright::inline codegen
