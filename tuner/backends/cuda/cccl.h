// Finds the CCCL that a spec asks for. Versions have the form of CUB_VERSION.
#pragma once

#include <filesystem>
#include <string>

#include "tuner/backends/cuda/toolkit.h"

namespace tunewright::inline cuda_backend {

// Of the one that variants are compiled with, which the environment's flags may choose. 0 if none.
int cccl_version(const Toolkit& toolkit);
std::string cccl_version_text(int version);

// A folder that holds cub/, or an empty path where nvcc's own will do. Throws EnvironmentError.
std::filesystem::path find_cccl(const Spec& spec, const Toolkit& toolkit);

}  // namespace tunewright::inline cuda_backend
