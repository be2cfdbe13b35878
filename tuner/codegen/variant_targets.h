// The CUDA architectures that a launcher's variant is compiled for.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "tuner/codegen/shipped_variants.h"

namespace tunewright {

// Flags for nvcc, beside the spec's own.
struct VariantTargets {
  std::set<std::string> required;
  // These make the default run on further cards. Each is left out if the source does not compile
  // for it, as a wgmma kernel does for nothing but sm_90a.
  std::set<std::string> optional;
};

// A winner is chosen only on the architectures that it won on, and the default also on those that
// are `asked` for, in CMake's words: 90, 90-real, 75-virtual or native. Throws InputError.
VariantTargets targets_of(const Spec& spec, const ShippedVariant& variant,
                          const std::vector<std::string>& asked);

}  // namespace tunewright
