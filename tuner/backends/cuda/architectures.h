// CUDA architectures, as nvcc's flags name them.
#pragma once

#include <string>

#include "tuner/device/backend.h"

namespace tunewright::inline cuda_backend {

// sm_90a for sm_90, and so on from Hopper up: the target that has all of the card's instructions,
// such as wgmma. Its code runs on that compute capability alone. Other names come back as they are.
std::string with_all_features(const std::string& architecture);

// The flag for sm_90's machine code, and the one for its PTX.
std::string machine_code_flag(const std::string& architecture);
std::string ptx_flag(const std::string& architecture);

// Whether they tell nvcc what to compile for.
bool names_architecture(const Command& flags);

// nvcc takes -arch=sm_90a to ask for plain compute_90 too, where wgmma does not compile. This
// rewrites such a flag to mean only what it says.
Command without_implied_ptx(const Command& flags);

// Backend::variant_targets(). `asked` is in CMake's words: 90, 90-real, 75-virtual or native.
VariantTargets nvcc_targets(const Command& flags, const std::set<std::string>& won_on,
                            bool is_fallback, const std::vector<std::string>& asked);

}  // namespace tunewright::inline cuda_backend
